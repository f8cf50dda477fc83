import type { Stereo } from './stereo.js';

/** How many zero crossings the sinc kernel has on each side of its peak. */
const ZERO_CROSSINGS = 24;
/** Table entries from one zero crossing to the next. */
const STEPS = 256;
/** The filter's cutoff, as a fraction of the lower rate's Nyquist frequency. The rest is its transition band. */
const CUTOFF = 0.9;

/** The right half of a sinc under a Blackman window. */
function kernelTable(): Float32Array {
  return new Float32Array(ZERO_CROSSINGS * STEPS + 2).map((_, i) => {
    const x = (Math.PI * i) / STEPS;
    const angle = x / ZERO_CROSSINGS;
    const window = 0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
    return i === 0 ? 1 : (Math.sin(x) / x) * window;
  });
}

let table: Float32Array | undefined;

/** Reads audio between its samples. Web Audio's own resampling is coarser, and not available in a worker. */
export class SincInterpolator {
  /** How many input samples on each side make one output sample. */
  readonly reach: number;
  readonly #kernel = (table ??= kernelTable());
  /** Zero crossings for each input sample. */
  readonly #scale: number;

  /** `step` is how many input samples lie between two output samples. */
  constructor(step: number) {
    this.#scale = CUTOFF * Math.min(1, 1 / step);
    this.reach = Math.floor(ZERO_CROSSINGS / this.#scale);
  }

  /** Adds the input at `position`, times `gain`, to sample `n` of the output. */
  add([left, right]: Stereo, position: number, gain: number, output: Stereo, n: number): void {
    const kernel = this.#kernel;
    const stride = this.#scale * STEPS;
    const last = Math.floor(position) + this.reach;
    let leftSum = 0;
    let rightSum = 0;
    for (let i = last - 2 * this.reach + 1; i <= last; i++) {
      const place = Math.abs(i - position) * stride;
      const entry = place | 0;
      const weight = kernel[entry] + (kernel[entry + 1] - kernel[entry]) * (place - entry);
      leftSum += left[i] * weight;
      rightSum += right[i] * weight;
    }
    output[0][n] += leftSum * this.#scale * gain;
    output[1][n] += rightSum * this.#scale * gain;
  }
}
