import { createRenderer, fitInside, Playback, timeOnCurve } from 'framewell';
import type { ClipId, DrivenPlayer, FreePlayer, Locator, VideoAsset } from 'framewell';
import type { CurveEditor } from './curve-editor.js';

/** A scene with two sprites on one clip: one runs freely, the other follows a time curve. */
export class Sprites {
  readonly playback: Playback;
  #players?: [FreePlayer, DrivenPlayer];

  constructor(canvas: HTMLCanvasElement, editor: CurveEditor, library: Locator) {
    // In preview only the driven sprite is heard.
    this.playback = new Playback({ library, mode: 'preview' });
    void createRenderer(canvas).then((renderer) => {
      const draw = (now: number): void => {
        requestAnimationFrame(draw);
        this.playback.update();
        if (!this.#players) return;
        const [, driven] = this.#players;
        const at = (now / 1000) % editor.span;
        driven.time = timeOnCurve(editor.curve, at);
        editor.show(at, driven.duration);
        if (this.#players.some((player) => player.waiting)) return;

        const half = { width: canvas.width / 2 - 40, height: canvas.height - 40 };
        renderer.draw(
          this.#players.map(({ frame, asset }, side) => {
            const box = fitInside(asset, half);
            return {
              source: frame,
              ...box,
              x: box.x + 20 + (side * canvas.width) / 2,
              y: box.y + 20,
            };
          }),
        );
      };
      requestAnimationFrame(draw);
    });
  }

  #volume = 0;

  set heard(heard: boolean) {
    this.#volume = heard ? 1 : 0;
    for (const player of this.#players ?? []) player.volume = this.#volume;
  }

  wear(asset: VideoAsset, clip: ClipId | null): void {
    if (this.#players?.[0].asset.id !== asset.id) {
      for (const player of this.#players ?? []) player.close();
      const volume = this.#volume;
      this.#players = [
        this.playback.player(asset, { clock: 'free', volume }),
        this.playback.player(asset, { volume }),
      ];
    }
    this.playback.setAsset(asset);
    for (const player of this.#players) player.clip = clip;
  }
}
