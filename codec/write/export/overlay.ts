import type { YuvColour } from '../../colour.js';
import { newPlanes, toYuv, type I420Planes } from './planes.js';

/** An image or a title as I420 with alpha. Drawing it touches only the bytes that it covers. */
export class Overlay {
  readonly #values: I420Planes;
  /** The alpha of each of the values. */
  readonly #cover: I420Planes;
  /** The start and the end of each run of values that are not transparent. */
  readonly #runs: number[] = [];

  /** `image` has the export's size. */
  constructor(image: ImageData, colour: YuvColour) {
    const { width, height, data } = image;
    const area = width * height;
    const [values, cover] = [(this.#values = newPlanes(image)), (this.#cover = newPlanes(image))];
    const yuvOf = toYuv(colour);
    const corners = [0, 1, width, width + 1];
    for (let row = 0, chroma = area; row < area; row += 2 * width) {
      for (let block = row; block < row + width; block += 2, chroma++) {
        let [u, v, sum] = [0, 0, 0];
        for (let corner = 0; corner < 4; corner++) {
          const at = block + corners[corner];
          const alpha = data[4 * at + 3];
          if (alpha === 0) continue;
          const yuv = yuvOf(data[4 * at] / 255, data[4 * at + 1] / 255, data[4 * at + 2] / 255);
          values[at] = yuv[0] + 0.5;
          cover[at] = alpha;
          u += yuv[1] * alpha;
          v += yuv[2] * alpha;
          sum += alpha;
        }
        if (sum === 0) continue;
        values[chroma] = Math.min(255, u / sum + 0.5);
        values[chroma + area / 4] = Math.min(255, v / sum + 0.5);
        cover[chroma] = cover[chroma + area / 4] = sum / 4 + 0.5;
      }
    }
    for (let at = 0; at <= cover.length; at++) {
      if (cover[at] > 0 !== (this.#runs.length % 2 === 1)) this.#runs.push(at);
    }
  }

  drawOnto(planes: I420Planes, alpha: number): void {
    const [values, cover, runs] = [this.#values, this.#cover, this.#runs];
    const scale = Math.round((alpha * 65_536) / 255);
    for (let run = 0; run < runs.length; run += 2) {
      for (let at = runs[run], end = runs[run + 1]; at < end; at++)
        planes[at] += ((values[at] - planes[at]) * cover[at] * scale + 0x8000) >> 16;
    }
  }
}
