import type { VideoFile } from '../../codec/read/video-file.js';
import { Backoff } from '../../core/backoff.js';
import { isOutage, type FramewellError } from '../../core/errors.js';
import { clipEnd, findClip, type ClipId, type VideoAsset } from '../asset/asset.js';
import { leaseFile } from '../library/open-files.js';
import type { AudioState } from './audio/audio-output.js';
import { ClipRange } from './clip-range.js';
import type { PlaybackContext } from './context.js';
import { FramePresenter } from './frame-presenter.js';
import { PlayerAudio } from './player-audio.js';

/** Where a player stands at this moment, and how it is to be heard. */
export interface PlayState extends Pick<AudioState, 'time' | 'motion' | 'playing' | 'output'> {
  statedRate?: number;
  /** From now on no other frame than the right one may be shown. */
  cut: boolean;
  volume: number;
}

interface AnnouncedCut {
  clip: ClipId | null;
  time: number;
  rate: number;
  /** Where its audio is kept decoded. Set once the presenter knows of the cut. */
  videoTimes?: number[];
}

/** Keeps a video open, and plays one clip of it, frames and audio, at whatever times it is given. */
export class ClipPlayer {
  asset!: VideoAsset;
  clip: ClipId | null = null;
  loop = false;
  /** Undefined until the video is open, and while the clip is missing. */
  range?: ClipRange;

  readonly #context: PlaybackContext;
  readonly #changed: () => void;
  readonly #reopening = new Backoff();
  /** Aborting it gives the video up. */
  #opening?: AbortController;
  #loaded?: { file: VideoFile; presenter: FramePresenter };
  readonly #audio: PlayerAudio;
  #announced: AnnouncedCut[] = [];
  #blankSince?: number;
  /** Whether the host has had a task in which to draw the first frame. */
  #hasShown = false;
  #fileError?: FramewellError;
  #clipError?: FramewellError;

  /** `changed` asks for another call of `update`. */
  constructor(context: PlaybackContext, changed: () => void) {
    this.#context = context;
    this.#changed = changed;
    this.#audio = new PlayerAudio(context, changed);
    this.#blankSince = context.clock.now();
  }

  get file(): VideoFile | undefined {
    return this.#loaded?.file;
  }

  get exact(): boolean {
    return this.presenter?.exact ?? false;
  }

  get preview(): boolean {
    return this.presenter?.preview ?? false;
  }

  get shown(): number | null {
    return this.presenter?.frameIndex ?? null;
  }

  /** Frames go on being shown in spite of it. */
  get audioError(): FramewellError | undefined {
    return this.#audio.error;
  }

  get presenter(): FramePresenter | undefined {
    return this.range && this.#loaded?.presenter;
  }

  /** Why there is no exact frame, and will be none. */
  get error(): FramewellError | undefined {
    return this.#clipError ?? this.#fileError ?? this.presenter?.failure;
  }

