import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { FramewellError } from '../codec/errors.js';
import { runJob, type JobSettings } from './job.js';
import { bytesText } from './limits.js';
import { Queue } from './queue.js';
import { FILES, type FolderStore, type Key } from './store/folder-store.js';
import type { StoredVideo } from './store/shelf.js';

export interface Upload {
  owner: string;
  name: string;
  convert: boolean;
  /** What the client says it will send, if it does. */
  length?: number;
  /** Called once the stated length has passed the limits. */
  open(): AsyncIterable<Buffer>;
}

/** What can be done with videos, apart from how HTTP asks for it. */
export class Videos {
  readonly store: FolderStore;
  readonly #settings: JobSettings;
  readonly #queue: Queue;
  /** Deletions under way, which a new upload of the same file waits for. */
  readonly #removals = new Map<string, Promise<void>>();

  constructor(store: FolderStore, settings: JobSettings) {
    this.store = store;
    this.#settings = settings;
    this.#queue = new Queue((key, stop) => runJob(store, key, settings, stop));
    const unfinished = store.all.filter(
      ({ state }) => state === 'waiting' || state === 'converting',
    );
    for (const video of unfinished.sort((a, b) => a.queued - b.queued)) {
      video.state = 'waiting';
      this.#queue.add(video);
    }
  }

  find(key: Key): StoredVideo {
    const video = this.store.get(key);
    if (video) return video;
    throw new FramewellError('not-found', 'There is no such video. It may have been deleted.');
  }

  /** Resolves once the upload is safely on disk. */
  add(upload: Upload): Promise<{ video: StoredVideo; isNew: boolean }> {
    const { owner, name, convert } = upload;
    const shelf = this.store.shelf(owner);
    let reserved = 0;
    // A file that is here already needs no room, but only its hash will tell.
    const maybeKnown = shelf.all.some(({ size }) => size === upload.length);
    const reserve = (bytes: number): void => {
      if (bytes <= reserved) return;
      this.#checkRoom(bytes, shelf.bytes - reserved - (maybeKnown && reserved === 0 ? bytes : 0));
      shelf.arrivingBytes += bytes - reserved;
      reserved = bytes;
    };

    return this.store
      .withScratch(async (scratch) => {
        reserve(upload.length ?? 0);
        const { id, size } = await receive(upload.open(), join(scratch, FILES.source), reserve);
        const key = { owner, id };
        await this.#removals.get(owner + id);
        return this.store.exclusively(key, async () => {
          const known = this.store.get(key);
          if (known) return { video: convert ? await this.#enqueue(known) : known, isNew: false };
          this.#checkRoom(size, maybeKnown ? shelf.bytes - reserved : 0);
          const added = this.store.now();
          const video: StoredVideo = {
            ...{
              version: 1,
              id,
              owner,
              name,
              size,
              added,
              queued: added,
              attempts: 0,
              convertedSize: 0,
            },
            ...{ state: convert ? 'waiting' : 'kept', progress: 0, error: null, info: null },
          };
          await this.store.add(video, scratch);
          if (convert) this.#queue.add(key);
          return { video, isNew: true };
        });
      })
      .finally(() => (shelf.arrivingBytes -= reserved));
  }

  async convert(key: Key): Promise<StoredVideo> {
    await this.#removals.get(key.owner + key.id);
    return this.store.exclusively(key, () => this.#enqueue(this.find(key)));
  }

  async remove(key: Key): Promise<void> {
    this.find(key);
    const name = key.owner + key.id;
    const remove = async (): Promise<void> => {
      // Lets a change that is under way queue its job first, so that the job is cancelled too.
      await this.store.exclusively(key, () => Promise.resolve());
      await this.#queue.cancel(key);
      await this.store.exclusively(key, () => this.store.remove(key));
    };
    if (!this.#removals.has(name))
      this.#removals.set(
        name,
        remove().finally(() => this.#removals.delete(name)),
      );
    await this.#removals.get(name);
  }

  async close(): Promise<void> {
    await this.#queue.close();
    this.store.close();
  }

  /** Queues a video that was only kept, or that failed. */
  async #enqueue(video: StoredVideo): Promise<StoredVideo> {
    if (video.state !== 'kept' && video.state !== 'failed') return video;
    const waiting = await this.store.update({
      ...video,
      state: 'waiting',
      error: null,
      attempts: 0,
      queued: this.store.now(),
    });
    this.#queue.add(waiting);
    return waiting;
  }

  #checkRoom(bytes: number, used: number): void {
    const { limits } = this.#settings;
    if (bytes > limits.bytes) {
      throw new FramewellError(
        'too-large',
        `The file is above the limit of ${bytesText(limits.bytes)}.`,
      );
    }
    if (used + bytes > limits.userBytes) {
      const message = `Your videos would take more than the limit of ${bytesText(limits.userBytes)}. Delete some first.`;
      throw new FramewellError('too-large', message);
    }
  }
}

/** Streams bytes to a file, hashing them on the way. `check` may refuse the total so far. */
async function receive(
  chunks: AsyncIterable<Buffer>,
  path: string,
  check: (bytes: number) => void,
): Promise<{ id: string; size: number }> {
  const hash = createHash('sha256');
  const file = await open(path, 'wx');
  let size = 0;
  try {
    for await (const chunk of chunks) {
      check((size += chunk.length));
      hash.update(chunk);
      await file.appendFile(chunk);
    }
  } finally {
    await file.close();
  }
  if (size === 0) throw new FramewellError('empty-file', 'The file is empty.');
  return { id: hash.digest('hex'), size };
}
