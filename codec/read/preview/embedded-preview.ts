import {
  PREVIEW_HEADER_BYTES,
  readNumbers,
  readPreviewHeader,
  storedOrder,
} from '../../../core/formats/preview.js';
import { bitstreamOf } from '../bitstream/bitstream-of.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { embeddedSource, type StillSource } from './still-source.js';

/** The preview pictures and audio peaks that a converted video carries. */
export interface EmbeddedPreview {
  /** Absent in a video of very low bit rate. `thumbnailHeight` is the tallest thumbnail that they are good for. */
  pictures?: StillSource & { thumbnailHeight: number };
  peaks: ByteRange;
}

/** The first request reads this far past the index, to get the decoder's description and the coarsest pictures. */
const FIRST_PICTURES_BYTES = 64 * 1024;
/** A preview with longer GOPs is compressed so hard that it omits small changes, so thumbnails do not use it. */
const MAX_THUMBNAIL_GOP_FRAMES = 30;
const BT709 = { matrix: 'bt709', primaries: 'bt709', transfer: 'bt709', fullRange: false } as const;

/** Reads the index of the preview at `start`. Undefined if there is no valid preview for `frameCount` frames. */
export async function readEmbeddedPreview(
  file: CachedFile,
  start: number,
  frameCount: number,
): Promise<EmbeddedPreview | undefined> {
  const headerEnd = start + PREVIEW_HEADER_BYTES;
  const indexEnd = headerEnd + 4 * frameCount;
  if (headerEnd > file.size) return undefined;
  file.prefetch({ start, end: indexEnd + FIRST_PICTURES_BYTES });
  const header = readPreviewHeader(await file.read({ start, end: headerEnd }));
  if (!header || headerEnd + 4 * header.frames + header.peaks > file.size) return undefined;
  if (header.frames === 0) return { peaks: { start: headerEnd, end: headerEnd + header.peaks } };
  if (header.frames !== frameCount || header.gopFrames === 0) return undefined;

  const size = readNumbers(await file.read({ start: headerEnd, end: indexEnd }));
  const offset = new Float64Array(frameCount);
  const place = (frames: number[], from: number): number =>
    frames.reduce((at, frame) => (offset[frame] = at) + size[frame], from);
  const order = storedOrder(header);
  const picturesStart = indexEnd + header.avcCBytes;
  const coarse = { start: picturesStart, end: place(order.coarse, picturesStart) };
  const peaksStart = place(order.rest, coarse.end);
  const peaks = { start: peaksStart, end: peaksStart + header.peaks };
  if (peaks.end > file.size) return undefined;

  const { width, height } = header;
  const description = (await file.read({ start: indexEnd, end: picturesStart })).slice();
  const config = {
    codec: 'avc1.64001f',
    description,
    codedWidth: width,
    codedHeight: height,
    colorSpace: BT709,
    rotation: 0,
    flip: false,
  };
  const inOrder = Uint32Array.from(size.keys());
  const track = {
    count: frameCount,
    offset,
    size,
    sync: Uint8Array.from(inOrder, (frame) => Number(frame % header.gopFrames === 0)),
    description: new Uint8Array(frameCount),
    sampleOf: inOrder,
    pictureOf: inOrder,
    formats: [
      { config, width, height, pixelAspect: 1, bitstream: bitstreamOf(config.codec, description) },
    ],
    software: 'possible' as const,
  };
  const thumbnailHeight = header.gopFrames <= MAX_THUMBNAIL_GOP_FRAMES ? height : 0;
  return { pictures: { ...embeddedSource(file, track, coarse), thumbnailHeight }, peaks };
}
