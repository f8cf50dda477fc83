import { Resampler } from './resampler.js';
import { AudioAligner, type Gap } from './audio-aligner.js';
import { toStereo, type Stereo } from './stereo.js';

/** A mixer's audio, as it reaches the worker. */
export interface AudioTap {
  stream: ReadableStream<AudioData>;
  sampleRate: number;
  /** How many seconds the AudioContext renders at a time. */
  buffer: number;
}

export interface TapOutput {
  sampleRate: number;
  /** Gets the take's next samples. */
  write(audio: Stereo): void;
  gap(gap: Gap): void;
}

/**
 * A tap that sends nothing during this many calls of `advance` counts as stopped. Calls are counted instead of seconds
 * because, while this worker is blocked, audio is only delayed and not lost.
 */
const IDLE_ROUNDS = 5;

/** Reads one tap, and turns its audio into samples at the take's sample rate and on the take's timeline. */
export class TapReader {
  readonly aligner: AudioAligner;
  /** On the page's clock: the end of the latest audio that has been read. */
  receivedUntil = -Infinity;
  readonly #resampler: Resampler;
  readonly #output: TapOutput;
  #roundsSinceAudio = 0;

  /** `now` gives the page's time. */
  constructor(tap: AudioTap, now: () => number, output: TapOutput) {
    this.#output = output;
    this.#resampler = new Resampler(tap.sampleRate, output.sampleRate);
    this.aligner = new AudioAligner(
      tap.sampleRate,
      (audio) => output.write(this.#resampler.push(audio)),
      (gap) => output.gap(gap),
    );
    // A stream that breaks goes idle, which leaves a gap.
    this.#read(tap, now).catch(() => {});
  }

  get idle(): boolean {
    return this.#roundsSinceAudio >= IDLE_ROUNDS;
  }

  /** Writes the audio whose position is final by `now`. */
  advance(now: number): void {
    this.#roundsSinceAudio++;
    this.aligner.advance(now, this.idle);
  }

  /** Writes the rest of a take that has stopped. */
  finish(): void {
    this.aligner.advance(Infinity, true);
    this.#output.write(this.#resampler.flush());
  }

  async #read({ stream, buffer }: AudioTap, now: () => number): Promise<void> {
    // Timestamps have no defined origin. The buffer that arrives with the least delay ties them to the page's clock.
    let origin = Infinity;
    let lastStamp = -Infinity;
    for await (const data of stream) {
      const stamp = data.timestamp / 1e6;
      // Chrome stamps the buffers from before the stream's transfer on the page's clock, and later ones on the
      // worker's, which started later. So the origin is found anew when timestamps jump back.
      origin = Math.min(stamp < lastStamp ? Infinity : origin, now() - stamp);
      lastStamp = stamp;
      this.#roundsSinceAudio = 0;
      // A buffer arrives once it is rendered, which on average is half a buffer after it was asked for.
      this.receivedUntil = origin + stamp + buffer / 2;
      this.aligner.add(this.receivedUntil - data.duration / 1e6, toStereo(data));
    }
  }
}
