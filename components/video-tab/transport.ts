import type { FramewellError } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import { Playback } from '../../runtime/index.js';
import type { ClipId, DrivenPlayer, FreePlayer, Locator } from '../../runtime/index.js';
import type { Video, VideoAsset } from '../../runtime/index.js';

export interface TransportListener {
  /** The frame is valid only during the call. It is null if decoding has failed. */
  showFrame(frame: VideoFrame | null): void;
  /** Playback has moved the playhead. */
  moved(): void;
  changed(): void;
}

/** The playhead. A driven player shows its frame while it is stopped, and a free player while it plays. */
export class Transport {
  frame = 0;
  readonly #video: Video;
  readonly #listener: TransportListener;
  readonly #playback: Playback;
  readonly #still: DrivenPlayer;
  #playing?: FreePlayer;
  #animationFrame = 0;
  /** Why the last playback had no audio. */
  #audioError?: FramewellError;

  constructor(
    asset: VideoAsset,
    video: Video,
    library: Locator | undefined,
    listener: TransportListener,
  ) {
    this.#video = video;
    this.#listener = listener;
    this.#playback = new Playback({ library });
    // It gets a different asset id, so that `setAsset` does not apply edits to it.
    this.#still = this.#playback.player({ ...asset, id: '', loop: false }, { volume: 0 });
    for (const type of ['frame', 'error'])
      this.#still.addEventListener(type, () => this.#showStill());
  }

  /** 0 while stopped. */
  get rate(): number {
    return this.#playing?.rate ?? 0;
  }

  /** True while the player is waiting for its frame, which other fetches should not delay. */
  get busy(): boolean {
    const player = this.#playing ?? this.#still;
    return !player.exact && !player.error;
  }

  /** What is displayed while the stopped playhead's exact frame is loading. Always undefined during playback. */
  get pending(): { frame: number | null; preview: boolean } | undefined {
    const { frameIndex, preview } = this.#still;
    return this.busy && !this.#playing ? { frame: frameIndex, preview } : undefined;
  }

  get error(): FramewellError | undefined {
    return (this.#playing ?? this.#still).error ?? this.#audioError;
  }

  /** Stops playback and shows a frame. */
  goTo(frame: number): void {
    this.frame = clamp(frame, 0, this.#video.frameCount - 1);
    this.#still.time = this.#video.timeOf(this.frame);
    const playing = this.#playing;
    this.#playing = undefined;
    cancelAnimationFrame(this.#animationFrame);
    // This comes first, because closing the free player releases the frame that it stopped on.
    if (playing) this.#showStill();
    playing?.close();
    this.#listener.changed();
  }

  /** Plays from the playhead if that is inside the clip, and otherwise from the clip's beginning. */
  play(asset: VideoAsset, clip: ClipId | null, rate: number, output: AudioNode | null): void {
    const range = this.#video.framesOf(asset.clips.find(({ id }) => id === clip));
    const [from, to] = rate > 0 ? [range.first, range.last] : [range.last, range.first];
    const isInside = this.frame >= range.first && this.frame <= range.last;
    const first = isInside && this.frame !== to ? this.frame : from;
    this.#playing?.close();
    this.#audioError = undefined;
    const player = (this.#playing = this.#playback.player(asset, { clock: 'free', clip, output }));
    player.rate = rate;
    const time = rate > 0 ? this.#video.timeOf(first) : this.#video.timeOf(first + 1) - 0.001;
    player.seek(time - this.#video.timeOf(range.first));
    player.addEventListener('frame', () => this.#follow(player));
    player.addEventListener('ended', () => {
      if (player !== this.#playing) return;
      this.goTo(to);
      this.#listener.moved();
    });
    player.addEventListener('error', ({ detail }) => {
      if (player.frameIndex !== null && detail.code === 'unsupported-codec')
        this.#audioError = detail;
      this.#listener.changed();
    });

    const draw = (): void => {
      this.#playback.update();
      this.#animationFrame = requestAnimationFrame(draw);
    };
    cancelAnimationFrame(this.#animationFrame);
    draw();
    this.#listener.changed();
  }

  /** Applies an edit or a new audio output to the playback in progress. */
  update(asset: VideoAsset, output: AudioNode | null): void {
    const playing = this.#playing;
    if (!playing) return;
    const clipIn = ({ clips }: VideoAsset): string => {
      const clip = clips.find(({ id }) => id === playing.clip);
      return `${clip?.start} ${clip?.end}`;
    };
    if (clipIn(asset) !== clipIn(playing.asset)) this.goTo(this.frame);
    else if (output !== playing.output) this.play(asset, playing.clip, playing.rate, output);
    else if (asset !== playing.asset) this.#playback.setAsset(asset);
  }

  close(): void {
    cancelAnimationFrame(this.#animationFrame);
    this.#playing = undefined;
    this.#playback.close();
  }

  #follow(player: FreePlayer): void {
    if (player !== this.#playing || player.frameIndex === null) return;
    this.frame = player.frameIndex;
    this.#present(player.frame);
    this.#listener.moved();
  }

  #showStill(): void {
    const still = this.#still;
    if (!this.#playing && (still.frame || still.error))
      this.#present(still.error ? null : still.frame);
  }

  #present(frame: VideoFrame | null): void {
    this.#listener.showFrame(frame);
    this.#playback.update();
    this.#listener.changed();
  }
}
