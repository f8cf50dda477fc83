import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessAborted } from '../core/abort.js';
import { badArgument, FramewellError } from '../core/errors.js';
import { isPending } from '../core/video-record.js';
import type { PageRequest, VideoPage, VideoRecord } from '../core/video-record.js';
import { bytesText, type Limits } from './limits.js';
import type { Queue } from './queue/queue.js';
import { FILES, type Key, type Store, type StoredVideo } from './store/store.js';

export interface IncomingVideo {
  owner: string;
  name: string;
  convert: boolean;
  /** The size in bytes that the client has announced, if it has. */
  length?: number;
  /** Called once the stated length has passed the limits. */
  open(): AsyncIterable<Buffer>;
}

const LONGEST_NAME = 255;
const HEALTH_TIMEOUT_MS = 3000;

/** The operations on stored videos, independent of HTTP. */
export class Videos {
  readonly store: Store;
  readonly #queue: Queue;
  readonly #limits: Limits;
  /** The bytes reserved for uploads in progress, by user. */
  readonly #incomingBytes = new Map<string, number>();
  #clock = 0;

  constructor(store: Store, queue: Queue, limits: Limits) {
    this.store = store;
    this.#queue = queue;
    this.#limits = limits;
  }

  async find(key: Key): Promise<StoredVideo> {
    const video = /^[\da-f]{64}$/.test(key.id) && (await this.store.get(key));
    if (video) return video;
    throw new FramewellError('not-found', 'There is no such video. It may have been deleted.');
  }

  async page(owner: string, request: PageRequest): Promise<VideoPage> {
    const { videos, next } = await this.store.page(owner, request);
    return { videos: await Promise.all(videos.map((video) => this.recordOf(video))), next };
  }

  /** The record as it is sent to clients. */
  async recordOf(video: StoredVideo): Promise<VideoRecord> {
    const { id, name, state, error, warning, info, size } = video;
    const progress =
      state === 'converting' ? await this.#queue.progressOf(video).catch(() => 0) : video.progress;
    return { id, name, state, progress, error, warning, info, size };
  }

  /** Throws if an upload would exceed a limit. `otherBytes` counts the user's other uploads that are not stored yet. */
  async admit(
    { owner, name, length = 0 }: Omit<IncomingVideo, 'open' | 'convert'>,
    otherBytes = 0,
  ): Promise<void> {
    checkName(name);
    this.#checkRoom(length, 0);
    this.#checkRoom(
      length,
      otherBytes + (await this.store.bytesOf(owner)) + (this.#incomingBytes.get(owner) ?? 0),
    );
  }

  /** Resolves once the upload is safely stored. */
  async add(upload: IncomingVideo): Promise<{ video: StoredVideo; isNew: boolean }> {
    const { owner, name, convert, length = 0 } = upload;
    checkName(name);
    const stored = await this.store.bytesOf(owner);
    // A re-upload needs no room, but only its hash can tell. So let it in if a stored video has the same size.
    const maybeKnown =
      stored + length > this.#limits.userBytes && (await this.#hasVideoOfSize(owner, length));
    let reserved = 0;
    const others = (): number => (this.#incomingBytes.get(owner) ?? 0) - reserved;
    const reserve = (bytes: number): void => {
      const total = others() + bytes;
      if (total > 0) this.#incomingBytes.set(owner, total);
      else this.#incomingBytes.delete(owner);
      reserved = bytes;
    };
    const makeRoom = (bytes: number): void => {
      if (bytes <= reserved) return;
      this.#checkRoom(bytes, stored + others() - (maybeKnown ? length : 0));
      reserve(bytes);
    };

    makeRoom(length);
    return this.store.scratch
      .use(async (scratch) => {
        const { id, size } = await receive(upload.open(), join(scratch, FILES.source), makeRoom);
        const key = { owner, id };
        if (!(await this.store.get(key))) {
          // Other uploads, here or on another server, may have ended meanwhile.
          this.#checkRoom(size, await this.store.bytesOf(owner));
          const video = newVideo({ ...key, name, size, added: this.#now() }, convert);
          if (await this.store.add(video, scratch))
            return { video: await this.#enqueue(video), isNew: true };
        }
        return { video: await (convert ? this.convert(key) : this.find(key)), isNew: false };
      })
      .finally(() => reserve(0));
  }

  /** Queues a video that was only kept, or that failed. */
  async convert(key: Key): Promise<StoredVideo> {
    await this.find(key);
    const fresh = { state: 'waiting', error: null, attempts: 0, queued: this.#now() } as const;
    const waiting = await this.store.update(key, (video) =>
      video.state === 'kept' || video.state === 'failed' ? { ...video, ...fresh } : undefined,
    );
    return this.#enqueue(waiting ?? (await this.find(key)));
  }

  async remove(key: Key): Promise<void> {
    const video = await this.find(key);
    // If cancelling fails, the job will find that its record is gone.
    await this.#queue.cancel(video).catch(() => {});
    await this.store.remove(key);
  }

  /** Queues every unfinished video, in case the queue has missed or lost its job. */
  async requeue(): Promise<void> {
    for (const video of (await this.store.unfinished()).sort((a, b) => a.queued - b.queued))
      await this.#queue.add(video);
  }

  /** Whether the store and the queue can be used. */
  async health(): Promise<{ store: boolean; queue: boolean }> {
    const timeout = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
    const [store, queue] = await Promise.allSettled(
      [this.store, this.#queue].map((part) => unlessAborted(part.check(), timeout)),
    );
    return { store: store.status === 'fulfilled', queue: queue.status === 'fulfilled' };
  }

  /** Queues a video if it is waiting. An unreachable queue is ignored, because `requeue` adds the job later. */
  async #enqueue(video: StoredVideo): Promise<StoredVideo> {
    if (isPending(video)) await this.#queue.add(video).catch(() => {});
    return video;
  }

  async #hasVideoOfSize(owner: string, size: number): Promise<boolean> {
    for (let cursor: string | null = ''; size > 0 && cursor !== null;) {
      const { videos, next } = await this.store.page(owner, { cursor, limit: 200 });
      if (videos.some((video) => video.size === size)) return true;
      cursor = next;
    }
    return false;
  }

  /** The current time in ms, but always later than the last result. */
  #now(): number {
    return (this.#clock = Math.max(this.#clock + 1, Date.now()));
  }

  #checkRoom(bytes: number, used: number): void {
    const limits = this.#limits;
    if (bytes > limits.bytes)
      throw new FramewellError(
        'too-large',
        `The file is above the limit of ${bytesText(limits.bytes)}.`,
      );
    if (used + bytes > limits.userBytes) {
      const message = `Your videos would take more than the limit of ${bytesText(limits.userBytes)}. Delete some first.`;
      throw new FramewellError('too-large', message);
    }
  }
}

function newVideo(
  facts: Pick<StoredVideo, 'owner' | 'id' | 'name' | 'size' | 'added'>,
  convert: boolean,
): StoredVideo {
  return {
    version: 1,
    ...facts,
    queued: facts.added,
    attempts: 0,
    convertedSize: 0,
    state: convert ? 'waiting' : 'kept',
    progress: 0,
    error: null,
    info: null,
  };
}

function checkName(name: string): void {
  if (name.length > LONGEST_NAME)
    throw badArgument(`The name is longer than ${LONGEST_NAME} characters.`);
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
