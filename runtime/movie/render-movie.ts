import { checkBrowser } from '../../codec/check-browser.js';
import { backgroundSleep } from '../../codec/workers/worker-handle.js';
import type { Codecs } from '../../codec/write/plan.js';
import { releaseTake } from '../../codec/write/store/take-claims.js';
import type { StoredTake } from '../../codec/write/store/take-folder.js';
import { FramewellError, messageOf } from '../../core/errors.js';
import { refuse, within } from '../../core/option-checks.js';
import type { Size } from '../../core/size.js';
import { claim } from '../capture/claim.js';
import { removeExpired } from '../capture/stored-takes.js';
import type { Playback } from '../playback/playback.js';
import { checkAudioLength, MovieAudio } from './movie-audio.js';
import { Outputs, type OutputOptions } from './outputs.js';
import { planMovie, type FrameOptions, type MoviePlan } from './plan.js';
import { trackProgress, type MovieProgress } from './progress.js';
import type { Scene } from './scene.js';
import { SceneStepper, type MovieSet } from './scene-stepper.js';

export interface MovieOptions extends FrameOptions, OutputOptions {
  scene: Scene;
  /** Its players follow the movie's clock, and are heard in it. */
  playback?: Playback;
  /** False for no sound, even if the scene or its players have some. */
  audio?: boolean;
  /** How long a player's picture may take, in seconds. 30 by default. */
  timeout?: number;
  /** Stops after the current sub-frame. The result is then a shorter movie. */
  signal?: AbortSignal;
  onProgress?(progress: MovieProgress): unknown;
}

export interface Movie extends Size {
  /** In the order of the outputs. They are readable until `discard`, or for a day. */
  files: File[];
  /** The MP4 or Matroska file as a stored take. */
  video?: StoredTake;
  frames: number;
  fps: number;
  duration: number;
  cancelled: boolean;
  /** Frames that were drawn again after a lost device. */
  retries: number;
  /** How long it took, in seconds. */
  elapsed: number;
  msPerFrame: number;
  /** Seconds of movie made in a second. */
  speed: number;
  discard: () => Promise<void>;
}

/** How a take that is not in real time differs from a movie. */
export interface Manner {
  /** The scene is a running game, which is neither started over nor put back. */
  live: boolean;
  /** Its draw waits for the host, so it must not keep other renders waiting. */
  hostPaced?: boolean;
  ready?(codecs: Codecs): void;
  /** Given a failure, in place of throwing it, if there is a file. */
  endedEarly?(error: FramewellError): void;
}

const TURN_LOCK = 'framewell-movie';
/** The longest that frames which are not drawn keep the page from its other work. */
const BREATH_MS = 12;

/** Renders a scene one frame at a time, however long each takes. See docs/movies.md. */
export function renderMovie(options: MovieOptions): Promise<Movie> {
  return produce(options, { live: false });
}

