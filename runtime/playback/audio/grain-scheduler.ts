import { clamp } from '../../../core/numbers.js';
import type { AudioStore } from '../../../codec/read/audio/audio-store.js';
import type { MediaRange } from '../clip-range.js';

/** In seconds of sound. With its fade, a grain fits into the overlap of a chunk. */
const GRAIN = 0.08;
const FADE = 0.004;
/** An error is worked off over this many seconds, by bending the rate at most this far. */
const CORRECTION_TIME = 0.4;
const MAX_BEND = 0.03;
/** Errors up to this are left alone, so that steady play runs at exactly its rate. */
const LEEWAY = 0.002;

/** The player's time that should be heard at each time of the audio context. */
export interface TimeMapping {
  timeAt(contextTime: number): number;
  rate: number;
}

/**
 * One unbroken run of audio, scheduled as short grains. Each has a constant rate, so the position
 * is always known exactly, and each fades into the next over samples that both hold, so nothing
 * clicks when the rate is corrected.
 */
export class GrainScheduler {
  readonly #gate: GainNode;
  /** Connected with the first grain. */
  #onset?: GainNode;
  readonly #output: AudioNode;
  /** Where the scheduled audio ends: on the context's clock, and in the player's time. */
  #at: number;
  #time: number;
  #deadline = Infinity;

  constructor(output: AudioNode, at: number, time: number) {
    this.#gate = new GainNode(output.context);
    this.#output = output;
    this.#at = at;
    this.#time = time;
  }

  /** Whether it is still sounding at a time of the context. */
  lastsUntil(at: number): boolean {
    return at < Math.min(this.#at, this.#deadline);
  }

  /** How far the audio is ahead of the time that should be heard. */
  errorFrom(mapping: TimeMapping): number {
    return this.#time - mapping.timeAt(this.#at);
  }

  /** Schedules audio up to a time of the context, or as far as it has been decoded. */
  extend(until: number, mapping: TimeMapping, range: MediaRange, audio: AudioStore): void {
    while (this.#at < until) {
      const start = range.videoTime(this.#time);
      const chunk = audio.chunkAt(start);
      if (!chunk) return;
      const error = this.errorFrom(mapping);
      const excess = error - clamp(error, -LEEWAY, LEEWAY);
      const rate = mapping.rate - clamp(excess / CORRECTION_TIME, -MAX_BEND, MAX_BEND);

      const left = range.start + range.duration - start;
      const outside = this.#time < 0 || left <= 0;
      // What follows the clip must not be heard, so its last grain fades before the end.
      const isLast = left < GRAIN + 4 * FADE;
      let length =
        this.#time < 0 ? Math.min(GRAIN, -this.#time) : isLast && !outside ? left : GRAIN;
      if (chunk.buffer && !outside) {
        const { sampleRate } = chunk.buffer;
        // Chrome starts a buffer on a whole sample.
        if (!isLast) length = Math.round(length * sampleRate) / sampleRate;
        const offset = Math.round((start - chunk.start) * sampleRate) / sampleRate;
        this.#play(chunk.buffer, offset, rate, length / rate - (isLast ? FADE : 0));
      }
      this.#at += length / rate;
      this.#time += length;
    }
  }

  /** Falls silent at a time of the context, unless this is called again before. */
  fadeAt(deadline: number): void {
    if (deadline === this.#deadline) return;
    this.#deadline = deadline;
    this.#gate.gain.cancelScheduledValues(0);
    if (deadline < Infinity) this.#gate.gain.setTargetAtTime(0, deadline, FADE / 2);
  }

  stop(): void {
    this.#gate.gain.setTargetAtTime(0, this.#gate.context.currentTime, FADE / 2);
    setTimeout(() => this.#onset?.disconnect(), 500);
  }

  /** Plays at full level for `seconds`, less the fade in, and then fades out. */
  #play(buffer: AudioBuffer, offset: number, playbackRate: number, seconds: number): void {
    if (seconds < FADE) return;
    const { context } = this.#gate;
    const at = this.#at;
    const source = new AudioBufferSourceNode(context, { buffer, playbackRate });
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain
      .setValueAtTime(0, at)
      .linearRampToValueAtTime(1, at + FADE)
      .setValueAtTime(1, at + seconds)
      .linearRampToValueAtTime(0, at + seconds + FADE);
    source.connect(envelope).connect(this.#gate);
    source.start(at, offset);
    source.stop(at + seconds + FADE);
    source.onended = () => envelope.disconnect();
    this.#onset ??= this.#open(at);
  }

  /**
   * If the page is held up, the first grain starts late, when its ramp is over. A late `setTargetAtTime`
   * still rises from silence, so this node prevents a click.
   */
  #open(at: number): GainNode {
    const onset = new GainNode(this.#gate.context, { gain: 0 });
    onset.gain.setTargetAtTime(1, at, FADE / 2);
    this.#gate.connect(onset).connect(this.#output);
    return onset;
  }
}
