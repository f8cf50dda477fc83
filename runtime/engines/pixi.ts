import { ImageSource, Texture, type Renderer } from 'pixi.js';
import { isSdrBt709 } from '../../codec/colour.js';
import type { Player } from '../playback/player.js';
import { paintOnto } from '../render/layers.js';

/** A PixiJS texture that always shows a player's current frame. It is transparent while the player has no frame. */
export class PlayerTexture extends Texture<ImageSource> {
  /** The player whose frames the texture shows. Destroying the texture does not close the player. */
  readonly player: Player;

  /** The texture updates itself before each render of `renderer`, until it is destroyed. */
  constructor(player: Player, renderer: Renderer) {
    // The blank image has the video's size, so that sprites do not change size when a frame arrives.
    const blank = new OffscreenCanvas(player.asset.width, player.asset.height);
    blank.getContext('2d');
    super({ source: new ImageSource({ resource: blank }), dynamic: true });
    this.player = player;

    const { source } = this;
    let shown: VideoFrame | null = null;
    let scratch: OffscreenCanvasRenderingContext2D | undefined;
    // PixiJS uploads into a texture of the display size. A frame that is stored at another size,
    // such as a preview, would fill only a part of it.
    function uploadable(frame: VideoFrame): VideoFrame | OffscreenCanvas {
      const { width, height } = frame.visibleRect!;
      const isWhole = frame.displayWidth * frame.displayHeight === width * height;
      if (isWhole && isSdrBt709(frame.colorSpace)) return frame;
      scratch ??= new OffscreenCanvas(1, 1).getContext('2d')!;
      paintOnto(scratch, frame);
      return scratch.canvas;
    }
    const follower = {
      prerender(): void {
        const { frame } = player;
        if (frame === shown) return;
        shown = frame;
        source.resource = frame ? uploadable(frame) : blank;
        source.update();
      },
    };
    const { prerender } = renderer.runners;
    prerender.add(follower);
    this.once('destroy', () => {
      if (prerender.items) prerender.remove(follower);
      if (!source.destroyed) source.destroy();
    });
  }
}
