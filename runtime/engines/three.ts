import { SRGBColorSpace, VideoFrameTexture } from 'three';
import type { Player } from '../playback/player.js';

/** A three.js texture that follows a player. It is transparent while the player has no picture. */
export class PlayerTexture extends VideoFrameTexture {
  readonly player: Player;
  // three.js uploads any image, though it is typed to take only frames.
  readonly #blank = new ImageData(1, 1) as unknown as VideoFrame;

  constructor(player: Player) {
    super();
    this.player = player;
    this.colorSpace = SRGBColorSpace;
    this.setFrame(this.#blank);
  }

  /** The renderer calls this before it draws the texture. */
  override update(): void {
    const picture = this.player.frame ?? this.#blank;
    if (picture !== this.image) this.setFrame(picture);
  }

  override clone(): this {
    const copy = new PlayerTexture(this.player);
    // A copy would share its source, and so see the other's change of frame as its own.
    const { source } = copy;
    return Object.assign(copy.copy(this), { source }) as this;
  }
}
