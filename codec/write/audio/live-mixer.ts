import { sleep } from '../../../core/sleep.js';
import type { Gap, AudioAligner } from './audio-aligner.js';
import { silence, type Stereo } from './stereo.js';
import { TapReader, type AudioTap } from './tap-reader.js';

export interface MixOutput {
  sampleRate: number;
  write(audio: Stereo): void;
  /** A tap, given by its number, had no audio for a part of the take. */
  gap(tap: number, gap: Gap): void;
}

const ADVANCE_MS = 100;
/** A take's end is rounded to a frame, which may put it this much after its stop. */
const END_MARGIN = 1 / 60;

/** Mixes audio taps on the take's timeline. Each tap has its own clock and sample rate. */
export class LiveMixer {
  readonly #readers: TapReader[];
  readonly #output: MixOutput;
  readonly #clockOffset: number;
  readonly #timer: ReturnType<typeof setInterval>;
  /** The part of the mix that still waits for some taps, and how many samples each tap has added to it. */
  #sum = silence(0);
  #filled: number[];

  /** `clockOffset` is the page's clock minus the worker's, in seconds. */
  constructor(taps: AudioTap[], clockOffset: number, output: MixOutput) {
    this.#output = output;
    this.#clockOffset = clockOffset;
    this.#filled = taps.map(() => 0);
    this.#readers = taps.map(
      (tap, index) =>
        new TapReader(tap, this.#now, {
          sampleRate: output.sampleRate,
          write: (audio) => this.#mix(index, audio),
          gap: (gap) => output.gap(index, gap),
        }),
    );
    this.#timer = setInterval(() => this.#advance(), ADVANCE_MS);
  }

  get aligners(): AudioAligner[] {
    return this.#readers.map(({ aligner }) => aligner);
  }

  /** Resolves once each of these taps has delivered its audio up to `time`, or has stopped. */
  async catchUp(taps: number[], time = this.#now()): Promise<void> {
    const isBehind = ({ idle, receivedUntil }: TapReader): boolean => !idle && receivedUntil < time;
    while (taps.some((tap) => isBehind(this.#readers[tap]))) await sleep(5);
  }

  /** Writes the remaining audio of a take that has stopped. */
  async finish(): Promise<void> {
    await this.catchUp([...this.#readers.keys()], this.#now() + END_MARGIN);
    clearInterval(this.#timer);
    for (const reader of this.#readers) reader.finish();
    this.#write();
  }

  readonly #now = (): number => performance.now() / 1000 + this.#clockOffset;

  #advance(): void {
    for (const reader of this.#readers) reader.advance(this.#now());
    this.#write();
  }

  #write(): void {
    const whole = Math.min(...this.#filled);
    this.#output.write(this.#sum.map((samples) => samples.subarray(0, whole)));
    this.#sum = this.#sum.map((samples) => samples.subarray(whole));
    this.#filled = this.#filled.map((count) => count - whole);
  }

  #mix(tap: number, audio: Stereo): void {
    const at = this.#filled[tap];
    const end = (this.#filled[tap] += audio[0].length);
    if (end > this.#sum[0].length) {
      const longer = silence(end + this.#output.sampleRate);
      longer.forEach((samples, side) => samples.set(this.#sum[side]));
      this.#sum = longer;
    }
    this.#sum.forEach((sum, side) => audio[side].forEach((value, i) => (sum[at + i] += value)));
  }
}
