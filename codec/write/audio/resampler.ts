import { SincInterpolator } from './sinc.js';
import { silence, type Stereo } from './stereo.js';

/** Changes the sample rate of an unbroken stream, without shifting it in time. */
export class Resampler {
  readonly #from: number;
  readonly #to: number;
  readonly #sinc: SincInterpolator;
  /** The input that is still needed, and the number of its first sample. */
  #input: Stereo;
  #first: number;
  #produced = 0;

  constructor(from: number, to: number) {
    this.#from = from;
    this.#to = to;
    this.#sinc = new SincInterpolator(from / to);
    this.#input = silence(this.#sinc.reach);
    this.#first = -this.#sinc.reach;
  }

  /** Returns all the output that can be computed from the input so far. */
  push(audio: Stereo): Stereo {
    if (this.#from === this.#to) return audio;
    const input = silence(this.#input[0].length + audio[0].length);
    input.forEach((samples, side) => {
      samples.set(this.#input[side]);
      samples.set(audio[side], this.#input[side].length);
    });
    const settled = this.#first + input[0].length - this.#sinc.reach;
    const output = silence(Math.max(0, Math.ceil(this.#toOutput(settled)) - this.#produced));
    for (let n = 0; n < output[0].length; n++, this.#produced++)
      this.#sinc.add(input, this.#nextPosition(), 1, output, n);

    const spent = Math.max(0, Math.floor(this.#nextPosition()) - this.#sinc.reach);
    this.#input = input.map((samples) => samples.subarray(spent));
    this.#first += spent;
    return output;
  }

  /** Gives the rest of the output. */
  flush(): Stereo {
    return this.push(silence(this.#from === this.#to ? 0 : this.#sinc.reach));
  }

  #toOutput(inputSamples: number): number {
    return (inputSamples * this.#to) / this.#from;
  }

  /** Where in the kept input the next output sample lies. */
  #nextPosition(): number {
    return (this.#produced * this.#from) / this.#to - this.#first;
  }
}
