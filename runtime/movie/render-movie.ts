import { checkBrowser } from '../../codec/check-browser.js';
import { releaseTake } from '../../codec/write/store/take-claims.js';
import type { StoredTake } from '../../codec/write/store/take-folder.js';
import { refuse } from '../../core/option-checks.js';
import type { Size } from '../../core/size.js';
import { MovieSession, type SessionOptions } from './movie-session.js';
import { planMovie, type FrameOptions } from './plan.js';
import { trackProgress, type MovieProgress } from './progress.js';
import type { Scene } from './scene.js';
import { SceneStepper } from './scene-stepper.js';

export interface MovieOptions extends FrameOptions, SessionOptions {
  /** What to render. */
  scene: Scene;
  /** Called after each frame. The render waits for what it returns. */
  onProgress?(progress: MovieProgress): unknown;
}

export interface Movie extends Size {
  /** The written files, in the order of the outputs. They can be read until `discard`, or without `keep` for a day. */
  files: File[];
  /** The MP4 or Matroska file as a stored take. */
  video?: StoredTake;
  /** How many frames were written. */
  frames: number;
  /** The exact frame rate. */
  fps: number;
  /** In seconds. */
  duration: number;
  /** True if the signal stopped the render before its last frame. */
  cancelled: boolean;
  /** How many frames were drawn again after a lost device. */
  retries: number;
  /** How long the render took, in seconds. */
  elapsed: number;
  /** The mean time that a frame took, in milliseconds. */
  msPerFrame: number;
  /** Seconds of movie rendered per second. */
  speed: number;
  /** Removes the files from the browser's storage. */
  discard: () => Promise<void>;
}

/** Renders a scene one frame at a time, however long each takes. */
export async function renderMovie(options: MovieOptions): Promise<Movie> {
  checkBrowser('encode');
  const { scene } = options ?? {};
  if (typeof scene?.draw !== 'function' || !scene.canvas)
    refuse('scene', 'an object with a canvas and a draw function', scene);
  const plan = planMovie(scene, options);
  const session = new MovieSession(scene, plan, options);
  let retries = 0;
  const startedAt = performance.now();

  await session.attempt(async () => {
    if (scene.restore) {
      const state = await scene.snapshot?.();
      session.atEnd(() => scene.restore!(state));
    }
    await session.open({ rewind: true });
    const stepper = new SceneStepper(scene, session);
    await stepper.runUpToStart();
    const progress = trackProgress(plan.frames, plan.fps);
    await stepper.writeFrames(() => options.onProgress?.(progress(session.writer.frames)));
    retries = stepper.retries;
  });
  const written = await session.finish();
  if (session.failure) {
    // The caller does not get the partial video, so it is released for any recorder to offer.
    if (written.video) await releaseTake(written.video);
    throw session.failure;
  }

  const { width, height, fps } = plan;
  const { frames } = session.writer;
  const [duration, elapsed] = [frames / fps, (performance.now() - startedAt) / 1000];
  const msPerFrame = (elapsed * 1000) / Math.max(1, frames);
  const timing = { elapsed, msPerFrame, speed: duration / elapsed };
  const cancelled = frames < plan.frames;
  return { ...written, ...timing, width, height, fps, frames, duration, cancelled, retries };
}
