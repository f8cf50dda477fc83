import { clamp } from '../../../core/numbers.js';
import { silence, type Stereo } from './stereo.js';

/** Seconds that audio is buffered before it is placed, so that later arrivals can correct its time. */
const HOLD = 0.5;
/** While a mixer sends nothing, the take is filled with silence up to this many seconds before now. */
const SILENCE_LAG = 1;
/** Seconds of audio kept before the take starts, because the message that it has started may arrive late. */
const KEPT_BEFORE_START = 3;
/** A timing error up to `LEEWAY` is ignored, up to `MAX_STRETCH` corrected by stretching, and above that by a cut. */
const LEEWAY = 0.002;
const MAX_STRETCH = 0.012;

/** A part of the take between two pauses: when it began on the page's clock, and its range of samples in the take. */
interface Run {
  began: number;
  start: number;
  end: number;
}

/** A part of the take for which there was no audio. `time` is its start on the page's clock. */
export interface Gap {
  time: number;
  duration: number;
}

interface ClockReading {
  time: number;
  /** How much audio came before this buffer, in seconds. */
  after: number;
  audio: Stereo;
}

/**
 * Places a live mixer's audio on a take's timeline, without the pauses. The audio device's clock drifts from the
 * page's, and stalls when it is suspended or overloaded. Times are on the page's clock.
 */
export class AudioAligner {
  readonly #rate: number;
  readonly #write: (audio: Stereo) => void;
  readonly #onGap: (gap: Gap) => void;
  readonly #held: ClockReading[] = [];
  #runs: Run[] = [];
  #received = 0;
  #written = 0;

  constructor(sampleRate: number, write: (audio: Stereo) => void, onGap: (gap: Gap) => void) {
    this.#rate = sampleRate;
    this.#write = write;
    this.#onGap = onGap;
  }

  /** `time` is when the buffer's audio began, or somewhat later, but never earlier. */
  add(time: number, audio: Stereo): void {
    this.#held.push({ time, after: this.#received / this.#rate, audio });
    this.#received += audio[0].length;
  }

  /** The take starts or resumes at the page's `time`, from its own time `from`. */
  run(time: number, from: number): void {
    this.#runs = this.#runs.filter(({ end }) => end > this.#written);
    this.#runs.push({ began: time, start: Math.round(from * this.#rate), end: Infinity });
  }

  /** The take pauses or stops at its own time `at`. */
  hold(at: number): void {
    const run = this.#runs.at(-1);
    if (run?.end === Infinity) run.end = Math.round(at * this.#rate);
  }

  /**
   * Writes the audio whose position is final by `now`. Infinity writes all the rest of a take that has stopped. Late
   * audio is always waited for, unless the mixer is `idle`.
   */
  advance(now: number, idle: boolean): void {
    const latest = idle ? now : (this.#held.at(-1)?.time ?? now);
    const until = latest - (this.#runs.length > 0 ? HOLD : KEPT_BEFORE_START);
    // A late buffer is only jitter, unless all later buffers are as late.
    const lags = this.#held.map(({ time, after }) => time - after);
    for (let i = lags.length - 2; i >= 0; i--) lags[i] = Math.min(lags[i], lags[i + 1]);
    const due = this.#held.findLastIndex(({ time }) => time <= until) + 1;
    for (const [i, { after, audio }] of this.#held.splice(0, due).entries()) {
      for (const run of this.#runs) this.#place(audio, this.#positionIn(run, after + lags[i]), run);
    }
    if (!idle) return;
    for (const run of this.#runs) {
      const given = this.#positionIn(run, now - SILENCE_LAG);
      if (given > run.start) this.#padTo(Math.min(given, run.end), run);
    }
  }

  #positionIn({ began, start }: Run, time: number): number {
    return start + Math.round((time - began) * this.#rate);
  }

  #place(audio: Stereo, position: number, run: Run): void {
    const { start, end } = run;
    if (position + audio[0].length <= start || this.#written >= end) return;
    const error = (position - this.#written) / this.#rate;
    if (this.#written > start && Math.abs(error) <= MAX_STRETCH) {
      const excess = error - clamp(error, -LEEWAY, LEEWAY);
      // The stretch is at most 1%, which changes the pitch by a sixth of a semitone.
      const change = Math.sign(excess) * Math.ceil(Math.abs(excess) * audio[0].length);
      if (change !== 0) audio = audio.map((samples) => stretch(samples, samples.length + change));
      position = this.#written;
    }
    this.#padTo(clamp(position, start, end), run);
    const [from, to] = [this.#written - position, end - position];
    if (from >= 0) this.#emit(audio.map((samples) => samples.subarray(from, to)));
  }

  #padTo(position: number, { began, start }: Run): void {
    const [time, duration] = [this.#written - start, position - this.#written];
    if (duration > 0)
      this.#onGap({ time: began + time / this.#rate, duration: duration / this.#rate });
    while (this.#written < position)
      this.#emit(silence(Math.min(position - this.#written, this.#rate)));
  }

  #emit(audio: Stereo): void {
    this.#written += audio[0].length;
    this.#write(audio);
  }
}

/** Resamples to `length`. The first and last samples are kept, so that the buffer still joins its neighbours. */
function stretch(samples: Float32Array, length: number): Float32Array {
  const step = (samples.length - 1) / (length - 1);
  return new Float32Array(length).map((_, i) => {
    const before = Math.min(Math.floor(i * step), samples.length - 2);
    return samples[before] + (samples[before + 1] - samples[before]) * (i * step - before);
  });
}
