import { createRenderer, Playback, type FreeSequence, type Renderer, type Size } from 'framewell';
import { EMPTY, FPS, SIZE, toFrames, type Project } from '../project/project.js';
import { compileLooks, type Looks } from './looks.js';
import type { Media } from './media.js';
import { drawCard, sequenceOf } from './sequence.js';

/** The preview: it plays the project as a sequence, and draws it. */
export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly playback: Playback;
  readonly player: FreeSequence;
  readonly looks: Looks;
  readonly #renderer: Renderer;
  readonly #media: Media;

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
    this.playback = new Playback({ library: media, output: () => output });
    this.player = this.playback.sequence(sequenceOf(EMPTY, media, looks), {
      clock: 'free',
      draw: drawCard,
    });
    this.player.pause();
    this.#renderer = renderer;
    this.#media = media;
  }

  get playing(): boolean {
    return !this.player.paused && !this.player.ended;
  }

  /** What is shown in place of the exact frame, if anything is. */
  get standIn(): 'preview' | 'late' | undefined {
    const { exact, error, preview } = this.player;
    return exact || error ? undefined : preview ? 'preview' : 'late';
  }

  load(project: Project): void {
    this.player.sequence = sequenceOf(project, this.#media, this.looks);
  }

  /** Moves the playhead, and stops playback. */
  seek(time: number): void {
    this.player.pause();
    this.player.seek(toFrames(time));
  }

  toggle(): void {
    const { player } = this;
    if (this.playing) return this.seek(player.time);
    if (player.time >= player.duration - 1.5 / FPS) player.seek(0);
    player.play();
  }

  /** One step of the draw loop. Returns whether it drew. */
  draw(): boolean {
    this.playback.update();
    return (
      !this.player.waiting && this.#renderer.draw(this.player.layersIn(this.canvas), [0, 0, 0, 1])
    );
  }

  readonly drawAt = (size: Size | null): void => void Object.assign(this.canvas, size ?? SIZE);
}
