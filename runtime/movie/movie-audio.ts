import { FramewellError } from '../../core/errors.js';
import type { Stereo } from '../../codec/write/audio/stereo.js';
import type { VideoAsset } from '../asset/asset.js';
import type { OfflinePlayback, Mixer } from './offline-playback.js';
import type { MoviePlan } from './plan.js';
import { behindTheScene, showClock, type SceneClock } from './scene-clock.js';
import type { Routing } from './scene.js';

export const SAMPLE_RATE = 48_000;
/** An offline context allocates its whole length: 11.5 MB a minute for its one, unused, channel. */
const LONGEST_MINUTES = 60;
const QUANTUM = 128;
/** The most that an analyser remembers. */
const WINDOW = 32_768;

export function checkAudioLength({ firstFrame, frames, fps }: MoviePlan): void {
  if ((firstFrame + frames - 1) / fps < LONGEST_MINUTES * 60) return;
  const message = `A movie with sound must end within ${LONGEST_MINUTES} minutes of time 0. Shorten it, or pass audio: false.`;
  throw new FramewellError('too-large', message);
}

/**
 * Renders the scene's mixer a little at a time, in step with the frames. An offline context gives
 * its own result only at the end, so the sound is read from analysers as it passes.
 */
export class MovieAudio implements Mixer {
  readonly context: OfflineAudioContext;
  readonly clock: SceneClock = { time: 0, repeats: false };
  routing?: Routing;
  readonly #bus: GainNode;
  readonly #analysers: AnalyserNode[];
  readonly #window = new Float32Array(WINDOW);
  readonly #write: (sound: Stereo) => unknown;
  readonly #filming?: OfflinePlayback;
  readonly #hideClock: () => void;
  /** In samples from time 0: where the file begins, and how far the context has come. */
  readonly #start: number;
  #rendered = 0;
  /** The time up to which players' sound is scheduled. */
  #playersAt = 0;

  /** The caller closes it. */
  constructor(
    { firstFrame, frames, fps }: MoviePlan,
    filming: OfflinePlayback | undefined,
    write: (sound: Stereo) => unknown,
  ) {
    const length = samplesIn((firstFrame + frames) / fps) + 2 * QUANTUM;
    const context = (this.context = new OfflineAudioContext(1, length, SAMPLE_RATE));
    const splitter = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
    this.#bus = new GainNode(context, { channelCount: 2, channelCountMode: 'explicit' });
    this.#bus.connect(splitter);
    this.#analysers = [0, 1].map((side) => {
      const analyser = new AnalyserNode(context, { fftSize: WINDOW });
      splitter.connect(analyser, side).connect(context.destination);
      return analyser;
    });
    Object.defineProperty(context, 'destination', { value: this.#bus });
    this.#hideClock = showClock(context, this.clock);
    this.#start = samplesIn(firstFrame / fps);
    this.#filming = filming;
    this.#write = write;
  }

  outputFor(asset: VideoAsset): AudioNode | null | undefined {
    return typeof this.routing === 'function' ? this.routing(asset) : this.routing;
  }

  /** Takes note of where the players stand on the frame at `time`. */
  async hearPlayers(time: number): Promise<void> {
    await behindTheScene(this.clock, async () => this.#filming?.sound(time, this));
    this.#playersAt = time;
  }

  /** Renders what nothing can change any more, given that the scene has come to `time`. */
  renderTo(time: number): Promise<void> {
    const settled = this.#filming?.hasSound ? Math.min(time, this.#playersAt) : time;
    return this.#render(Math.floor(samplesIn(settled) / QUANTUM) * QUANTUM, Infinity);
  }

  /** Renders the rest of a movie that ends at `time`. */
  async finish(time: number): Promise<void> {
    await behindTheScene(this.clock, async () => this.#filming?.endSound(time));
    await this.#render(Math.ceil(samplesIn(time) / QUANTUM) * QUANTUM, samplesIn(time));
  }

  close(): void {
    this.#hideClock();
    this.#bus.disconnect();
    // A context that has started is freed only once it has come to its end.
    if (this.#rendered > 0) void OfflineAudioContext.prototype.resume.call(this.context);
  }

  async #render(target: number, end: number): Promise<void> {
    const { prototype } = OfflineAudioContext;
    while (this.#rendered < target) {
      const [from, to] = [this.#rendered, Math.min(target, this.#rendered + WINDOW)];
      // The half keeps rounding from moving it to another quantum.
      const suspended = prototype.suspend.call(this.context, (to + 0.5) / SAMPLE_RATE);
      void (from === 0 ? this.context.startRendering() : prototype.resume.call(this.context));
      await suspended;
      this.#rendered = to;
      const [first, last] = [Math.max(from, this.#start), Math.min(to, end)];
      if (first >= last) continue;
      await this.#write(
        this.#analysers.map((analyser) => {
          analyser.getFloatTimeDomainData(this.#window);
          return this.#window.slice(WINDOW - (to - first), WINDOW - (to - last));
        }),
      );
    }
  }
}

const samplesIn = (seconds: number): number => Math.round(seconds * SAMPLE_RATE);
