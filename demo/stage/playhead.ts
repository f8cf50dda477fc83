import { FPS, lengthOf, toFrames, type Project } from '../project/project.js';
import type { Media } from './media.js';
import { playMusic } from './music.js';

/** The playhead, and the music that follows it. Each video's audio comes from its own player. */
export class Playhead {
  time = 0;
  playing = false;
  readonly #media: Media;
  readonly #output: AudioNode;
  /** Set while time is running: when it last advanced, and the project whose music is playing. */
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

  /** Moves the playhead, and stops playback. */
  seek(time: number): void {
    this.#hold();
    this.playing = false;
    this.time = Math.max(0, toFrames(time));
  }

  /** Call it once for each draw. Time stands still while `held`, which means that a player is waiting for a frame. */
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
