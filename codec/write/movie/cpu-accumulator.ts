import { bytesIn, type Accumulator, type FrameFormat, type Sample } from './accumulator.js';

/** Entries in the table from linear light to sRGB. The darkest 8-bit step spans five of them. */
const STEPS = 16_384;
/** Opaque samples are added this many at a time, since going through the sums is most of what adding one costs. */
const BATCH = 4;

const srgbToLinear = (code: number): number =>
  code <= 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4;
const linearToSrgb = (light: number): number =>
  light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;

export class CpuAccumulator implements Accumulator {
  readonly #format: FrameFormat;
  /** Room for a batch of samples, of which the first `#batched` wait to be added. */
  readonly #batch: Int32Array[] = [];
  #batched = 0;
  /** The index of the red byte in their pixels: 0 for RGB, or 2 for BGR. */
  #red = 0;
  readonly #sums: Float32Array;
  readonly #toLinear: Float32Array;
  /** From linear light to the output's levels, plus 0.5 so that truncating rounds them. */
  readonly #toLevels: Float32Array;
  #count = 0;

  constructor(format: FrameFormat) {
    const { width, height, depth, data } = format;
    const [decode, encode] = data ? [Number, Number] : [srgbToLinear, linearToSrgb];
    this.#format = format;

    this.#sums = new Float32Array(width * height * 4);
    this.#toLinear = new Float32Array(256).map((_, code) => decode(code / 255));
    this.#toLevels = new Float32Array(STEPS + 2).map(
      (_, step) => encode(Math.min(1, step / STEPS)) * (2 ** depth - 1) + 0.5,
    );
  }

  async add(sample: Sample, release: () => void): Promise<void> {
    const sums = this.#sums;
    if (this.#count++ === 0) sums.fill(0);
    if (sample instanceof Float32Array) {
      release();
      for (let at = 0; at < sums.length; at++) sums[at] += sample[at];
      return;
    }
    const { x, y } = sample.visibleRect!;
    const { width, height, alpha } = this.#format;
    const red = sample.format!.startsWith('RGB') ? 0 : 2;
    if (red !== this.#red) this.#addBatch();
    this.#red = red;
    await sample.copyTo((this.#batch[this.#batched] ??= new Int32Array(width * height)), {
      rect: { x, y, width, height },
    });
    release();
    if (++this.#batched === (alpha ? 1 : BATCH)) this.#addBatch();
  }

  average(): Promise<Uint8Array<ArrayBuffer>> {
    const { depth, alpha } = this.#format;
    this.#addBatch();
    const bytes = new Uint8Array(bytesIn(this.#format));
    const inputs = [this.#sums, this.#count, this.#toLevels] as const;
    if (depth === 8 && !alpha) averageOpaque(...inputs, new Int32Array(bytes.buffer));
    else averageInterpolated(...inputs, depth === 8 ? bytes : new Uint16Array(bytes.buffer), alpha);
    this.clear();
    return Promise.resolve(bytes);
  }

  clear(): void {
    this.#count = this.#batched = 0;
  }

  #addBatch(): void {
    const samples = this.#batch.slice(0, this.#batched);
    const target = [this.#red, this.#toLinear, this.#sums] as const;
    this.#batched = 0;
    if (samples.length === BATCH) return addFourOpaque(samples, ...target);
    for (const pixels of samples)
      (this.#format.alpha ? addTranslucent : addOpaque)(pixels, ...target);
  }
}

function addFourOpaque(
  [first, second, third, fourth]: Int32Array[],
  red: number,
  toLinear: Float32Array,
  sums: Float32Array,
): void {
  const blue = 2 - red;
  for (let i = 0, at = 0; i < first.length; i++, at += 4) {
    const a = first[i];
    const b = second[i];
    const c = third[i];
    const d = fourth[i];
    if (a === b && a === c && a === d) {
      sums[at + red] += 4 * toLinear[a & 255];
      sums[at + 1] += 4 * toLinear[(a >> 8) & 255];
      sums[at + blue] += 4 * toLinear[(a >> 16) & 255];
      continue;
    }
    sums[at + red] += toLinear[a & 255] + toLinear[b & 255] + toLinear[c & 255] + toLinear[d & 255];
    sums[at + 1] +=
      toLinear[(a >> 8) & 255] +
      toLinear[(b >> 8) & 255] +
      toLinear[(c >> 8) & 255] +
      toLinear[(d >> 8) & 255];
    sums[at + blue] +=
      toLinear[(a >> 16) & 255] +
      toLinear[(b >> 16) & 255] +
      toLinear[(c >> 16) & 255] +
      toLinear[(d >> 16) & 255];
  }
}

function addOpaque(
  pixels: Int32Array,
  red: number,
  toLinear: Float32Array,
  sums: Float32Array,
): void {
  const blue = 2 - red;
  for (let i = 0, at = 0; i < pixels.length; i++, at += 4) {
    const pixel = pixels[i];
    sums[at + red] += toLinear[pixel & 255];
    sums[at + 1] += toLinear[(pixel >> 8) & 255];
    sums[at + blue] += toLinear[(pixel >> 16) & 255];
  }
}

function addTranslucent(
  pixels: Int32Array,
  red: number,
  toLinear: Float32Array,
  sums: Float32Array,
): void {
  for (let i = 0, at = 0; i < pixels.length; i++, at += 4) {
    const pixel = pixels[i];
    const alpha = (pixel >>> 24) / 255;
    sums[at + red] += toLinear[pixel & 255] * alpha;
    sums[at + 1] += toLinear[(pixel >> 8) & 255] * alpha;
    sums[at + 2 - red] += toLinear[(pixel >> 16) & 255] * alpha;
    sums[at + 3] += alpha;
  }
}

/** Clamps an index into the table. NaN becomes 0, which is black. */
const bounded = (step: number): number => (step > 0 ? (step < STEPS ? step : STEPS) : 0);

/** The fast path for opaque 8-bit frames, for which the table's nearest entry is precise enough. */
function averageOpaque(
  sums: Float32Array,
  count: number,
  toLevels: Float32Array,
  pixels: Int32Array,
): void {
  const scale = STEPS / count;
  const levels = Uint8Array.from(toLevels);
  for (let i = 0, at = 0; i < pixels.length; i++, at += 4) {
    pixels[i] =
      levels[bounded(sums[at] * scale + 0.5) | 0] |
      (levels[bounded(sums[at + 1] * scale + 0.5) | 0] << 8) |
      (levels[bounded(sums[at + 2] * scale + 0.5) | 0] << 16) |
      0xff000000;
  }
}

function averageInterpolated(
  sums: Float32Array,
  count: number,
  toLevels: Float32Array,
  channels: Uint8Array | Uint16Array,
  alpha: boolean,
): void {
  const top = toLevels[STEPS] | 0;
  for (let at = 0; at < sums.length; at += 4) {
    const cover = alpha ? sums[at + 3] : count;
    const scale = cover > 0 ? STEPS / cover : 0;
    for (let channel = at; channel < at + 3; channel++) {
      const step = bounded(sums[channel] * scale);
      const below = step | 0;
      channels[channel] =
        toLevels[below] + (toLevels[below + 1] - toLevels[below]) * (step - below);
    }
    channels[at + 3] = (bounded((cover / count) * STEPS) / STEPS) * top + 0.5;
  }
}
