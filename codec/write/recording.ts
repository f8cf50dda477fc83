import { proxy } from 'comlink';
import { FramewellError } from '../../core/errors.js';
import { fromErrorData, type ErrorData } from '../workers/errors.js';
import { isDurable, type Codecs, type WritePlan, type Processor } from './plan.js';
import { claimTake, holdLock, releaseTake } from './store/take-claims.js';
import { TakeFolder, VERSION } from './store/take-folder.js';
import type { Finished, Header, StoredTake } from './store/take-folder.js';
import { WriteWorker } from './write-worker.js';

export type FinishedTake = StoredTake & Finished;

/** The page's side of a take, a movie or an export that is being written. Other tabs leave its folder alone. */
export class Recording {
  readonly worker: WriteWorker;
  codecs!: Codecs;
  readonly #folder: TakeFolder;
  readonly #header: Header;
  readonly #unlock: () => void;
  readonly #failed = new AbortController();

  /** Resolves once the encoders are ready. The caller must call `finish` or `abandon`. */
  static async open(plan: WritePlan, processor?: Processor): Promise<Recording> {
    const folder = new TakeFolder();
    const worker = await WriteWorker.open();
    const header = { version: VERSION, started: Date.now(), ...plan };
    const unlock = await holdLock(folder.lock('making'));
    const recording = new Recording(folder, header, worker, unlock!);
    const fail = (failure: ErrorData): void => recording.#failed.abort(fromErrorData(failure));
    try {
      await folder.create();
      if (!isDurable(plan)) await folder.expireAfter(0);
      await folder.writeJson('header', header);
      // Asks the browser not to evict takes when it runs short of storage.
      void navigator.storage.persist?.();
      recording.codecs = await worker.reply(
        worker.remote.open(folder.id, plan, processor, proxy(fail)),
      );
      return recording;
    } catch (error) {
      recording.#release();
      // A folder that cannot be removed now is empty, and the next recovery removes it.
      await folder.remove().catch(() => {});
      throw error;
    }
  }

  private constructor(folder: TakeFolder, header: Header, worker: WriteWorker, unlock: () => void) {
    this.#folder = folder;
    this.#header = header;
    this.worker = worker;
    this.#unlock = unlock;
    worker.ended.addEventListener('abort', () => {
      if (worker.ended.reason instanceof FramewellError) this.#failed.abort(worker.ended.reason);
    });
  }

  /** Aborts with a FramewellError when nothing more can be written. */
  get failed(): AbortSignal {
    return this.#failed.signal;
  }

  /** Ends the recording after `length` frames and makes its files. Returns undefined if it has no frames. */
  async finish(length: number): Promise<FinishedTake | undefined> {
    const [folder, header, { worker }] = [this.#folder, this.#header, this];
    try {
      const closing = worker.reply(worker.remote.close(length)).catch(() => {});
      const [failure] = await Promise.all([closing, claimTake(folder)]);
      if (failure) this.#failed.abort(fromErrorData(failure));
      // Reuse the running worker: starting another takes several waits, and on a busy page each lasts a whole draw.
      const kept = worker.ended.aborted
        ? await finishStored(folder)
        : await finishedTakeOf(
            folder,
            header,
            await worker.reply(worker.remote.finish(folder.id, header)),
          );
      if (!kept) await releaseTake(folder);
      return kept;
    } catch (error) {
      await releaseTake(folder);
      throw error;
    } finally {
      this.#release();
    }
  }

  /** Ends the recording, and removes what it has written. */
  async abandon(): Promise<void> {
    // The worker closes the files, which cannot be removed while they are open.
    await this.worker.reply(this.worker.remote.close(0)).catch(() => {});
    await this.#folder.remove().finally(() => this.#release());
  }

  #release(): void {
    this.worker.close();
    this.#unlock();
  }
}

/** Makes the files of a stored take that is no longer recording, if needed. A take with no frames is removed. */
export function finishStored(folder: TakeFolder): Promise<FinishedTake | undefined> {
  return navigator.locks.request(folder.lock('finishing'), async () => {
    const header = await folder.readJson('header');
    if (header && header.version > VERSION) return undefined;
    let finished = header && (await folder.finished(header));
    if (header && !finished) {
      const worker = await WriteWorker.open();
      finished = await worker
        .reply(worker.remote.finish(folder.id, header))
        .finally(() => worker.close());
    }
    return finishedTakeOf(folder, header, finished);
  });
}

/** Returns the finished take, or removes its folder if it has no frames. */
async function finishedTakeOf(
  folder: TakeFolder,
  header: Header | undefined,
  finished: Finished | undefined,
): Promise<FinishedTake | undefined> {
  if (!header || !finished) return void (await folder.remove());
  return {
    ...finished,
    id: folder.id,
    started: new Date(header.started),
    file: finished.files[0],
    discard: (options) => discardStored(folder, options),
  };
}

export function discardStored(folder: TakeFolder, { after = 0 } = {}): Promise<void> {
  return navigator.locks
    .request(folder.lock('finishing'), async () => {
      if (!(after > 0)) await folder.remove();
      else if (await folder.readJson('header')) await folder.expireAfter(after);
    })
    .finally(() => releaseTake(folder));
}
