import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import { FramewellError, messageOf } from '../core/errors.js';
import { PREVIEW_VERSION } from '../core/formats/preview.js';
import { isPending } from '../core/video-record.js';
import { convert, defaultThreads } from './convert/convert.js';
import { ProgramInterrupted } from './ffmpeg/run.js';
import type { Limits } from './limits.js';
import { quoted, type Log } from './log.js';
import { LaneLimit, MAX_SHORT_BYTES } from './queue/lane-limit.js';
import { nameOf, RETRY_MS, type ConversionRequest, type Work } from './queue/queue.js';
import { isDiskFull } from './store/durable.js';
import { noteWriter } from './store/scratch.js';
import { FILES, type Store, type StoredVideo } from './store/store.js';

export interface JobSettings {
  limits: Limits;
  threads?: number;
  log: Log;
}

/** A video that crashes the process is tried only this many times. */
const MAX_ATTEMPTS = 3;
const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** 0, and the conventional exit codes (128 + the signal's number) of a program that handles one of those signals. */
const CLEAN_EXITS = [0, 129, 130, 143];
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * Returns the queue's job: it converts a stored video and writes the outcome to its record. The video goes back to
 * waiting if the job is stopped or interrupted, if the store is unreachable, or if it is too long for its lane.
 */
export function conversionJob(store: Store, settings: JobSettings): Work {
  const { limits, threads = defaultThreads(), log } = settings;
  return async (request, stop, onProgress, lane) => {
    const began = performance.now();
    const video = await store.get(request);
    if (!video) {
      const line = `${request.id.slice(0, 12)} is not in this store. It was deleted, or its server has another store.`;
      return void log(line, { level: 'error', id: request.id, outcome: 'missing' });
    }
    if (!isCurrent(request, video)) return undefined;
    if (lane === 'short' && video.size > MAX_SHORT_BYTES) return 'medium';
    const { id, name } = video;
    const wasInterrupted = await store.scratch.wasInterrupted(nameOf(request));
    const attempts = video.attempts - Number(wasInterrupted && video.state === 'converting');
    const report = (outcome: string, error?: string): void => {
      const seconds = Number(((performance.now() - began) / 1000).toFixed(1));
      const line = `${id.slice(0, 12)} ${quoted(name)} ${outcome}${error ? `: ${quoted(error)}` : ''} (${seconds} s)`;
      log(line, { level: error ? 'error' : 'info', id, name, outcome, error, seconds });
    };
    // The video may have been deleted since, or converted by another worker because this one seemed dead.
    const change = (fields: Partial<StoredVideo>): Promise<StoredVideo | undefined> =>
      store.update(request, (now) => (isCurrent(request, now) ? { ...now, ...fields } : undefined));
    const timeout = AbortSignal.timeout(
      Math.min(MAX_TIMER_MS, Math.ceil(limits.jobSeconds * 1000)),
    );
    const limit = new LaneLimit(lane, threads);
    const exiting = new AbortController();
    const signal = AbortSignal.any([stop, timeout, exiting.signal, limit.passed]);
    // Handles a process that exits without calling `close`, as on Ctrl-C.
    const stopWatching = onExit((code, ending) => {
      exiting.abort();
      if (ending ? INTERRUPTIONS.includes(ending) : CLEAN_EXITS.includes(code ?? 0))
        store.scratch.noteInterrupted(nameOf(request));
    });

    async function convertIn(folder: string): Promise<void> {
      const [target, poster] = [FILES.video, FILES.poster].map((file) => join(folder, file));
      const source = await store.pathOf(video!, 'source', folder, signal);
      const onStart = (pid: number): void => noteWriter(folder, pid);
      const { copied, warning, ...info } = await convert({
        source,
        target,
        poster,
        limits,
        threads,
        signal,
        onStart,
        onPlan: (plan) => limit.checkPlan(plan),
        onProgress: (part) => (limit.noteProgress(part), onProgress(part)),
      });
      limit.close();
      const convertedSize = (await stat(target)).size + (await stat(poster)).size;
      if (!isCurrent(request, await store.get(request))) return report('superseded');
      await store.attach(video!, folder, ['video', 'poster']);
      const facts = { warning, info, convertedSize, previewVersion: PREVIEW_VERSION };
      await change({ state: 'ready', progress: 1, ...facts, attempts });
      report(copied ? 'copied' : 'converted');
    }

    /** Restores the count of attempts, so that this one is not taken for a crash. Retries until the store is back. */
    async function resetToWaiting(): Promise<void> {
      try {
        await change({ state: 'waiting', attempts });
      } catch {
        if (await sleep(RETRY_MS, true, { signal: stop }).catch(() => false))
          await resetToWaiting();
      }
    }

    try {
      if (attempts >= MAX_ATTEMPTS) {
        const message = `The server stopped ${MAX_ATTEMPTS} times while converting this video.`;
        throw new FramewellError('conversion-failed', message);
      }
      if (await change({ state: 'converting', attempts: attempts + 1 }))
        await store.scratch.use(convertIn);
    } catch (thrown) {
      const isStoreDown =
        !timeout.aborted && thrown instanceof FramewellError && thrown.code === 'storage-failed';
      const isPostponed = isStoreDown || thrown instanceof ProgramInterrupted;
      if (stop.aborted || limit.moveTo || isPostponed) {
        if (!stop.aborted && !limit.moveTo) report('put off', messageOf(thrown));
        await resetToWaiting();
        if (stop.aborted) return void report('stopped');
        if (limit.moveTo) return limit.moveTo;
        throw thrown;
      }
      const error = timeout.aborted
        ? `Converting took longer than the limit of ${limits.jobSeconds} s.`
        : userMessageFor(thrown);
      report('failed', timeout.aborted ? error : messageOf(thrown));
      await change({ state: 'failed', error, attempts });
    } finally {
      stopWatching();
      limit.close();
    }
    return undefined;
  };
}

function isCurrent({ queued }: ConversionRequest, video: StoredVideo | undefined): boolean {
  return video?.queued === queued && isPending(video);
}

function userMessageFor(thrown: unknown): string {
  if (thrown instanceof FramewellError) return thrown.message;
  return isDiskFull(thrown)
    ? 'The disk is full.'
    : 'The server failed to convert it. Its log says why.';
}
