import { within } from '../../core/option-checks.js';
import type { MovieAudio } from './movie-audio.js';
import type { Scene } from './scene.js';

/** A time that is at most this fraction of a tick past a tick counts as on it, to allow for rounding. */
const TICK_TOLERANCE = 1e-6;

/** Steps a scene at its own fixed tick, whatever the movie's frame rate. */
export class Simulation {
  /** The scene's cuts, in ascending order. */
  readonly cuts: readonly number[];
  readonly #scene: Scene;
  readonly #audio?: MovieAudio;
  readonly #dt: number;
  #ticks = 0;
  /** The highest tick reached so far. It exceeds `#ticks` after a snapshot has been restored. */
  #furthest = 0;

  constructor(scene: Scene, audio: MovieAudio | undefined) {
    this.cuts = (scene.cuts ?? []).toSorted((a, b) => a - b);
    this.#scene = scene;
    this.#audio = audio;
    this.#dt = within('tick', scene.tick ?? 1 / 60, 1e-5, 3600);
  }

  /** Steps to the first tick at or after `time`, unless that is in the next shot. */
  async advanceTo(time: number): Promise<void> {
    const [scene, audio, dt] = [this.#scene, this.#audio, this.#dt];
    const cut = this.cuts.find((at) => at > time) ?? Infinity;
    while (scene.step && this.#ticks < Math.min(time / dt, cut / dt - 1) - TICK_TOLERANCE) {
      const tick = ++this.#ticks;
      await audio?.renderTo(Math.min(tick * dt, time));
      if (audio) Object.assign(audio.clock, { time: tick * dt, repeats: tick <= this.#furthest });
      await scene.step({ dt, time: tick * dt, tick });
      this.#furthest = Math.max(this.#furthest, tick);
    }
    await audio?.renderTo(time);
  }

  /** Where `time` lies between the previous tick (0) and the latest tick (1). */
  betweenAt(time: number): number {
    return this.#scene.step ? Math.min(1, 1 - (this.#ticks - time / this.#dt)) : 1;
  }

  /** Returns a function that restores the current tick and says whether it could. A snapshot is taken only with `save`. */
  async checkpoint(save: boolean): Promise<() => Promise<boolean>> {
    const [scene, ticks] = [this.#scene, this.#ticks];
    const saves = save && !!scene.step && !!scene.restore && !!scene.snapshot;
    const saved = saves && { state: await scene.snapshot!() };
    return async () => {
      if (this.#ticks === ticks) return true;
      if (!saved) return false;
      await scene.restore!(saved.state);
      this.#ticks = ticks;
      return true;
    };
  }
}