  get waiting(): boolean {
    const { clock, hold } = this.#context;
    return !this.error && clock.now() - (this.#blankSince ?? -Infinity) < hold;
  }

  /** The clip's length: from the asset until the video is open, then from its frames. */
  get duration(): number {
    if (this.range) return this.range.duration;
    const clip = this.asset.clips.find(({ id }) => id === this.clip) ?? { start: 0, end: 0 };
    return clipEnd(this.asset, clip) - clip.start;
  }

  load(asset: VideoAsset, clip: ClipId | null, loop: boolean): void {
    const before = this.asset as VideoAsset | undefined;
    if (asset === before && clip === this.clip && loop === this.loop) return;
    Object.assign(this, { asset, clip, loop });
    if (asset !== before) for (const cut of this.#announced) cut.videoTimes = undefined;
    if (asset.src === before?.src) return this.#resolveRange();
    this.#fileError = undefined;
    this.#open();
  }

  update(state: PlayState): void {
    const { time, motion, statedRate, cut } = state;
    const { range, presenter } = this;
    const { clock } = this.#context;
    if (cut) this.#blankSince = clock.now();
    if (!range || !presenter) return;
    if (cut) this.stopAudio();
    presenter.show({ range, time, rate: motion.rate, statedRate }, cut, !this.waiting);
    if (presenter.frameIndex !== null) this.#blankSince = undefined;
    else this.#blankSince ??= clock.now();
    if (presenter.exact && !this.#hasShown) clock.after(0, () => this.#noteShown());
    this.#prepareAnnounced(presenter);
    if (this.#loaded!.file.hasAudio) this.#updateAudio(state, range, presenter);
  }

  /** Tries again what has failed, at the next `update`. */
  retry(): void {
    this.presenter?.retry();
    this.#loaded?.file.audio.retry();
    if (!this.#fileError) return;
    this.#fileError = undefined;
    this.#open();
  }

  /** Drops the audio that is scheduled, because the time will not go on as it was going. */
  stopAudio(): void {
    this.#audio.stop();
  }

  /** Takes effect at the next `update`. */
  announce(clip: ClipId | null, time: number, rate: number): void {
    if (clip !== null) findClip(this.asset, clip);
    const others = this.#announced.filter((cut) => cut.clip !== clip || cut.time !== time);
    this.#announced = [...others.slice(-1), { clip, time, rate }];
  }

  close(): void {
    this.#reopening.cancel();
    this.#loaded?.presenter.close();
    this.#audio.close();
    this.#loaded = this.range = undefined;
    this.#opening?.abort();
  }

  #noteShown(): void {
    if (this.#hasShown) return;
    this.#hasShown = true;
    this.#changed();
  }

  /** An earlier error of the file stands until it is open. */
  #open(): void {
    this.close();
    this.#audio.error = undefined;
    const { signal } = (this.#opening = new AbortController());
    const lease = leaseFile(this.asset.src, this.#context.library);
    signal.addEventListener('abort', () => lease.release());
    const fail = (error: FramewellError): void => {
      if (signal.aborted) return;
      this.close();
      this.#fileError = error;
      // An error that a host's library has thrown does not say whether it will pass.
      const mayPass = isOutage(error) || (error.code === 'not-found' && error.cause !== undefined);
      if (mayPass) this.#reopening.schedule(() => (this.#open(), this.#changed()));
      this.#changed();
    };
    const use = (file: VideoFile): void => {
      if (signal.aborted) return;
      this.#fileError = undefined;
      this.#reopening.reset();
      this.#loaded = { file, presenter: new FramePresenter(file, this.#context, this.#changed) };
      file.closed.addEventListener('abort', () => fail(file.closed.reason as FramewellError), {
        signal,
      });
      this.#resolveRange();
    };
    if (lease.file) return use(lease.file);
    this.#resolveRange();
    lease.opening.then((file) => (use(file), this.#changed()), fail);
  }

  #resolveRange(): void {
    const before = this.range;
    this.#clipError = this.range = undefined;
    try {
      this.range = this.#rangeOf(this.clip);
    } catch (error) {
      this.#clipError = error as FramewellError;
    }
    if (!this.range) this.#audio.close();
    else if (!this.range.equals(before)) this.stopAudio();
  }

  #rangeOf(id: ClipId | null): ClipRange | undefined {
    const clip = id === null ? undefined : findClip(this.asset, id);
    return this.#loaded && new ClipRange(this.#loaded.file.timeline, clip, this.loop);
  }

  #prepareAnnounced(presenter: FramePresenter): void {
    for (const cut of this.#announced) {
      const exists = cut.clip === null || this.asset.clips.some(({ id }) => id === cut.clip);
      if (cut.videoTimes || !exists) continue;
      const range = this.#rangeOf(cut.clip)!;
      presenter.announce(range, cut.time, cut.rate);
      cut.videoTimes = [cut.time, cut.time + 0.2].map((time) => range.videoTime(time));
    }
  }

  #updateAudio(state: PlayState, range: ClipRange, { fast }: FramePresenter): void {
    const { asset } = this;
    const { time, motion, playing, output, volume, statedRate } = state;
    this.#audio.update(this.file!, {
      asset,
      range,
      time,
      motion,
      playing,
      output,
      fast,
      level: asset.volume * volume,
      beforeFirstDraw: !this.#hasShown && statedRate === undefined,
      announced: this.#announced.flatMap(({ videoTimes = [] }) => videoTimes),
    });
  }
}
