import { Backoff } from '../../core/backoff.js';
import { FramewellError, isOutage, isUnavailable, messageOf } from '../../core/errors.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import { clipEnd, findClip, type ClipId, type VideoAsset } from '../asset/asset.js';
import { leaseFile, type Lease } from '../library/open-files.js';
import type { Locator } from '../library/locate.js';
import type { LentFrames } from './lent-frames.js';
import type { Motion } from './rate-estimator.js';
import { FramePresenter } from './frame-presenter.js';
import type { Speaker } from './audio/live-output.js';
import { Voice } from './audio/live-clip-audio.js';
import type { StageClock } from './clock.js';
import { ClipRange } from './clip-range.js';

export type PlaybackMode = 'play' | 'paused' | 'preview';

/** What all players of one `Playback` share. */
export interface PlaybackContext {
  readonly library?: Locator;
  readonly loans: LentFrames;
  readonly speaker: Speaker;
  /** How long a player without its picture asks the host to hold its view, in seconds. */
  readonly hold: number;
  readonly clock: StageClock;
  mode: PlaybackMode;
  /** While a movie's shutter is open, driven players keep their pictures. */
  pinned: boolean;
}

/** What is to be played. */
export interface Programme {
  asset: VideoAsset;
  clip: ClipId | null;
  loop: boolean;
}

/** Where it stands at this moment. */
export interface Moment {
  time: number;
  motion: Motion;
  statedRate?: number;
  /** Whether it would be heard if its time moved at the right rate. */
  playing: boolean;
  /** No other picture than the right one may show now. */
  cut: boolean;
  volume: number;
  output: AudioNode | null;
}

/** Plays one clip of one video, picture and sound, at whatever times it is told. */
export class ClipPlayer {
  readonly #stage: PlaybackContext;
  readonly #changed: () => void;
  readonly #reopening = new Backoff();
  #programme!: Programme;
  #lease?: Lease;
  #unloaded = new AbortController();
  #loaded?: { file: VideoFile; reel: FramePresenter; voice?: Voice };
  #stretch?: ClipRange;
  #assetOutput?: AudioNode;
  #announced: { clip: ClipId | null; time: number; rate: number; videoTimes?: number[] }[] = [];
  #blankSince?: number = performance.now();
  /** Whether the host has had a turn to draw its first picture. */
  #hasShown = false;
  #fileError?: FramewellError;
  #clipError?: FramewellError;
  /** The picture goes on without it. */
  soundError?: FramewellError;
  /** What it was last told. */
  moment?: Moment;

  /** `changed` asks for another call of `play`. */
  constructor(stage: PlaybackContext, programme: Programme, changed: () => void) {
    this.#stage = stage;
    this.#changed = changed;
    this.load(programme);
  }

  /** Undefined until the video is open, and while the clip is missing. */
  get stretch(): ClipRange | undefined {
    return this.#stretch;
  }

  get reel(): FramePresenter | undefined {
    return this.#stretch && this.#loaded?.reel;
  }

  get asset(): VideoAsset {
    return this.#programme.asset;
  }

  get file(): VideoFile | undefined {
    return this.#loaded?.file;
  }

  /** Why there is no exact picture, and will be none. */
  get error(): FramewellError | undefined {
    return this.#clipError ?? this.#fileError ?? this.reel?.failure;
  }

