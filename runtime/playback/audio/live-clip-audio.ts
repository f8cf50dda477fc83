import { clamp } from '../../../core/numbers.js';
import type { AudioListener, AudioStore } from '../../../codec/read/audio/audio-store.js';
import type { Motion } from '../rate-estimator.js';
import type { ClipRange } from '../clip-range.js';
import { GrainScheduler, type TimeMapping } from './grain-scheduler.js';
import type { Speaker } from './live-output.js';

export interface Performance {
  stretch: ClipRange;
  motion: Motion;
  /** Asked for only when there is something to hear, since it may create a context. */
  output: () => AudioNode;
  /** False while making a context would hold up the first picture, and nothing is to be heard yet. */
  connects: boolean;
  level: number;
  /** Times in the video where announced cuts will start. */
  announced: number[];
}

/** How far ahead sound is scheduled: past the longest wait for the next call. */
const HORIZON = { driven: 0.15, free: 0.35 };
/** Further out than this, sound starts afresh instead of catching up. */
const LOST = 0.06;
/** Seconds ahead of the player at which sound is kept decoded. */
const DECODED_AHEAD = { playing: [0, 0.25, 0.5, 0.75, 1], waiting: [0, 0.2] };

/** A player's sound: keeps it decoded, and in step with the player's time. */
export class Voice {
  readonly #sound: AudioStore;
  readonly #speaker: Speaker;
  readonly #listener: AudioListener;
  #route?: { output: AudioNode; fader: GainNode; level: number };
  #grains?: GrainScheduler;
  /** The context's clock less the page's. */
  #offset?: number;

  constructor(sound: AudioStore, speaker: Speaker, listener: AudioListener) {
    this.#sound = sound;
    this.#speaker = speaker;
    this.#listener = listener;
  }

  perform({ stretch, motion, output: findOutput, connects, level, announced }: Performance): void {
    if (level === 0 && !motion.audible) return this.close();
    const ahead = DECODED_AHEAD[motion.audible ? 'playing' : 'waiting'];
    const times = ahead.map((seconds) => stretch.videoTime(motion.time + seconds));
    if (motion.audible && stretch.loop && times.at(-1)! < times[0]) times.push(stretch.start);
    this.#sound.keep(this.#listener, [...times, ...announced]);

    if ((level === 0 || !connects) && !this.#route) return;
    const output = findOutput();
    const context = output.context as AudioContext;
    if (!motion.audible || !this.#speaker.isRunning(context)) return this.stop();
    const fader = this.#faderFor(output, level);
    const now = this.#smoothNow(context);
    const rate = clamp(motion.rate, 0.9, 1.1);
    const course: TimeMapping = { rate, timeAt: (at) => motion.time + rate * (at - now) };

    // The audio thread may be rendering its next buffer already.
    const soonest = context.currentTime + context.baseLatency + 0.003;
    if (!this.#grains?.lastsUntil(soonest) || Math.abs(this.#grains.errorFrom(course)) > LOST) {
      this.stop();
      const at = Math.ceil(soonest * context.sampleRate) / context.sampleRate;
      if (!this.#sound.chunkAt(stretch.videoTime(course.timeAt(at)))) return;
      this.#grains = new GrainScheduler(fader, at, course.timeAt(at));
    }
    const horizon = HORIZON[motion.lasts < Infinity ? 'driven' : 'free'];
    this.#grains.extend(soonest + horizon, course, stretch, this.#sound);
    this.#grains.fadeAt(now + motion.lasts);
  }

  /** Fades out what has been scheduled. */
  stop(): void {
    this.#grains?.stop();
    this.#grains = undefined;
  }

  close(): void {
    this.#unroute();
    this.#sound.keep(this.#listener, []);
  }

  /** A context's clock moves a buffer at a time. This is the straight line through its steps. */
  #smoothNow(context: AudioContext): number {
    const pageTime = performance.now() / 1000;
    const seen = context.currentTime - pageTime;
    const known = this.#offset ?? Infinity;
    const stale = !this.#grains || Math.abs(seen - known) > LOST;
    this.#offset = stale ? seen : known + (seen - known) * 0.1;
    return pageTime + this.#offset;
  }

  #faderFor(output: AudioNode, level: number): GainNode {
    if (this.#route?.output !== output) {
      this.#unroute();
      this.#route = { output, level, fader: new GainNode(output.context, { gain: level }) };
      this.#route.fader.connect(output);
    }
    const { fader } = this.#route;
    if (this.#route.level !== level)
      fader.gain.setTargetAtTime(level, output.context.currentTime, 0.005);
    this.#route.level = level;
    return fader;
  }

  #unroute(): void {
    this.stop();
    const fader = this.#route?.fader;
    if (fader) setTimeout(() => fader.disconnect(), 500);
    this.#route = undefined;
  }
}
