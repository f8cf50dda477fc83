import type { SoundEncoder } from './sound-encoder.js';
import { SoundPlacer } from './sound-placer.js';
import { silence, toStereo, type Stereo } from './stereo.js';

/** A mixer's sound, as it reaches the worker. */
export interface SoundTap {
  stream: ReadableStream<AudioData>;
  /** How much the context renders at a time, in seconds. */
  buffer: number;
}

const ADVANCE_MS = 100;

/** Feeds an encoder with the sum of some taps, in step with the take. Each has a clock of its own. */
export class LiveSound {
  readonly placers: SoundPlacer[];
  readonly #taps: SoundTap[];
  readonly #encoder: SoundEncoder;
  readonly #clockOffset: number;
  readonly #timer: ReturnType<typeof setInterval>;
  /** What some taps have placed and others not yet, and how far into it each has come. */
  #sum = silence(0);
  #filled: number[];

  /** `clockOffset` is the page's clock less the worker's, in seconds. */
  constructor(taps: SoundTap[], clockOffset: number, encoder: SoundEncoder) {
    this.#taps = taps;
    this.#encoder = encoder;
    this.#clockOffset = clockOffset;
    this.#filled = taps.map(() => 0);
    this.placers = taps.map((tap, index) => {
      const placer = new SoundPlacer(encoder.sampleRate, (sound) => this.#mix(index, sound));
      // A stream that breaks leaves silence, and the picture goes on.
      this.#listen(tap, placer).catch(() => {});
      return placer;
    });
    this.#timer = setInterval(() => this.#advance(this.#now()), ADVANCE_MS);
  }

  /** Waits for the sound that is on its way, and writes all of a take that is held. */
  async finish(): Promise<void> {
    const longest = Math.max(...this.#taps.map(({ buffer }) => buffer));
    await new Promise((resolve) => setTimeout(resolve, 50 + 2000 * longest));
    clearInterval(this.#timer);
    this.#advance(Infinity);
  }

  #now(): number {
    return performance.now() / 1000 + this.#clockOffset;
  }

  #advance(now: number): void {
    for (const placer of this.placers) placer.advance(now);
    const whole = Math.min(...this.#filled);
    this.#encoder.encode(this.#sum.map((samples) => samples.subarray(0, whole)));
    this.#sum = this.#sum.map((samples) => samples.subarray(whole));
    this.#filled = this.#filled.map((count) => count - whole);
  }

  #mix(tap: number, sound: Stereo): void {
    const at = this.#filled[tap];
    const end = (this.#filled[tap] += sound[0].length);
    if (end > this.#sum[0].length) {
      const longer = silence(end + this.#encoder.sampleRate);
      longer.forEach((samples, side) => samples.set(this.#sum[side]));
      this.#sum = longer;
    }
    this.#sum.forEach((sum, side) => sound[side].forEach((value, i) => (sum[at + i] += value)));
  }

  async #listen({ stream, buffer }: SoundTap, placer: SoundPlacer): Promise<void> {
    // Timestamps count from no stated moment. The quickest arrival ties them to the page's clock.
    let origin = Infinity;
    for await (const data of stream) {
      const stamp = data.timestamp / 1e6;
      origin = Math.min(origin, this.#now() - stamp);
      // A buffer arrives once it is rendered, which on average is half a buffer after it was asked for.
      placer.hear(origin + stamp - data.duration / 1e6 + buffer / 2, toStereo(data));
    }
  }
}
