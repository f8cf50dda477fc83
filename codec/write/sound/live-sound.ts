import type { SoundEncoder } from './sound-encoder.js';
import { SoundPlacer } from './sound-placer.js';
import { toStereo } from './stereo.js';

/** A mixer's sound, as it reaches the worker. */
export interface SoundTap {
  stream: ReadableStream<AudioData>;
  sampleRate: number;
  /** How much the context renders at a time, in seconds. */
  buffer: number;
  /** The page's clock less the worker's, in seconds. */
  clockOffset: number;
}

const ADVANCE_MS = 100;

/** Feeds an encoder from a tap, in step with the take. */
export class LiveSound {
  readonly placer: SoundPlacer;
  readonly #tap: SoundTap;
  readonly #timer: ReturnType<typeof setInterval>;

  constructor(tap: SoundTap, encoder: SoundEncoder) {
    this.#tap = tap;
    this.placer = new SoundPlacer(tap.sampleRate, (sound) => encoder.encode(sound));
    this.#timer = setInterval(() => this.placer.advance(this.#now()), ADVANCE_MS);
    // A stream that breaks leaves silence, and the picture goes on.
    this.#listen().catch(() => {});
  }

  /** Waits for the sound that is on its way, and writes all of a take that is held. */
  async finish(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, 50 + 2000 * this.#tap.buffer));
    clearInterval(this.#timer);
    this.placer.advance(Infinity);
  }

  #now(): number {
    return performance.now() / 1000 + this.#tap.clockOffset;
  }

  async #listen(): Promise<void> {
    // Timestamps count from no stated moment. The quickest arrival ties them to the page's clock.
    let origin = Infinity;
    for await (const data of this.#tap.stream) {
      const stamp = data.timestamp / 1e6;
      origin = Math.min(origin, this.#now() - stamp);
      // A buffer arrives once it is rendered, which on average is half a buffer after it was asked for.
      const time = origin + stamp - data.duration / 1e6 + this.#tap.buffer / 2;
      this.placer.hear(time, toStereo(data));
    }
  }
}
