import { backgroundSleep } from '../../codec/workers/worker-handle.js';
import { closeSample, isLost, type DrawnSample } from '../../codec/write/accumulator-client.js';
import { FramewellError } from '../../core/errors.js';
import type { MovieSession } from './movie-session.js';
import { graphicsOf, sampleOf } from './sample.js';
import type { Jitter, Moment, Scene } from './scene.js';
import { jittersFor, shutterIntervalOf, timeIn, type ShutterInterval } from './shutter.js';
import { Simulation } from './simulation.js';

/** How long a scene has to replace a lost device, and how often that is checked meanwhile. */
const RECOVERY = { ms: 10_000, step: 250 };
/** Renders in several tabs take turns by this lock. Waiting for it also lets the page do its other work. */
const DRAW_LOCK = 'framewell-movie';
/** The longest that frames which are not drawn may block the page. */
const LONGEST_BLOCK_MS = 12;

/** Takes a scene through its frames and their sub-frames, and adds them to a session's movie. */
export class SceneStepper {
  /** How many frames were drawn again after a lost device. */
  retries = 0;
  readonly #scene: Scene;
  readonly #session: MovieSession;
  readonly #simulation: Simulation;
  readonly #jitters: Jitter[];
  #first = true;
  /** Whether a cut has come since the last draw. */
  #cut = true;
  #shot = 0;
  #repeating = false;
  /** Whether `draw` leaves its image on the canvas. */
  #onCanvas = false;

  /** The session must be open. */
  constructor(scene: Scene, session: MovieSession) {
    this.#scene = scene;
    this.#session = session;
    this.#simulation = new Simulation(scene, session.audio);
    this.#jitters = jittersFor(session.plan.samples);
  }

