import { SRGBColorSpace, VideoFrameTexture } from 'three';
import { isPlainColour } from '../../codec/colour.js';
import { sizeOf } from '../../codec/frame-size.js';
import { sameSize, type Size } from '../../core/size.js';
import type { Player } from '../playback/player.js';

/** A three.js texture that follows a player. It is transparent while the player has no picture. */
export class PlayerTexture extends VideoFrameTexture {
  readonly player: Player;
  /**
   * WebGPURenderer keeps a texture's size until it is disposed of. So this has that size, and stands
   * in for a missing frame, for the first of another size, and for colours that need converting.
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

  override update(): void {
    const { frame } = this.player;
    if (frame === this.#shown) return;
    this.#shown = frame;
    const { canvas } = this.#standIn;
    const fits = frame && sameSize(sizeOf(frame), canvas);
    if (fits && isPlainColour(frame.colorSpace)) return this.setFrame(frame);
    this.#standIn.clearRect(0, 0, canvas.width, canvas.height);
    if (frame) this.#standIn.drawImage(frame, 0, 0, canvas.width, canvas.height);
    if (frame && !fits) {
      const size = sizeOf(frame);
      // Not in the middle of a draw.
      queueMicrotask(() => this.#resize(size));
    }
    // three.js uploads any image, though it is typed to take only frames.
    this.setFrame(canvas as unknown as VideoFrame);
  }

  override clone(): this {
    const copy = new PlayerTexture(this.player);
    // A copy would share its source, and so see the other's change of frame as its own.
    const { source } = copy;
    return Object.assign(copy.copy(this), { source }) as this;
  }

  #resize(size: Size): void {
    Object.assign(this.#standIn.canvas, size);
    this.#shown = undefined;
    this.dispose();
  }
}
