import { within } from '../../core/option-checks.js';
import type { MovieAudio } from './movie-audio.js';
import type { Scene } from './scene.js';

/** A time that passes a tick by no more than rounding does, in ticks, is on it. */
const SLACK = 1e-6;

/** Steps a scene at its own fixed tick, whatever the movie's rate. */
export class Simulation {
  readonly #scene: Scene;
  readonly #sound?: MovieAudio;
  readonly #cuts: readonly number[];
  readonly #dt: number;
  #ticks = 0;
  /** The most ticks there have been, which is more after going back. */
  #furthest = 0;

  constructor(scene: Scene, cuts: readonly number[], sound: MovieAudio | undefined) {
    this.#cuts = cuts;
    this.#scene = scene;
    this.#sound = sound;
    this.#dt = within('tick', scene.tick ?? 1 / 60, 1e-5, 3600);
  }

  /** Steps to the first tick at or after `time`, unless that is in the next shot. */
  async advanceTo(time: number): Promise<void> {
    const [scene, sound, dt] = [this.#scene, this.#sound, this.#dt];
    const cut = this.#cuts.find((at) => at > time) ?? Infinity;
    while (scene.step && this.#ticks < Math.min(time / dt, cut / dt - 1) - SLACK) {
      const tick = ++this.#ticks;
      await sound?.renderTo(Math.min(tick * dt, time));
      if (sound) Object.assign(sound.clock, { time: tick * dt, repeats: tick <= this.#furthest });
      await scene.step({ dt, time: tick * dt, tick });
      this.#furthest = Math.max(this.#furthest, tick);
    }
    await sound?.renderTo(time);
  }

  /** How far `time` is from the tick before the last to the last. */
  betweenAt(time: number): number {
    return this.#scene.step ? Math.min(1, 1 - (this.#ticks - time / this.#dt)) : 1;
  }

  /** Gives a function that comes back to the present tick, and says whether it could. `save` lets it. */
  async mark(save: boolean): Promise<() => Promise<boolean>> {
    const [scene, ticks] = [this.#scene, this.#ticks];
    const saved = save &&
      scene.step &&
      scene.restore &&
      scene.snapshot && { state: await scene.snapshot() };
    return async () => {
      if (this.#ticks === ticks) return true;
      if (!saved) return false;
      await scene.restore!(saved.state);
      this.#ticks = ticks;
      return true;
    };
  }
}
