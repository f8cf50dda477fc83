import { ImageSource, Texture, type Renderer } from 'pixi.js';
import type { Player } from '../playback/player.js';

/** A PixiJS texture that follows a player. It is transparent while the player has no picture. */
export class PlayerTexture extends Texture<ImageSource> {
  readonly player: Player;

  constructor(player: Player, renderer: Renderer) {
    // Of the video's size, so that sprites keep theirs.
    const blank = new OffscreenCanvas(player.asset.width, player.asset.height);
    blank.getContext('2d');
    super({ source: new ImageSource({ resource: blank }), dynamic: true });
    this.player = player;

    const { source } = this;
    const follower = {
      prerender(): void {
        const picture = player.frame ?? blank;
        if (picture === source.resource) return;
        source.resource = picture;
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
