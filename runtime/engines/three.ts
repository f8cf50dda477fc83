import { SRGBColorSpace, VideoFrameTexture } from 'three';
import { isSdrBt709 } from '../../codec/colour.js';
import { sizeOf } from '../../codec/frame-size.js';
import { sameSize, type Size } from '../../core/size.js';
import type { Player } from '../playback/player.js';

/** A three.js texture that always shows a player's current frame. It is transparent while the player has no frame. */
export class PlayerTexture extends VideoFrameTexture {
  /** The player whose frames the texture shows. Disposing of the texture does not close the player. */
  readonly player: Player;
  /**
   * WebGPURenderer keeps a texture's size until it is disposed of. This canvas has that size, and is uploaded when
   * there is no frame, for the first frame of a new size, and for a frame whose colours need converting.
   */
  readonly #standIn: OffscreenCanvasRenderingContext2D;
  #shown?: VideoFrame | null;

  constructor(player: Player) {
    super();
    this.player = player;
    this.colorSpace = SRGBColorSpace;
    this.#standIn = new OffscreenCanvas(player.asset.width, player.asset.height).getContext('2d')!;
    // WebGPURenderer never calls `update`, but reads the version before it draws.
    let { version } = this;
    Object.defineProperty(this, 'version', {
      get: () => (this.update(), version),
      set: (next: number) => (version = next),
    });
    this.update();
  }

  /** Takes the player's current frame. Renderers trigger this by themselves, so a host need not call it. */
  override update(): void {
    const { frame } = this.player;
    if (frame === this.#shown) return;
    this.#shown = frame;
    const { canvas } = this.#standIn;
    const fits = frame && sameSize(sizeOf(frame), canvas);
    if (fits && isSdrBt709(frame.colorSpace)) return this.setFrame(frame);
    this.#standIn.clearRect(0, 0, canvas.width, canvas.height);
    if (frame) this.#standIn.drawImage(frame, 0, 0, canvas.width, canvas.height);
    if (frame && !fits) {
      const size = sizeOf(frame);
      // Resizing disposes of the GPU texture, which must not happen in the middle of a draw.
      queueMicrotask(() => this.#resize(size));
    }
    // three.js uploads any image, though it is typed to take only frames.
    this.setFrame(canvas as unknown as VideoFrame);
  }

  /** Makes another texture with the same settings, which follows the same player. */
  override clone(): this {
    const copy = new PlayerTexture(this.player);
    // `copy` shares the original's source. Each texture needs its own, or one's update would count for both.
    const { source } = copy;
    return Object.assign(copy.copy(this), { source }) as this;
  }

  #resize(size: Size): void {
    Object.assign(this.#standIn.canvas, size);
    this.#shown = undefined;
    this.dispose();
  }
}
