import type { FramewellError } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import type { Timeline } from '../../codec/read/timeline.js';
import type { ClipId, VideoAsset } from '../../runtime/asset/asset.js';
import type { Locator } from '../../runtime/library/locate.js';
import type { DrivenPlayer } from '../../runtime/playback/driven-player.js';
import type { FreePlayer } from '../../runtime/playback/free-player.js';
import { Playback } from '../../runtime/playback/playback.js';
import { ClipRange } from '../../runtime/playback/clip-range.js';

export interface TransportListener {
  /** On loan for the call. Null where the frame has failed. */
  picture(frame: VideoFrame | null): void;
  /** A play has moved the playhead. */
  moved(): void;
  changed(): void;
}

/** The playhead: it stands on a frame, or plays. */
export class Transport {
  frame = 0;
  readonly #timeline: Timeline;
  readonly #listener: TransportListener;
  readonly #playback: Playback;
  readonly #still: DrivenPlayer;
  #playing?: FreePlayer;
  #draw = 0;
  /** Why the last play had no sound. */
  #soundError?: FramewellError;

  constructor(
    asset: VideoAsset,
    timeline: Timeline,
    library: Locator | undefined,
    listener: TransportListener,
  ) {
    this.#timeline = timeline;
    this.#listener = listener;
    this.#playback = new Playback({ library });
    // Under an id of its own, so that edits pass it by.
    this.#still = this.#playback.player({ ...asset, id: '', loop: false }, { volume: 0 });
    for (const type of ['frame', 'error'])
      this.#still.addEventListener(type, () => this.#showStill());
  }

  /** 0 while stopped. */
  get rate(): number {
    return this.#playing?.rate ?? 0;
  }

  /** Whether the picture is being waited for, which other work should not delay. */
  get busy(): boolean {
    const player = this.#playing ?? this.#still;
    return !player.exact && !player.error;
  }

  /** What is on show while that is not the playhead's exact frame. In a play the playhead follows the picture. */
  get standIn(): { frame: number | null; preview: boolean } | undefined {
    const { frameIndex, preview } = this.#still;
    return this.busy && !this.#playing ? { frame: frameIndex, preview } : undefined;
  }

  get error(): FramewellError | undefined {
    return (this.#playing ?? this.#still).error ?? this.#soundError;
  }

  /** Stops a play, and shows a frame. */
  goTo(frame: number): void {
    this.frame = clamp(frame, 0, this.#timeline.frameCount - 1);
    this.#still.time = this.#timeline.startOf(this.frame);
    const playing = this.#playing;
    this.#playing = undefined;
    cancelAnimationFrame(this.#draw);
    // Before the play lets go of the frame that it stopped on.
    if (playing) this.#showStill();
    playing?.close();
    this.#listener.changed();
  }

  /** Plays from the playhead if that is inside the clip, and otherwise from the clip's beginning. */
  play(asset: VideoAsset, clip: ClipId | null, rate: number, output: AudioNode | null): void {
    const stretch = new ClipRange(
      this.#timeline,
      asset.clips.find(({ id }) => id === clip),
      asset.loop,
    );
    const [from, to] = rate > 0 ? [stretch.first, stretch.last] : [stretch.last, stretch.first];
    const first = stretch.holds(this.frame) && this.frame !== to ? this.frame : from;

    this.#playing?.close();
    this.#soundError = undefined;
    const player = (this.#playing = this.#playback.player(asset, { clock: 'free', clip, output }));
    player.rate = rate;
    player.seek(
      this.#timeline.startOf(rate > 0 ? first : first + 1) - stretch.start - (rate > 0 ? 0 : 0.001),
    );
    player.addEventListener('frame', () => this.#follow(player));
    player.addEventListener('ended', () => {
      if (player !== this.#playing) return;
      this.goTo(to);
      this.#listener.moved();
    });
    player.addEventListener('error', ({ detail }) => {
      if (player.frameIndex !== null && detail.code === 'unsupported-codec')
        this.#soundError = detail;
      this.#listener.changed();
    });

    const draw = (): void => {
      this.#playback.update();
      this.#draw = requestAnimationFrame(draw);
    };
    cancelAnimationFrame(this.#draw);
    draw();
    this.#listener.changed();
  }

  /** Passes an edit or a new output on to a play. */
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
    cancelAnimationFrame(this.#draw);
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
    this.#listener.picture(frame);
    this.#playback.update();
    this.#listener.changed();
  }
}
