import { FPS, lengthOf, toFrames, type Project } from '../project/project.js';
import type { Media } from './media.js';
import { playMusic } from './music.js';

/** The playhead, and the music that goes with it. Players bring their own sound. */
export class Playhead {
  time = 0;
  playing = false;
  readonly #media: Media;
  readonly #output: AudioNode;
  /** While time is running: when it last moved, and what the music was started for. */
  #run?: { movedAt: number; project: Project; stopMusic: () => void };

  constructor(media: Media, output: AudioNode) {
    this.#media = media;
    this.#output = output;
  }

  toggle(project: Project): void {
    if (this.playing) return this.seek(this.time);
    if (this.time >= lengthOf(project) - 1.5 / FPS) this.time = 0;
    this.playing = true;
    void (this.#output.context as AudioContext).resume();
  }

  /** Also stops. */
  seek(time: number): void {
    this.#hold();
    this.playing = false;
    this.time = Math.max(0, toFrames(time));
  }

  /** Call it once for each draw. Time stands while it is `held` for a picture. */
  advance(project: Project, held: boolean): void {
    const now = performance.now() / 1000;
    if (held || this.#run?.project !== project) this.#hold();
    if (!this.playing || held) return;
    this.#run ??= {
      movedAt: now,
      project,
      stopMusic: playMusic(project, this.#media, this.#output, this.time),
    };
    this.time += now - this.#run.movedAt;
    this.#run.movedAt = now;
    if (this.time >= lengthOf(project)) this.seek(lengthOf(project) - 1 / FPS);
  }

  #hold(): void {
    this.#run?.stopMusic();
    this.#run = undefined;
  }
}
