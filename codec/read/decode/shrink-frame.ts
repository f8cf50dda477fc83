import type { Size } from '../../../core/size.js';
import { appearanceOf, drawScaled, hasAlpha, isInMemory, withPlanes } from './copy-frame.js';

/** A preview's longer side has at most this many pixels. */
const MAX_SIDE = 480;

/** A small copy of a frame, with the same colours, that is displayed at `size`. The caller closes both frames. */
export async function shrinkFrame(frame: VideoFrame, size: Size): Promise<VideoFrame> {
  const { width, height } = frame.visibleRect!;
  const factor = Math.ceil(Math.max(width, height) / MAX_SIDE);
  const reduced = (length: number): number => Math.max(2, Math.floor(length / factor) & ~1);
  // Transparent frames go through a canvas too, because it weights colours by their alpha when it scales.
  if (!isInMemory(frame) || hasAlpha(frame) || Math.min(width, height) < 2 * factor) {
    const small = { width: reduced(size.width), height: reduced(size.height) };
    return drawScaled(frame, small, size);
  }

  // The planes are scaled here: a canvas would first convert every pixel to RGB, which takes as long as decoding.
  const format = frame.format!;
  const small = { width: reduced(width), height: reduced(height) };
  const Samples = /P1\d$/.test(format) ? Uint16Array : Uint8Array;
  return withPlanes(frame, (buffer, layout) => {
    const input = new Samples(buffer, 0, Math.floor(buffer.byteLength / Samples.BYTES_PER_ELEMENT));
    const planes = layout.map((place, plane) => {
      const isChroma = plane === 1 || plane === 2;
      const columns = small.width >> Number(isChroma && !format.startsWith('I444'));
      const rows = small.height >> Number(isChroma && format.startsWith('I420'));
      return { ...place, columns, length: columns * rows };
    });
    const output = new Samples(planes.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const { offset, stride, columns, length } of planes) {
      const source = input.subarray(offset / Samples.BYTES_PER_ELEMENT);
      const target = output.subarray(at, (at += length));
      reducePlane(source, stride / Samples.BYTES_PER_ELEMENT, target, columns, factor);
    }
    const coded = { codedWidth: small.width, codedHeight: small.height };
    return new VideoFrame(output, { format, ...coded, ...appearanceOf(frame, size) });
  });
}

type Plane = Uint8Array | Uint16Array;

/** Each sample of `target` is the mean of four that are spread over its square of `source`. */
function reducePlane(
  source: Plane,
  stride: number,
  target: Plane,
  columns: number,
  factor: number,
): void {
  const inset = factor >> 2;
  const across = factor - 1 - 2 * inset;
  const down = across * stride;
  for (let row = 0, to = 0; to < target.length; row++) {
    let from = (row * factor + inset) * stride + inset;
    for (const end = to + columns; to < end; to++, from += factor) {
      const below = from + down;
      target[to] =
        (source[from] + source[from + across] + source[below] + source[below + across] + 2) >> 2;
    }
  }
}
