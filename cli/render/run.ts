import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { MoviePlan, MovieProgress } from 'framewell';
import { unlessAborted } from '../../core/abort.js';
import { checkFfmpeg } from '../../server/ffmpeg/check-ffmpeg.js';
import { assemble } from './channels.js';
import { launchChrome } from './chrome.js';
import { encodersOf } from './formats.js';
import { FramesTarget } from './frames-target.js';
import type { Job } from './job.js';
import type { Summary } from './page.js';
import { ScenePage } from './scene-page.js';
import { bundleScript } from './script.js';
import { isPage, startSceneServer } from './scene-server.js';
import type { Target } from './target.js';
import { VideoTarget } from './video-target.js';
import { Watchdog } from './watchdog.js';

export interface RenderResult
  extends Summary, Pick<MoviePlan, 'width' | 'height' | 'fps' | 'firstFrame'> {
  outputs: string[];
}

/** In seconds. It matches the default of `renderMovie`. */
const DEFAULT_TIMEOUT = 30;

const EMPTY_SUMMARY: Summary = {
  frames: 0,
  duration: 0,
  cancelled: false,
  retries: 0,
  elapsed: 0,
  msPerFrame: 0,
  speed: 0,
};

/** Renders a job. The files that it has written are valid, even after a failure or a cancel. */
export async function runJob(
  job: Job,
  signal: AbortSignal,
  onProgress: (progress: MovieProgress) => void,
): Promise<RenderResult> {
  checkFfmpeg(job.outputs.flatMap(({ codec }) => encodersOf(codec)));
  const script = await bundleScript(isPage(job.scene) ? undefined : job.scene);
  const targets: Target[] = job.outputs.map((output) =>
    output.codec.extension === '.png' ? new FramesTarget(output) : new VideoTarget(output),
  );
  const scratch = await mkdtemp(join(tmpdir(), 'framewell-'));
  let audioPath: string | undefined;
  let buffers: Uint8Array[] = [];
  let writing: Promise<unknown> = Promise.resolve();

  const server = await startSceneServer(job, script, async (what, body) => {
    const chunks = (await body.toArray()) as Buffer[];
    if (what === 'audio')
      return appendFile((audioPath = join(scratch, 'sound')), Buffer.concat(chunks));
    // Two buffers alternate, so the next frame is received while ffmpeg reads this one.
    const [bytes] = buffers.reverse();
    assemble(chunks, bytes);
    await writing;
    writing = Promise.all(targets.map((target) => target.write(bytes)));
    writing.catch(() => {});
  });

  async function render(): Promise<Omit<RenderResult, 'outputs'>> {
    const browser = await launchChrome(job.chrome);
    const watchdog = new Watchdog(Number(job.movie.timeout ?? DEFAULT_TIMEOUT));
    const inTime = <T>(work: Promise<T>): Promise<T> => unlessAborted(work, watchdog.timedOut);
    let stop = (): unknown => browser.close();
    signal.addEventListener('abort', () => void stop());
    try {
      signal.throwIfAborted();
      const page = await inTime(ScenePage.open(browser, server, script, onProgress));
      watchdog.startPolling(() => page.longestWait());
      const plan = await inTime(page.prepare(job.movie));
      const { width, height, fps } = plan;
      const depth = job.outputs.some(({ codec }) => codec.depth === 16) ? 16 : 8;
      const alpha = job.outputs.some((output) => output.alpha);
      const raw = { width, height, fps, depth, alpha } as const;
      const firstFrame = Math.min(...targets.map((target) => target.check(plan, raw, job)));
      const format = { width, height, fps, firstFrame };
      if (firstFrame === plan.firstFrame + plan.frames) return { ...EMPTY_SUMMARY, ...format };

      for (const target of targets) target.start(raw, firstFrame);
      buffers = [0, 1].map(() => new Uint8Array((width * height * (alpha ? 4 : 3) * depth) / 8));
      stop = () => page.cancel();
      const request = { postUrl: server.postUrl, firstFrame, depth, alpha } as const;
      return { ...(await inTime(page.render(request))), ...format };
    } finally {
      watchdog.close();
      await browser.close();
    }
  }

  const [rendered] = await Promise.allSettled([render()]);
  server.close();
  const failed = rendered.status === 'rejected' && !signal.aborted;
  const finishing = targets.map((target) => target.finish(audioPath, failed));
  const finished = await Promise.allSettled(finishing);
  await rm(scratch, { recursive: true, force: true });
  if (rendered.status === 'rejected') throw signal.aborted ? signal.reason : rendered.reason;
  const outputs = finished.flatMap((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value ?? [];
  });
  return { ...rendered.value, outputs };
}
