// The part of `framewell render` that runs in the browser.

import { exportSequence, FramewellError, parseSequence, planMovie, renderMovie } from 'framewell';
import type { FrameOptions, Movie, MoviePlan, MovieProgress, Scene, Sequence } from 'framewell';
import { withoutAlpha } from './channels.js';
import { sceneOf } from './sequence-scene.js';
import { longestWait, waitingFor, watched } from './waits.js';

/** A scene, or a function that makes one for the options. */
type SceneExport =
  | Scene
  | Promise<Scene>
  | ((options: FrameOptions & { width: number; height: number }) => Scene | Promise<Scene>);

export interface RenderRequest {
  /** The base URL that frames and audio are posted to. */
  postUrl: string;
  firstFrame: number;
  /** The kinds of frame to post, each under its index. */
  kinds: { depth: 8 | 16; alpha: boolean }[];
}

export type Summary = Pick<
  Movie,
  'frames' | 'duration' | 'cancelled' | 'retries' | 'elapsed' | 'msPerFrame' | 'speed'
>;

/** An error in a form that can leave the page. `stack` is set only for an error from the scene's own code. */
export interface PageFailure {
  failure: { code: FramewellError['code']; message: string; stack?: string };
}

declare global {
  var framewellScene: SceneExport | undefined;
  var framewellProgress: (progress: MovieProgress) => Promise<void>;
}

/** The size that is passed to a scene factory if the user has given none. */
const DEFAULT_SIZE = { width: 1920, height: 1080 };

const stopping = new AbortController();
let scene: Scene;
let sequence: Sequence;
let options: FrameOptions & { audio?: boolean };
let plan: MoviePlan;

export const driver = {
  /**
   * Gets the scene from a `sequence`, from the module that `load` imports, or else from `window.framewellScene`, and plans
   * the movie.
   */
  prepare: (
    { sequence: json, ...given }: FrameOptions & { sequence?: string },
    load?: () => Promise<{ default?: SceneExport }>,
  ) =>
    reported(async () => {
      options = given;
      if (json !== undefined) {
        sequence = parseSequence(json);
        options = { fps: sequence.frameRate, samples: 1, ...given };
        return (plan = planMovie((scene = await sceneOf(sequence)), options));
      }
      const placeholder = { canvas: DEFAULT_SIZE as OffscreenCanvas, duration: 86_400 };
      const { width, height } = planMovie(placeholder, given);
      const exported = load
        ? (await waitingFor("the scene's module to load", load())).default
        : (await waitingFor('the page to set window.framewellScene', pageExport())).exported;
      const factoryOptions = { settings: {}, ...given, width, height };
      const pending = typeof exported === 'function' ? exported(factoryOptions) : exported;
      const candidate = await waitingFor('the promise that is to give the scene', pending);
      if (!candidate?.canvas || typeof candidate.draw !== 'function') {
        const where = load ? "The module's default export" : "The page's window.framewellScene";
        const message = `${where} must be a scene, which has a canvas and a draw function.`;
        throw new FramewellError('bad-argument', message);
      }
      return (plan = planMovie((scene = watched(candidate)), given));
    }),

  render: ({ postUrl, firstFrame, kinds }: RenderRequest) =>
    reported(async (): Promise<Summary> => {
      const { frames, duration, cancelled, retries, elapsed, msPerFrame, speed } =
        await renderMovie({
          ...options,
          scene,
          start: firstFrame / plan.fps,
          end: (plan.firstFrame + plan.frames) / plan.fps,
          duration: undefined,
          signal: stopping.signal,
          onProgress: (progress) => void framewellProgress(progress),
          outputs: kinds.map(({ depth, alpha }, index) => ({
            format: 'raw',
            depth: depth === 16 ? 'auto' : 8,
            alpha,
            onFrame: (pixels) =>
              post(
                `${postUrl}/${index}`,
                alpha ? pixels : withoutAlpha(pixels, plan.width * plan.height),
              ),
            onSound: (audio) => index === 0 && post(`${postUrl}/audio`, interleave(audio)),
          })),
        });
      return { frames, duration, cancelled, retries, elapsed, msPerFrame, speed };
    }),

  exportFile: ({ postUrl }: RenderRequest) =>
    reported(async (): Promise<Summary> => {
      const [{ signal }, startedAt] = [stopping, performance.now()];
      const onProgress = (progress: MovieProgress): void => void framewellProgress(progress);
      const result = await exportSequence(sequence, {
        audio: options.audio,
        signal,
        onProgress,
      }).catch((error: Error) => {
        if (!signal.aborted) throw error;
      });
      if (result) await post(`${postUrl}/export`, result.file);
      const { frames = 0, duration = 0 } = result ?? {};
      const elapsed = (performance.now() - startedAt) / 1000;
      const timing = {
        elapsed,
        msPerFrame: (elapsed * 1000) / Math.max(1, frames),
        speed: duration / elapsed,
      };
      return { frames, duration, cancelled: !result, retries: 0, ...timing };
    }),

  cancel: () => stopping.abort(),
  longestWait,
};

/** Waits for `framewellScene`. It is wrapped in an object, since it may itself be a promise. */
async function pageExport(): Promise<{ exported: SceneExport }> {
  while (!globalThis.framewellScene) await new Promise((resolve) => setTimeout(resolve, 20));
  return { exported: globalThis.framewellScene };
}

async function post(url: string, bytes: BlobPart): Promise<void> {
  const response = await fetch(url, { method: 'POST', body: new Blob([bytes]) });
  if (!response.ok) throw new FramewellError('encoder-failed', await response.text());
}

function interleave(audio: Float32Array[]): Float32Array<ArrayBuffer> {
  return new Float32Array(audio[0].length * 2).map((_, i) => audio[i & 1][i >> 1]);
}

async function reported<T>(work: () => Promise<T>): Promise<T | PageFailure> {
  try {
    return await work();
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const code = error instanceof FramewellError ? error.code : 'scene-failed';
    const original = error instanceof FramewellError ? (error.cause as Error | undefined) : error;
    const stack = code === 'scene-failed' ? original?.stack : undefined;
    return { failure: { code, message: error.message, stack } };
  }
}
