import type { ChunkListener, AudioStore } from '../../../codec/read/audio/audio-store.js';
import { clamp } from '../../../core/numbers.js';
import type { VideoAsset } from '../../asset/asset.js';
import type { AudioState, ClipAudio } from './audio-output.js';
import { GrainScheduler, type TimeMapping } from './grain-scheduler.js';

export interface LiveDestination {
  /** Whether `outputFor` may have to make a context, which can block the page for 0.1 s. */
  readonly lacksContext: boolean;
  outputFor(asset: VideoAsset): AudioNode;
  /** Asked whenever there is audio to play. */
  isRunning(context: BaseAudioContext): boolean;
}

/** How far ahead audio is scheduled: in seconds, and longer than any wait for the next update. */
const HORIZON = { driven: 0.15, free: 0.35 };
/** Audio that is more than this many seconds out of step starts afresh instead of catching up. */
const MAX_DRIFT = 0.06;
/** Seconds ahead of the player at which audio is kept decoded. */
const DECODED_AHEAD = { playing: [0, 0.25, 0.5, 0.75, 1], waiting: [0, 0.2] };

/** A player's audio: keeps it decoded, and in step with the player's time. */
export class LiveClipAudio implements ClipAudio {
  readonly #store: AudioStore;
  readonly #destination: LiveDestination;
  readonly #listener: ChunkListener;
  #assetOutput?: { asset: VideoAsset; node: AudioNode };
  #route?: { output: AudioNode; fader: GainNode; level: number };
  #grains?: GrainScheduler;
  /** The context's clock less the page's. */
  #offset?: number;

  constructor(store: AudioStore, destination: LiveDestination, listener: ChunkListener) {
    this.#store = store;
    this.#destination = destination;
    this.#listener = listener;
  }

  update(state: AudioState): void {
    const { asset, range, motion, level, announced } = state;
    // Audio that is passed this fast is never heard, and decoding it would take time from the frames.
    if ((level === 0 || state.fast) && !motion.audible) return this.close();
    const ahead = DECODED_AHEAD[motion.audible ? 'playing' : 'waiting'];
    const times = ahead.map((seconds) => range.videoTime(motion.time + seconds));
    if (motion.audible && range.loop && times.at(-1)! < times[0]) times.push(range.start);
    this.#store.keep(this.#listener, [...times, ...announced]);

    const canWait = state.beforeFirstDraw && !motion.audible && this.#destination.lacksContext;
    if ((level === 0 || canWait) && !this.#route) return;
    if (!state.output && this.#assetOutput?.asset !== asset)
      this.#assetOutput = { asset, node: this.#destination.outputFor(asset) };
    const output = state.output ?? this.#assetOutput!.node;
    const context = output.context as AudioContext;
    if (!motion.audible || !this.#destination.isRunning(context)) return this.stop();
    const fader = this.#faderFor(output, level);
    const now = this.#smoothNow(context);
    const rate = clamp(motion.rate, 0.9, 1.1);
    const mapping: TimeMapping = { rate, timeAt: (at) => motion.time + rate * (at - now) };

    // The audio thread may be rendering its next buffer already.
    const soonest = context.currentTime + context.baseLatency + 0.003;
    if (
      !this.#grains?.lastsUntil(soonest) ||
      Math.abs(this.#grains.errorFrom(mapping)) > MAX_DRIFT
    ) {
      this.stop();
      const at = Math.ceil(soonest * context.sampleRate) / context.sampleRate;
      if (!this.#store.chunkAt(range.videoTime(mapping.timeAt(at)))) return;
      this.#grains = new GrainScheduler(fader, at, mapping.timeAt(at));
    }
    const horizon = HORIZON[motion.lasts < Infinity ? 'driven' : 'free'];
    this.#grains.extend(soonest + horizon, mapping, range, this.#store);
    this.#grains.fadeAt(now + motion.lasts);
  }

  /** Fades out what has been scheduled. */
  stop(): void {
    this.#grains?.stop();
    this.#grains = undefined;
  }

  close(): void {
    this.#unroute();
    this.#store.keep(this.#listener, []);
  }

  /** A context's clock moves a buffer at a time. This is the straight line through its steps. */
  #smoothNow(context: AudioContext): number {
    const pageTime = performance.now() / 1000;
    const seen = context.currentTime - pageTime;
    const known = this.#offset ?? Infinity;
    const stale = !this.#grains || Math.abs(seen - known) > MAX_DRIFT;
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
