import type { Size } from '../../../core/size.js';
import { storageError } from '../store/take-folder.js';

/** A sequence of PNG files. */
export interface PngSequence {
  directory: FileSystemDirectoryHandle;
  name: string;
  alpha: boolean;
}

export const pngName = ({ name }: PngSequence, frame: number): string =>
  `${name}_${String(frame).padStart(4, '0')}.png`;

/** Writes one PNG atomically: the file never holds a part of an image. */
export async function writePng(
  sequence: PngSequence,
  frame: number,
  picture: VideoFrame,
  size: Size,
): Promise<void> {
  const canvas = new OffscreenCanvas(size.width, size.height);
  canvas
    .getContext('2d', { alpha: sequence.alpha, willReadFrequently: true })!
    .drawImage(picture, 0, 0);
  const png = await canvas.convertToBlob();
  try {
    const file = await sequence.directory.getFileHandle(pngName(sequence, frame), { create: true });
    await png.stream().pipeTo(await file.createWritable());
  } catch (error) {
    throw storageError(error);
  }
}
