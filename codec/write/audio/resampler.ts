import { silence, type Stereo } from './stereo.js';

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

/**
 * Changes the sample rate of an unbroken stream, without shifting it in time. Web Audio's own
 * resampling is not available in a worker.
 */
export class Resampler {
  readonly #from: number;
  readonly #to: number;
  readonly #kernel = kernelTable();
  /** Zero crossings for each input sample. */
  readonly #scale: number;
  /** How many input samples on each side make one output sample. */
  readonly #reach: number;
  /** The input that is still needed, and the number of its first sample. */
  #input: Stereo;
  #first: number;
  #produced = 0;

  constructor(from: number, to: number) {
    this.#from = from;
    this.#to = to;
    this.#scale = CUTOFF * Math.min(1, to / from);
    this.#reach = Math.floor(ZERO_CROSSINGS / this.#scale);
    this.#input = silence(this.#reach);
    this.#first = -this.#reach;
  }

  /** Returns all the output that can be computed from the input so far. */
  push(audio: Stereo): Stereo {
    if (this.#from === this.#to) return audio;
    const input = silence(this.#input[0].length + audio[0].length);
    input.forEach((samples, side) => {
      samples.set(this.#input[side]);
      samples.set(audio[side], this.#input[side].length);
    });
    const settled = this.#first + input[0].length - this.#reach;
    const output = silence(Math.max(0, Math.ceil(this.#toOutput(settled)) - this.#produced));
    for (let n = 0; n < output[0].length; n++) this.#interpolate(input, output, n);

    const spent = Math.max(0, Math.floor(this.#nextPosition()) - this.#reach);
    this.#input = input.map((samples) => samples.subarray(spent));
    this.#first += spent;
    return output;
  }

  /** Gives the rest of the output. */
  flush(): Stereo {
    return this.push(silence(this.#from === this.#to ? 0 : this.#reach));
  }

  #toOutput(inputSamples: number): number {
    return (inputSamples * this.#to) / this.#from;
  }

  /** Where in the kept input the next output sample lies. */
  #nextPosition(): number {
    return (this.#produced * this.#from) / this.#to - this.#first;
  }

  #interpolate([left, right]: Stereo, output: Stereo, n: number): void {
    const [kernel, scale, position] = [this.#kernel, this.#scale, this.#nextPosition()];
    const last = Math.floor(position) + this.#reach;
    let [leftSum, rightSum] = [0, 0];
    for (let i = last - 2 * this.#reach + 1; i <= last; i++) {
      const place = Math.abs(i - position) * scale * STEPS;
      const entry = Math.floor(place);
      const weight = kernel[entry] + (kernel[entry + 1] - kernel[entry]) * (place - entry);
      leftSum += left[i] * weight;
      rightSum += right[i] * weight;
    }
    output[0][n] = leftSum * scale;
    output[1][n] = rightSum * scale;
    this.#produced++;
  }
}
