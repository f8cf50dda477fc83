import type { ClipId, VideoAsset } from '../asset/asset.js';
import { BasePlayer, type BasePlayerOptions } from './base-player.js';
import type { ClipPlayer } from './clip-player.js';

export interface PlayerOptions extends BasePlayerOptions {
  /** A clip's id, or null for the whole video. Default: `null`. */
  clip?: ClipId | null;
}

/** Gives the frame of a clip to draw, and plays its audio. Within a draw, properties can be set in any order. */
export abstract class Player extends BasePlayer {
  #asset: VideoAsset;
  #clip: ClipId | null;

  /** @internal */
  constructor(asset: VideoAsset, options: PlayerOptions, onClose: () => void) {
    super(options, onClose);
    this.#asset = asset;
    this.#clip = options.clip ?? null;
    this.refresh();
  }

  /** Seconds into the clip. */
  abstract get time(): number;
  abstract set time(seconds: number);

  /** The asset, as it was last given to `player` or `setAsset`. */
  get asset(): VideoAsset {
    return this.#asset;
  }

  /** The clip's id, or null for the whole video. */
  get clip(): ClipId | null {
    return this.#clip;
  }
  set clip(id: ClipId | null | undefined) {
    this.#clip = id ?? null;
    this.refresh();
  }

  /** The frame to draw. It stays valid until the next `playback.update()`. Never close it. */
  get frame(): VideoFrame | null {
    return this.settled()?.presenter?.lend() ?? null;
  }

  /** The number of `frame` in the video, from 0. */
  get frameIndex(): number | null {
    return this.settled()?.presenter?.frameIndex ?? null;
  }

  /** @internal */
  get isStarting(): boolean {
    return !this.settled()?.range;
  }

  /** @internal */
  get label(): string {
    return `"${this.#asset.name}"`;
  }

  /** @internal */
  override refresh(asset = this.#asset): void {
    this.#asset = asset;
    super.refresh();
  }

  /** @internal */
  protected abstract override settle(): ClipPlayer;

  /** @internal */
  protected override settled(): ClipPlayer | undefined {
    return super.settled() as ClipPlayer | undefined;
  }
}