  /** Steps the scene from time 0 to the movie's start, and draws the warm-up frames. Negative frames show time 0. */
  async runUpToStart(): Promise<void> {
    const { plan, signal } = this.#session;
    const firstDrawn = plan.firstFrame - plan.warmUp;
    let yieldedAt = performance.now();
    for (let frame = Math.min(0, firstDrawn); frame < plan.firstFrame && !signal.aborted; frame++) {
      await (frame < firstDrawn ? this.#skipFrame(frame) : this.#drawFrame(frame));
      if (performance.now() < yieldedAt + LONGEST_BLOCK_MS) continue;
      await backgroundSleep(0);
      yieldedAt = performance.now();
    }
  }

  /** Writes frames for as long as the session wants them, and waits for `afterFrame` after each. */
  async writeFrames(afterFrame: () => unknown): Promise<void> {
    const session = this.#session;
    while (session.wantsFrame && (await this.#drawFrame(session.nextFrame))) await afterFrame();
    // Steps to the end of the last frame, since the scene may start audio sources during it.
    if (session.audio && session.writer.frames === session.plan.frames)
      await this.#simulation.advanceTo(session.nextFrame / session.plan.fps);
  }

  async #skipFrame(frame: number): Promise<void> {
    const { time } = await this.#begin(frame);
    await this.#simulation.advanceTo(time);
    await this.#update(frame, time, time);
    await this.#session.playback?.opened();
    await this.#session.audio?.schedulePlayers(time);
  }

  /** Draws a frame, twice if a device is lost, and writes it unless it is a warm-up frame. False if it was cancelled. */
  async #drawFrame(frame: number): Promise<boolean> {
    const { plan, writer, signal } = this.#session;
    const interval = await this.#begin(frame);
    await this.#simulation.advanceTo(timeIn(interval, 0, plan.samples));
    const goBack = await this.#simulation.checkpoint(plan.shutter > 0);
    for (const retry of [false, true]) {
      this.#repeating = retry;
      if (await this.#drawSamples(frame, interval)) return true;
      writer.clearSamples();
      if (signal.aborted) return false;
      if (retry || !(await goBack())) break;
      this.retries++;
      this.#cut = true;
      await this.#awaitRecovery();
    }
    const reason = this.#repeating
      ? 'a second time'
      : 'and the scene has no snapshot and restore to draw it again with';
    const message = `The graphics device was lost on frame ${frame}, ${reason}.`;
    throw new FramewellError('renderer-failed', message);
  }

  async #begin(frame: number): Promise<ShutterInterval> {
    const interval = shutterIntervalOf(frame, this.#session.plan, this.#simulation.cuts);
    await this.#session.playback?.moveTo(interval.time);
    this.#cut ||= interval.shot !== this.#shot;
    this.#shot = interval.shot;
    this.#repeating = false;
    return interval;
  }

  /** False if it was cancelled or a device was lost. */
  async #drawSamples(frame: number, interval: ShutterInterval): Promise<boolean> {
    const { plan, writer, playback, audio, signal } = this.#session;
    const { samples, shutter } = plan;
    // Players get the frame's own time, so that motion blur never mixes two frames of a video.
    if (!shutter || (playback && this.#scene.update)) {
      if (await this.#update(frame, interval.time, interval.time))
        interval = { ...interval, from: interval.time };
      playback?.pin();
    }

    let last: DrawnSample[] | undefined;
    for (let sample = 0; sample < samples; sample++) {
      const time = timeIn(interval, sample, samples);
      await this.#simulation.advanceTo(time);
      if (shutter && (await this.#update(frame, interval.time, time)) && sample > 0) {
        // Only the side of the cut that the frame's own time is on counts.
        if (timeIn(interval, sample - 1, samples) >= interval.time) break;
        writer.clearSamples();
      }
      await playback?.ready();
      const draw = (): Promise<DrawnSample[] | undefined> =>
        this.#draw(this.#momentOf(frame, interval.time, time), sample);
      const drawn = await navigator.locks
        .request(DRAW_LOCK, { signal }, draw)
        .catch((error: Error) => {
          if (!signal.aborted || error !== signal.reason) throw error;
        });
      if (!drawn) return false;
      if (sample === 0) {
        playback?.pin();
        await audio?.schedulePlayers(interval.time);
      }
      if (sample < samples - 1) await writer.addSample(drawn);
      else last = drawn;
    }

    const isWhole = !(await this.#graphicsLost());
    if (isWhole && frame >= plan.firstFrame) return writer.addFrame(last);
    last?.forEach(closeSample);
    writer.clearSamples();
    return isWhole;
  }

  /** Returns whether the scene reports a cut. */
  async #update(frame: number, frameTime: number, time: number): Promise<boolean> {
    const report = await this.#scene.update?.(this.#momentOf(frame, frameTime, time));
    const cut = report === true || (typeof report === 'object' && report?.cut === true);
    this.#cut ||= cut;
    return cut;
  }

  async #draw(moment: Moment, sample: number): Promise<DrawnSample[] | undefined> {
    const [scene, { plan, writer }] = [this.#scene, this.#session];
    const flags = { first: this.#first, cut: this.#cut };
    const sampling = { sample, samples: plan.samples, jitter: this.#jitters[sample] };
    this.#first = this.#cut = false;
    try {
      const drawn = await scene.draw({ ...moment, ...flags, ...sampling });
      const images = await Promise.all(
        writer.sampleKinds.map((alpha) => sampleOf(drawn, scene, plan, alpha)),
      );
      this.#onCanvas ||= !!images[0] && 'close' in images[0] && !(drawn instanceof VideoFrame);
      return images.every((image) => image !== undefined)
        ? images
        : void images.forEach(closeSample);
    } catch (error) {
      if (await this.#graphicsLost()) return undefined;
      throw error;
    }
  }

  /** Builds the `Moment` for a time, and sets the `currentTime` of the scene's audio context to that time. */
  #momentOf(frame: number, frameTime: number, time: number): Moment {
    const { plan, audio } = this.#session;
    const { width, height, fps, settings } = plan;
    if (audio) Object.assign(audio.clock, { time, repeats: this.#repeating });
    const between = this.#simulation.betweenAt(time);
    return { time, frame, frameTime, fps, width, height, settings, between };
  }

  async #graphicsLost(): Promise<boolean> {
    const scene = this.#scene;
    const graphics = this.#onCanvas || scene.device ? graphicsOf(scene) : undefined;
    return graphics?.device ? isLost(graphics.device) : graphics?.lost === true;
  }

  async #awaitRecovery(): Promise<void> {
    const { signal } = this.#session;
    for (let waited = 0; waited < RECOVERY.ms && !signal.aborted; waited += RECOVERY.step) {
      await backgroundSleep(RECOVERY.step);
      if (!(await this.#graphicsLost())) return;
    }
  }
}