export async function produce(options: MovieOptions, manner: Manner): Promise<Movie> {
  checkBrowser('encode');
  const { scene } = options ?? {};
  if (typeof scene?.draw !== 'function' || !scene.canvas)
    refuse('scene', 'an object with a canvas and a draw function', scene);
  const {
    playback = scene.playback,
    audio = true,
    timeout = 30,
    signal = new AbortController().signal,
  } = options;
  const plan = planMovie(scene, options);
  const outputs = new Outputs(plan, options);
  const hasSound = audio && (scene.sound !== undefined || playback !== undefined);
  if (hasSound) checkAudioLength(plan);
  const patience = within('timeout', timeout, 0, 86_400);

  const startedAt = performance.now();
  const done = { frames: 0, retries: 0 };
  const claimed = claim(scene.canvas);
  const undo: (() => unknown)[] = [() => claimed.abort()];
  let failure: FramewellError | undefined;
  const attempt = async (work: () => unknown): Promise<void> => {
    try {
      await work();
    } catch (cause) {
      const message = `The scene failed on frame ${plan.firstFrame + done.frames}: ${messageOf(cause)}`;
      failure ??=
        cause instanceof FramewellError
          ? cause
          : new FramewellError('scene-failed', message, { cause });
    }
  };

  await attempt(async () => {
    await removeExpired();
    await outputs.open({ sound: hasSound, data: scene.data === true });
    const { film, alpha } = outputs;
    undo.push(() => film.finish());
    if (!manner.live && scene.restore) {
      const state = await scene.snapshot?.();
      undo.push(() => scene.restore!(state));
    }
    undo.push(() => scene.drawAt?.(null));
    await scene.drawAt?.({ width: plan.width, height: plan.height });
    const filming = playback?.film(!manner.live);
    undo.push(() => filming?.end());
    const sound = hasSound
      ? new MovieAudio(plan, filming, (stereo) => outputs.addSound(stereo))
      : undefined;
    if (sound) {
      undo.push(
        () => sound.close(),
        () => done.frames > 0 && sound.finish((plan.firstFrame + done.frames) / plan.fps),
      );
      sound.routing = (await scene.sound?.(sound.context)) ?? undefined;
    }

    const sleep = (ms: number): Promise<void> => backgroundSleep(ms);
    // Waiting for the lock also lets the page do its other work, hidden or not.
    const inTurn: MovieSet['inTurn'] = (work) =>
      manner.hostPaced ? work() : whenItIsOurTurn(work, signal);
    const shoot = new SceneStepper({
      scene,
      plan,
      film,
      alpha,
      filming,
      sound,
      patience,
      signal,
      sleep,
      inTurn,
    });
    manner.ready?.(outputs.codecs!);
    await rollUpToStart(shoot, plan, signal, sleep);
    const progress = trackProgress(plan.frames, plan.fps);
    while (done.frames < plan.frames && !signal.aborted && !outputs.failure) {
      if (!(await shoot.take(plan.firstFrame + done.frames, done.frames))) break;
      Object.assign(done, { frames: done.frames + 1, retries: shoot.retries });
      await options.onProgress?.(progress());
    }
    if (done.frames === plan.frames) await shoot.end(plan.firstFrame + plan.frames);
  });
  for (const step of undo.reverse()) await attempt(step);

  const written = await outputs.close(done.frames, failure !== undefined);
  failure = outputs.failure ?? failure;
  if (failure && !(written.video && manner.endedEarly)) {
    // The caller gets no video, so any recorder may offer it.
    if (written.video) await releaseTake(written.video);
    throw failure;
  }
  if (failure) manner.endedEarly?.(failure);

  const { width, height, fps } = plan;
  const [duration, elapsed] = [done.frames / fps, (performance.now() - startedAt) / 1000];
  const pace = {
    elapsed,
    msPerFrame: (elapsed * 1000) / Math.max(1, done.frames),
    speed: duration / elapsed,
  };
  return {
    ...written,
    ...done,
    ...pace,
    width,
    height,
    fps,
    duration,
    cancelled: done.frames < plan.frames,
  };
}

function whenItIsOurTurn<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return navigator.locks
    .request(TURN_LOCK, { signal }, work)
    .catch((error: Error) =>
      signal.aborted && error === signal.reason ? undefined : Promise.reject(error),
    );
}

/** Plays the scene from time 0, and draws the warm-up frames. Those before frame 0 repeat it. */
async function rollUpToStart(
  shoot: SceneStepper,
  { firstFrame, warmUp }: MoviePlan,
  signal: AbortSignal,
  sleep: MovieSet['sleep'],
): Promise<void> {
  let breathedAt = performance.now();
  for (
    let frame = Math.min(0, firstFrame - warmUp);
    frame < firstFrame && !signal.aborted;
    frame++
  ) {
    if (frame >= firstFrame - warmUp) await shoot.take(frame);
    else await shoot.pass(frame);
    if (performance.now() < breathedAt + BREATH_MS) continue;
    await sleep(0);
    breathedAt = performance.now();
  }
}
