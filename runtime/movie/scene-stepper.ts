import { FramewellError } from '../../core/errors.js';
import {
  isLost,
  type DrawnSample,
  type AccumulatorClient,
} from '../../codec/write/accumulator-client.js';
import type { OfflinePlayback } from './offline-playback.js';
import { sampleOf, graphicsOf } from './sample.js';
import type { MovieAudio } from './movie-audio.js';
import type { MoviePlan } from './plan.js';
import type { Jitter, Moment, Scene } from './scene.js';
import { jittersFor, shutterIntervalOf, timeIn, type ShutterInterval } from './shutter.js';
import { Simulation } from './simulation.js';

/** How long a scene has to replace a lost device, and how often it is looked at meanwhile. */
const RECOVERY = { ms: 10_000, step: 250 };

export interface MovieSet {
  scene: Scene;
  plan: MoviePlan;
  film: AccumulatorClient;
  alpha: boolean;
  filming?: OfflinePlayback;
  sound?: MovieAudio;
  /** How long a player's picture may take, in seconds. */
  patience: number;
  signal: AbortSignal;
  /** A pause that a hidden page does not stretch. */
  sleep(ms: number): Promise<void>;
  /** Runs a sub-frame when its turn has come. Undefined if it is cancelled before. */
  inTurn<T>(work: () => Promise<T>): Promise<T | undefined>;
}

/** Takes a scene through its frames, in their order. */
export class SceneStepper {
  retries = 0;
  readonly #set: MovieSet;
  readonly #simulation: Simulation;
  readonly #cuts: number[];
  readonly #jitters: Jitter[];
  #first = true;
  /** Whether a cut has come since the last draw. */
  #cut = true;
  #shot = 0;
  #repeating = false;
  /** Whether `draw` leaves its picture on the canvas. */
  #onCanvas = false;

  constructor(set: MovieSet) {
    this.#set = set;
    this.#cuts = (set.scene.cuts ?? []).toSorted((a, b) => a - b);
    this.#simulation = new Simulation(set.scene, this.#cuts, set.sound);
    this.#jitters = jittersFor(set.plan.samples);
  }

  /** Plays a frame through without drawing it. */
  async pass(frame: number): Promise<void> {
    const { filming, sound, patience, signal } = this.#set;
    const { time } = this.#begin(frame);
    await this.#simulation.advanceTo(time);
    await this.#update(frame, time, time);
    await filming?.ready(false, patience, signal);
    await sound?.hearPlayers(time);
  }

  /** Draws a frame, and writes it if it has an `index` in the file. False if it was cancelled. */
  async take(frame: number, index?: number): Promise<boolean> {
    const { plan, film, signal } = this.#set;
    const opening = this.#begin(frame);
    await this.#simulation.advanceTo(timeIn(opening, 0, plan.samples));
    const goBack = await this.#simulation.mark(plan.shutter > 0);
    for (const retry of [false, true]) {
      this.#repeating = retry;
      if (await this.#expose(frame, opening, index)) return true;
      film.clear();
      if (signal.aborted) return false;
      if (retry || !(await goBack())) break;
      this.retries++;
      this.#cut = true;
      await this.#awaitRecovery();
    }
    const reason = this.#repeating
      ? 'a second time'
      : 'and the scene has no snapshot and restore to draw it again with';
    throw new FramewellError(
      'renderer-failed',
      `The graphics device was lost on frame ${frame}, ${reason}.`,
    );
  }

  /** Plays the last frame out, for the sounds that start during it. */
  async end(frame: number): Promise<void> {
    const { plan, sound } = this.#set;
    if (sound) await this.#simulation.advanceTo(frame / plan.fps);
  }

  #begin(frame: number): ShutterInterval {
    const opening = shutterIntervalOf(frame, this.#set.plan, this.#cuts);
    this.#set.filming?.moveTo(opening.time);
    this.#cut ||= opening.shot !== this.#shot;
    this.#shot = opening.shot;
    this.#repeating = false;
    return opening;
  }

  /** False if it was cancelled or a device was lost. */
  async #expose(
    frame: number,
    opening: ShutterInterval,
    index: number | undefined,
  ): Promise<boolean> {
    const { scene, plan, film, filming, sound, patience, signal } = this.#set;
    const { samples, shutter } = plan;
    // Players get the frame's own time, so that blur never ghosts a video.
    if (!shutter || (filming && scene.update)) {
      if (await this.#update(frame, opening.time, opening.time))
        opening = { ...opening, from: opening.time };
      filming?.pin();
    }

    let last: DrawnSample | undefined;
    for (let sample = 0; sample < samples; sample++) {
      const time = timeIn(opening, sample, samples);
      await this.#simulation.advanceTo(time);
      if (shutter && (await this.#update(frame, opening.time, time)) && sample > 0) {
        // Only the side of the cut that the frame's own time is on counts.
        if (timeIn(opening, sample - 1, samples) >= opening.time) break;
        film.clear();
      }
      await filming?.ready(true, patience, signal);
      if (signal.aborted) return false;
      const exposure = await this.#set.inTurn(() =>
        this.#draw(this.#momentOf(frame, opening.time, time), sample),
      );
      if (!exposure) return false;
      if (sample === 0) {
        filming?.pin();
        await sound?.hearPlayers(opening.time);
      }
      if (sample < samples - 1) await film.addSample(exposure);
      else last = exposure;
    }

    const whole = !(await this.#graphicsLost());
    if (whole && index !== undefined) return film.writeFrame(index, last);
    if (last && 'close' in last) last.close();
    film.clear();
    return whole;
  }

  /** Returns whether the scene reports a cut. */
  async #update(frame: number, frameTime: number, time: number): Promise<boolean> {
    const report = await this.#set.scene.update?.(this.#momentOf(frame, frameTime, time));
    const cut = report === true || (typeof report === 'object' && report?.cut === true);
    this.#cut ||= cut;
    return cut;
  }

  async #draw(moment: Moment, sample: number): Promise<DrawnSample | undefined> {
    const { scene, plan, alpha } = this.#set;
    const news = { first: this.#first, cut: this.#cut };
    this.#first = this.#cut = false;
    try {
      const drawn = await scene.draw({
        ...moment,
        ...news,
        sample,
        samples: plan.samples,
        jitter: this.#jitters[sample],
      });
      const exposure = await sampleOf(drawn, scene, plan, alpha);
      this.#onCanvas ||= !!exposure && 'close' in exposure && !(drawn instanceof VideoFrame);
      return exposure;
    } catch (error) {
      if (await this.#graphicsLost()) return undefined;
      throw error;
    }
  }

  /** Also shows the scene's mixer that time. */
  #momentOf(frame: number, frameTime: number, time: number): Moment {
    const { plan, sound } = this.#set;
    const { width, height, fps, settings } = plan;
    if (sound) Object.assign(sound.clock, { time, repeats: this.#repeating });
    return {
      time,
      frame,
      frameTime,
      fps,
      width,
      height,
      settings,
      between: this.#simulation.betweenAt(time),
    };
  }

  async #graphicsLost(): Promise<boolean> {
    const { scene } = this.#set;
    const graphics = this.#onCanvas || scene.device ? graphicsOf(scene) : undefined;
    return graphics?.device ? isLost(graphics.device) : graphics?.lost === true;
  }

  async #awaitRecovery(): Promise<void> {
    for (
      let waited = 0;
      waited < RECOVERY.ms && !this.#set.signal.aborted;
      waited += RECOVERY.step
    ) {
      await this.#set.sleep(RECOVERY.step);
      if (!(await this.#graphicsLost())) return;
    }
  }
}
