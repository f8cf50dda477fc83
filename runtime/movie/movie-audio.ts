import { SAMPLE_RATE, type Stereo } from '../../codec/write/audio/stereo.js';
import { FramewellError } from '../../core/errors.js';
import type { AudioState } from '../playback/audio/audio-output.js';
import type { OfflinePlayback } from './offline-playback.js';
import type { MoviePlan } from './plan.js';
import type { Routing } from './scene.js';
import { followSceneClock, type SceneAudioClock } from './scene-audio-clock.js';

/** An offline context allocates its whole length: 11.5 MB a minute for its one, unused, channel. */
const LONGEST_MINUTES = 60;
const QUANTUM = 128;
/** The most samples that an AnalyserNode keeps. */
const ANALYSER_SAMPLES = 32_768;

export function checkAudioLength({ firstFrame, frames, fps }: MoviePlan): void {
  if ((firstFrame + frames - 1) / fps < LONGEST_MINUTES * 60) return;
  const message = `A movie with audio must end within ${LONGEST_MINUTES} minutes of time 0. Shorten it, or pass audio: false.`;
  throw new FramewellError('too-large', message);
}

/**
 * Renders the scene's mixer in step with the frames. An offline context gives its result only at the end
 * (https://github.com/WebAudio/web-audio-api/issues/2445), so the audio is read from analysers as it passes.
 */
export class MovieAudio {
  readonly context: OfflineAudioContext;
  readonly clock: SceneAudioClock = { time: 0, repeats: false };
  routing?: Routing;
  readonly #bus: GainNode;
  readonly #analysers: AnalyserNode[];
  readonly #window = new Float32Array(ANALYSER_SAMPLES);
  readonly #write: (audio: Stereo) => unknown;
  readonly #playback?: OfflinePlayback;

  /** Where the file begins, and how far the context has rendered, both in samples from time 0. */
  readonly #start: number;
  #rendered = 0;
  /** The time up to which players' audio is scheduled. */
  #playersAt = 0;

  /** The caller closes it. */
  constructor(
    { firstFrame, frames, fps }: MoviePlan,
    playback: OfflinePlayback | undefined,
    write: (audio: Stereo) => unknown,
  ) {
    const length = samplesIn((firstFrame + frames) / fps) + 2 * QUANTUM;
    const context = (this.context = new OfflineAudioContext(1, length, SAMPLE_RATE));
    const splitter = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
    this.#bus = new GainNode(context, { channelCount: 2, channelCountMode: 'explicit' });
    this.#bus.connect(splitter);
    this.#analysers = [0, 1].map((channel) => {
      const analyser = new AnalyserNode(context, { fftSize: ANALYSER_SAMPLES });
      splitter.connect(analyser, channel).connect(context.destination);
      return analyser;
    });
    Object.defineProperty(context, 'destination', { value: this.#bus });
    followSceneClock(context, this.clock);
    this.#start = samplesIn(firstFrame / fps);
    this.#playback = playback;
    this.#write = write;
  }

  /** Schedules the players' audio up to the frame at `time`. */
  async schedulePlayers(time: number): Promise<void> {
    await this.#playback?.audio.scheduleTo(time, (state) => this.#outputFor(state));
    this.#playersAt = time;
  }

  /** Renders the audio that can no longer change, now that the scene has reached `time`. */
  renderTo(time: number): Promise<void> {
    const settled = this.#playback?.hasAudio ? Math.min(time, this.#playersAt) : time;
    return this.#render(Math.floor(samplesIn(settled) / QUANTUM) * QUANTUM, Infinity);
  }

  /** Renders the rest of a movie that ends at `time`. */
  async finish(time: number): Promise<void> {
    await this.#playback?.audio.scheduleTo(time);
    await this.#render(Math.ceil(samplesIn(time) / QUANTUM) * QUANTUM, samplesIn(time));
  }

  close(): void {
    this.#bus.disconnect();
    // A context that has started is freed only once it has come to its end.
    if (this.#rendered > 0) void OfflineAudioContext.prototype.resume.call(this.context);
  }

  #outputFor({ output, asset }: AudioState): AudioNode {
    const routed = typeof this.routing === 'function' ? this.routing(asset) : this.routing;
    // A node of the host's live context cannot be connected to the movie's context.
    const choices = [output, routed, this.#playback!.hostOutput?.(asset)];
    return choices.find((node) => node?.context === this.context) ?? this.context.destination;
  }

  async #render(target: number, end: number): Promise<void> {
    const { prototype } = OfflineAudioContext;
    while (this.#rendered < target) {
      const [from, to] = [this.#rendered, Math.min(target, this.#rendered + ANALYSER_SAMPLES)];
      // The extra half sample keeps rounding from moving the suspension to another render quantum.
      const suspended = prototype.suspend.call(this.context, (to + 0.5) / SAMPLE_RATE);
      void (from === 0 ? this.context.startRendering() : prototype.resume.call(this.context));
      await suspended;
      this.#rendered = to;
      const [first, last] = [Math.max(from, this.#start), Math.min(to, end)];
      if (first >= last) continue;
      await this.#write(
        this.#analysers.map((analyser) => {
          analyser.getFloatTimeDomainData(this.#window);
          return this.#window.slice(
            ANALYSER_SAMPLES - (to - first),
            ANALYSER_SAMPLES - (to - last),
          );
        }),
      );
    }
  }
}

const samplesIn = (seconds: number): number => Math.round(seconds * SAMPLE_RATE);