  get waiting(): boolean {
    const waited = performance.now() - (this.#blankSince ?? -Infinity);
    return !this.error && waited < this.#stage.hold * 1000;
  }

  /** The clip's length: from the asset until the video is open, then from its frames. */
  get duration(): number {
    const { asset, clip: id } = this.#programme;
    const clip = asset.clips.find((other) => other.id === id) ?? { start: 0, end: 0 };
    return this.#stretch?.duration ?? clipEnd(asset, clip) - clip.start;
  }

  load(programme: Programme): void {
    const before = this.#programme as Programme | undefined;
    this.#programme = programme;
    if (before?.asset !== programme.asset) {
      this.#assetOutput = undefined;
      for (const cut of this.#announced) cut.videoTimes = undefined;
    }
    if (before?.asset.src !== programme.asset.src) {
      this.#fileError = undefined;
      this.#reopen();
    } else {
      this.#resolve();
    }
  }

  play(moment: Moment): void {
    const { time, motion, statedRate, cut, volume, output } = (this.moment = moment);
    if (cut) this.#blankSince = performance.now();
    if (!this.#loaded || !this.#stretch) return;
    const { reel, voice } = this.#loaded;
    const stretch = this.#stretch;
    if (cut) voice?.stop();
    const { inMovie } = this.#stage.clock;
    reel.show(
      { stretch, time, rate: motion.rate, statedRate, mayPreview: !inMovie },
      cut,
      !this.waiting,
    );
    if (reel.frameIndex !== null) this.#blankSince = undefined;
    else this.#blankSince ??= performance.now();
    if (reel.exact && !this.#hasShown) setTimeout(() => this.#noteShown());
    this.#prepareAnnounced();

    // Audio that is passed this fast is never heard, and would take time from the pictures.
    if (inMovie || (reel.fast && !motion.audible)) return voice?.close();
    const { asset } = this;
    const mayWait = !this.#hasShown && !motion.audible && statedRate === undefined;
    try {
      voice?.perform({
        stretch,
        motion,
        output: () => output ?? (this.#assetOutput ??= this.#stage.speaker.outputFor(asset)),
        connects: !(mayWait && this.#stage.speaker.lacksContext),
        level: asset.volume * volume,
        announced: this.#announced.flatMap(({ videoTimes = [] }) => videoTimes),
      });
    } catch (cause) {
      // The host's `output` has thrown, or given something that is not a node.
      this.soundError ??= new FramewellError(
        'bad-argument',
        `The sound has no output: ${messageOf(cause)}`,
        { cause },
      );
    }
  }

  /** Tries again what has failed, at the next `play`. */
  retry(): void {
    this.reel?.retry();
    this.file?.audio.retry();
    if (!this.#fileError) return;
    this.#fileError = undefined;
    this.#reopen();
  }

  /** Drops the sound that is scheduled, because time will not go on as it was going. */
  interrupt(): void {
    this.#loaded?.voice?.stop();
  }

  /** Takes effect at the next `play`. */
  announce(clip: ClipId | null, time: number, rate: number): void {
    if (clip !== null) findClip(this.#programme.asset, clip);
    const others = this.#announced.filter((cut) => cut.clip !== clip || cut.time !== time);
    this.#announced = [...others.slice(-1), { clip, time, rate }];
  }

  close(): void {
    this.#reopening.cancel();
    this.#unload();
    this.#lease?.release();
    this.#lease = undefined;
  }

  #noteShown(): void {
    if (this.#hasShown) return;
    this.#hasShown = true;
    this.#changed();
  }

  /** An error of the file stands until it is open. */
  #reopen(): void {
    this.close();
    this.#open(this.#programme.asset.src);
    this.#resolve();
  }

  #open(src: string): void {
    const lease = (this.#lease = leaseFile(src, this.#stage.library));
    this.soundError = undefined;
    const fail = (error: FramewellError): void => {
      if (this.#lease !== lease) return;
      this.#unload();
      this.#fileError = error;
      // What a host's library has thrown does not say whether it will pass.
      const mayPass = isOutage(error) || (error.code === 'not-found' && error.cause !== undefined);
      if (mayPass) this.#reopening.schedule(() => (this.#reopen(), this.#changed()));
      this.#changed();
    };
    const use = (file: VideoFile): void => {
      if (this.#lease !== lease) return;
      this.#fileError = undefined;
      this.#reopening.reset();
      const reel = new FramePresenter(file, this.#stage.loans, this.#changed);
      this.#loaded = { file, reel, voice: file.hasAudio ? this.#createVoice(file) : undefined };
      const lost = (): void => fail(file.closed.reason as FramewellError);
      file.closed.addEventListener('abort', lost, { signal: this.#unloaded.signal });
    };
    if (lease.file) return use(lease.file);
    lease.opening.then((file) => {
      use(file);
      this.#resolve();
      this.#changed();
    }, fail);
  }

  #unload(): void {
    this.#unloaded.abort();
    this.#unloaded = new AbortController();
    this.#loaded?.reel.close();
    this.#loaded?.voice?.close();
    this.#loaded = this.#stretch = undefined;
  }

  #createVoice(file: VideoFile): Voice {
    return new Voice(file.audio, this.#stage.speaker, {
      notice: ({ failure }) => {
        if (!this.soundError || isUnavailable(this.soundError)) this.soundError = failure;
        this.#changed();
      },
    });
  }

  #resolve(): void {
    const before = this.#stretch;
    this.#clipError = this.#stretch = undefined;
    try {
      this.#stretch = this.#stretchOf(this.#programme.clip);
    } catch (error) {
      this.#clipError = error as FramewellError;
    }
    const same = (['first', 'last', 'loop'] as const).every(
      (key) => before?.[key] === this.#stretch?.[key],
    );
    if (!same) this.interrupt();
  }

  #stretchOf(id: ClipId | null): ClipRange | undefined {
    const { asset, loop } = this.#programme;
    const clip = id === null ? undefined : findClip(asset, id);
    return this.#loaded && new ClipRange(this.#loaded.file.timeline, clip, loop);
  }

  #prepareAnnounced(): void {
    for (const cut of this.#announced) {
      const exists =
        cut.clip === null || this.#programme.asset.clips.some(({ id }) => id === cut.clip);
      if (cut.videoTimes || !exists) continue;
      const stretch = this.#stretchOf(cut.clip)!;
      this.#loaded!.reel.announce(stretch, cut.time, cut.rate);
      cut.videoTimes = [cut.time, cut.time + 0.2].map((time) => stretch.videoTime(time));
    }
  }
}
