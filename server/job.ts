import { join } from 'node:path';
import { FramewellError, messageOf } from '../codec/errors.js';
import { convert } from './convert/convert.js';
import type { Limits } from './limits.js';
import { noteWorker } from './store/data-folder.js';
import { FILES, type FolderStore, type Key } from './store/folder-store.js';
import type { StoredVideo } from './store/shelf.js';

export interface JobSettings {
  limits: Limits;
  threads?: number;
  log: (line: string) => void;
}

/** A video that brings the server down must not do so for ever. */
const MOST_ATTEMPTS = 3;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Converts one stored video, and records how that went. An abort puts it back as waiting. */
export async function runJob(
  store: FolderStore,
  key: Key,
  settings: JobSettings,
  stop: AbortSignal,
): Promise<void> {
  const { limits, threads, log } = settings;
  const began = performance.now();
  const queued = store.get(key);
  if (!queued) return;
  const report = (outcome: string): void => {
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    log(`${key.id.slice(0, 12)} ${quoted(queued.name)} ${outcome} (${seconds} s)`);
  };
  const change = (fields: Partial<StoredVideo>): Promise<StoredVideo> =>
    store.exclusively(key, () => store.update({ ...queued, ...fields }));
  const timeUp = AbortSignal.timeout(
    Math.min(LONGEST_TIMER_MS, Math.ceil(limits.jobSeconds * 1000)),
  );

  try {
    if (queued.attempts >= MOST_ATTEMPTS) {
      throw new FramewellError(
        'conversion-failed',
        `The server stopped ${MOST_ATTEMPTS} times while converting this video.`,
      );
    }
    const running = await change({ state: 'converting', attempts: queued.attempts + 1 });
    await store.withScratch(async (folder) => {
      const [target, poster] = [FILES.video, FILES.poster].map((name) => join(folder, name));
      const { copied, ...info } = await convert({
        ...{ source: store.pathOf(key, 'source'), target, poster, limits, threads },
        signal: AbortSignal.any([stop, timeUp]),
        onStart: (pid) => noteWorker(folder, pid),
        onProgress: (part) => (running.progress = part),
      });
      const convertedSize = await store.attach(key, [target, poster]);
      await change({ state: 'ready', progress: 1, info, convertedSize });
      report(copied ? 'copied' : 'converted');
    });
  } catch (thrown) {
    const error = timeUp.aborted
      ? `Converting took longer than the limit of ${limits.jobSeconds} s.`
      : sentenceFor(thrown);
    const fields = stop.aborted
      ? { state: 'waiting' as const }
      : { state: 'failed' as const, error };
    // On a full disk even the record may not fit. The next start then tries again.
    await change(fields).catch(() => store.shelf(key.owner).put({ ...queued, ...fields }));
    report(
      stop.aborted
        ? 'stopped'
        : `failed: ${quoted(thrown instanceof FramewellError || timeUp.aborted ? error : messageOf(thrown))}`,
    );
  }
}

function sentenceFor(thrown: unknown): string {
  if (thrown instanceof FramewellError) return thrown.message;
  return isDiskFull(thrown)
    ? 'The disk is full.'
    : 'The server failed to convert it. Its log says why.';
}

export function isDiskFull(thrown: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((thrown as NodeJS.ErrnoException).code ?? '');
}

/** On one line, and with nothing in it that a terminal would act on. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`,
  );
}
