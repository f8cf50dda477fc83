import { createWriteStream } from 'node:fs';
import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { MoviePlan, MovieProgress } from 'framewell';
import { unlessAborted } from '../../core/abort.js';
import { checkFfmpeg } from '../../server/ffmpeg/check-ffmpeg.js';

import { launchChrome } from './chrome.js';
import { encodersOf } from './formats.js';
import { FrameFeed } from './frame-feed.js';
import { isPlainExport, type Job } from './job.js';
import type { Summary } from './page.js';
import { ScenePage } from './scene-page.js';
import { bundleScript } from './script.js';
import { isPage, startSceneServer } from './scene-server.js';

import type { VideoTarget } from './video-target.js';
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
  const script = await bundleScript(
    isPage(job.scene) || job.sequence !== undefined ? undefined : job.scene,
  );
  const feeds = FrameFeed.allFor(job);
  const targets = job.outputs.map((_, index) =>
    feeds.find((feed) => feed.targets.has(index))!.targets.get(index)!,
  );
  const scratch = await mkdtemp(join(tmpdir(), 'framewell-'));
  const exportPath = join(scratch, 'export.mp4');
  let audioPath: string | undefined;

  const server = await startSceneServer(job, script, async (what, body) => {
    if (what === 'export') return pipeline(body, createWriteStream(exportPath));
    const chunks = (await body.toArray()) as Buffer[];
    if (what === 'audio')
      return appendFile((audioPath = join(scratch, 'sound')), Buffer.concat(chunks));
    return feeds[Number(what)].write(chunks);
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
      const plan = await inTime(page.prepare({ ...job.movie, sequence: job.sequence }));
      const { width, height, fps } = plan;
      const firstFrame = Math.min(...feeds.map((feed) => feed.check(plan, job)));
      const format = { width, height, fps, firstFrame };
      if (firstFrame === plan.firstFrame + plan.frames) return { ...EMPTY_SUMMARY, ...format };

      stop = () => page.cancel();
      const { postUrl } = server;
      if (isPlainExport(job)) {
        const summary = await inTime(page.run('exportFile', { postUrl }));
        if (!summary.cancelled) (targets[0] as VideoTarget).adopt(exportPath, summary.frames, fps);
        return { ...summary, ...format };
      }
      for (const feed of feeds) feed.start(firstFrame);
      const kinds = feeds.map(({ depth, alpha }) => ({ depth, alpha }));
      return { ...(await inTime(page.run('render', { postUrl, firstFrame, kinds }))), ...format };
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
