// The part of `framewell render` that runs in the browser.

import { FramewellError, planMovie, renderMovie } from 'framewell';
import type { FrameOptions, Movie, MoviePlan, MovieProgress, Scene } from 'framewell';
import { withoutAlpha } from './channels.js';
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
  depth: 8 | 16;
  alpha: boolean;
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
let options: FrameOptions;
let plan: MoviePlan;

export const driver = {
  /** Gets the scene from the module that `load` imports, or else from `window.framewellScene`, and plans the movie. */
  prepare: (given: FrameOptions, load?: () => Promise<{ default?: SceneExport }>) =>
    reported(async () => {
      options = given;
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

  render: ({ postUrl, firstFrame, depth, alpha }: RenderRequest) =>
    reported(async (): Promise<Summary> => {
      async function send(path: string, parts: BlobPart[]): Promise<void> {
        const body = new Blob(parts);
        const response = await fetch(`${postUrl}/${path}`, { method: 'POST', body });
        if (!response.ok) throw new FramewellError('encoder-failed', await response.text());
      }
      const { frames, duration, cancelled, retries, elapsed, msPerFrame, speed } =
        await renderMovie({
          ...options,
          scene,
          start: firstFrame / plan.fps,
          end: (plan.firstFrame + plan.frames) / plan.fps,
          duration: undefined,
          signal: stopping.signal,
          onProgress: (progress) => void framewellProgress(progress),
          outputs: [
            {
              format: 'raw',
              depth: depth === 16 ? 'auto' : 8,
              alpha,
              onFrame: (pixels) =>
                send('frame', [alpha ? pixels : withoutAlpha(pixels, plan.width * plan.height)]),
              onSound: (audio) => send('audio', [interleave(audio)]),
            },
          ],
        });
      return { frames, duration, cancelled, retries, elapsed, msPerFrame, speed };
    }),

  cancel: () => stopping.abort(),
  longestWait,
};

/** Waits for `framewellScene`. It is wrapped in an object, since it may itself be a promise. */
async function pageExport(): Promise<{ exported: SceneExport }> {
  while (!globalThis.framewellScene) await new Promise((resolve) => setTimeout(resolve, 20));
  return { exported: globalThis.framewellScene };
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
