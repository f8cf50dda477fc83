import { createRenderer, fitInside, Playback, timeOnCurve } from 'framewell';
import type { DrivenPlayer, Layer, Renderer, Rgb, Scene, Size } from 'framewell';
import { isOn, opacityOf, volumeOf } from '../project/levels.js';
import { assetOf, EMPTY, labelOf, lengthOf, SIZE } from '../project/project.js';
import type { Project, TitleItem, VideoItem } from '../project/project.js';
import { cardOf } from './cards.js';
import { compileLooks, type Looks } from './looks.js';
import type { Media } from './media.js';
import { playMusic } from './music.js';

/** Shows a project at any time. The preview and the export both go through it. */
export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly playback: Playback;
  readonly looks: Looks;
  readonly #renderer: Renderer;
  readonly #media: Media;
  /** By item id. */
  readonly #players = new Map<string, DrivenPlayer>();
  #project = EMPTY;

  static async create(media: Media, output: AudioNode): Promise<Stage> {
    const canvas = Object.assign(document.createElement('canvas'), SIZE);
    const renderer = await createRenderer(canvas);
    return new Stage(canvas, renderer, await compileLooks(renderer), media, output);
  }

  private constructor(
    canvas: HTMLCanvasElement,
    renderer: Renderer,
    looks: Looks,
    media: Media,
    output: AudioNode,
  ) {
    this.canvas = canvas;
    this.looks = looks;
    this.playback = new Playback({ library: media.library, output: () => output });
    this.#renderer = renderer;
    this.#media = media;
  }

  /** Gives each item that is not missing a player. */
  load(project: Project): void {
    this.#project = project;
    const items = project.items
      .filter((item) => item.kind === 'video')
      .filter((item) => !this.#media.isMissing(project, item));
    for (const [id, player] of this.#players) {
      if (items.some((item) => item.id === id && item.asset === player.asset.id)) continue;
      player.close();
      this.#players.delete(id);
    }
    for (const item of items) {
      const player =
        this.#players.get(item.id) ??
        this.playback.player(assetOf(project, item), { active: false });
      this.#players.set(item.id, Object.assign(player, { clip: item.clip }));
    }
    for (const asset of project.assets) this.playback.setAsset({ ...asset, loop: false });
  }

  /** Sets the players' times. An inactive item waits at its nearer end, so its frame is ready when it is needed. */
  pose(time: number): void {
    for (const item of this.#project.items) {
      const player = this.#players.get(item.id);
      if (!player || item.kind !== 'video') continue;
      player.active = isOn(item, time);
      player.time = timeOnCurve(item.curve, Math.min(Math.max(0, time - item.at), item.length));
      player.volume = volumeOf(this.#project, item, time);
    }
  }

  /** What a player is showing in place of its exact frame, if any is. */
  get standIn(): 'preview' | 'late' | undefined {
    const inexact = [...this.#players.values()].filter(
      ({ active, exact, error }) => active && !exact && !error,
    );
    if (inexact.length === 0) return undefined;
    return inexact.some(({ preview }) => preview) ? 'preview' : 'late';
  }

  draw(time: number): boolean {
    const layers = this.#project.items
      .filter((item) => item.kind !== 'music')
      .filter((item) => isOn(item, time))
      .sort((a, b) => a.track - b.track || a.at - b.at)
      .flatMap((item) => this.#layersOf(item, opacityOf(this.#project, item, time)));
    return this.#renderer.draw(layers, [0, 0, 0, 1]);
  }

  readonly drawAt = (size: Size | null): void => void Object.assign(this.canvas, size ?? SIZE);

  get scene(): Scene {
    return {
      canvas: this.canvas,
      playback: this.playback,
      duration: lengthOf(this.#project),
      drawAt: this.drawAt,
      update: ({ time }) => this.pose(time),
      draw: ({ time }) => this.draw(time),
      sound: ({ destination }) => void playMusic(this.#project, this.#media, destination, 0),
    };
  }

  #layersOf(item: VideoItem | TitleItem, alpha: number): Layer[] {
    if (item.kind === 'title')
      return [{ source: cardOf(item.text, item.size, this.canvas), alpha }];
    const player = this.#players.get(item.id);
    if (!player)
      return [
        {
          source: cardOf(`Missing: ${labelOf(this.#project, item)}`, 0.06, this.canvas, '#402026'),
          alpha,
        },
      ];
    const tint = [1, 3, 5].map(
      (at) => parseInt(item.tint.slice(at, at + 2), 16) / 255,
    ) as unknown as Rgb;
    const box = fitInside(player.asset, this.canvas);
    const picture = { source: player.frame, ...box, alpha, tint, shader: this.looks[item.look] };
    return item.track === 0 ? [...this.#barsAround(box, alpha), picture] : [picture];
  }

  /** Black bars around a picture that does not fill the canvas. Without them, a cross-fade leaves the last one there. */
  #barsAround({ x, y, width, height }: Size & { x: number; y: number }, alpha: number): Layer[] {
    const source = cardOf('', 1, { width: 1, height: 1 }, '#000');
    const bars =
      x > 0 ? [{ width: x }, { x: x + width }] : y > 0 ? [{ height: y }, { y: y + height }] : [];
    return bars.map((bar) => ({ source, alpha, ...bar }));
  }
}
