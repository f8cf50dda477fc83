import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { access, constants, mkdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import send from 'send';
import { FramewellError, messageOf } from '../../core/errors.js';
import { isPending, type PageRequest } from '../../core/video-record.js';
import type { Log } from '../log.js';
import { openDataFolder } from './data-folder.js';
import { flush, flushFolder, isDiskFull, moveInto, removeFolder, writeJson } from './durable.js';
import { FolderLock } from './folder-lock.js';
import { RecordReader } from './record.js';
import { RecordIndex } from './record-index.js';
import { Scratch } from './scratch.js';
import { FILES, RECORD } from './store.js';
import type { FileKind, FileRequest, Key, Store, StoredPage, StoredVideo } from './store.js';

/** A folder has one server: `alone` if it also converts, or `server` if separate `worker` processes do. */
export type Role = 'alone' | 'server' | 'worker';

/**
 * Keeps each video in `users/OWNER/ID/`. Files are written in a scratch folder and renamed into place. The server holds
 * all records in memory. Workers change only the records of unfinished videos, and the server only the other records,
 * so they need no lock between them.
 */
export class FolderStore implements Store {
  readonly scratch: Scratch;
  readonly root: string;
  readonly #role: Role;
  readonly #records: RecordReader;
  readonly #lock?: FolderLock;
  readonly #log: Log;
  readonly #indexes = new Map<string, RecordIndex>();
  readonly #queues = new Map<string, LimitFunction>();
  #hasLostLock = false;

  /** Throws at once if the folder cannot be used. A killed server's lock is waited for. */
  static open(folder: string, role: Role, log: Log): Promise<FolderStore> {
    const root = resolve(folder);
    openDataFolder(root);
    const lock = role === 'worker' ? undefined : new FolderLock(root);
    const opening = async (): Promise<FolderStore> => {
      await lock?.acquire(() => void store.#regainLock());
      const store: FolderStore = new FolderStore(root, role, log, lock);
      if (lock) await store.#load();
      return store;
    };
    return opening().catch(async (error: Error) => (await lock?.close(), Promise.reject(error)));
  }

  private constructor(root: string, role: Role, log: Log, lock?: FolderLock) {
    this.root = root;
    this.#role = role;
    this.#lock = lock;
    this.#log = log;
    this.#records = new RecordReader(log);
    // Its contents get deleted, so it has a name that no folder of the user's would have.
    this.scratch = new Scratch(join(root, 'framewell-scratch'), role !== 'alone');
  }

  all(): Promise<StoredVideo[]> {
    return this.#refreshed([...this.#indexes.values()].flatMap((index) => index.all));
  }

  folderOf({ owner, id }: Key): string {
    return join(this.root, 'users', owner, id);
  }

  get(key: Key): Promise<StoredVideo | undefined> {
    const known = this.#indexes.get(key.owner)?.get(key.id);
    return this.#mayDiffer(known)
      ? this.#exclusively(key, () => this.#current(key))
      : Promise.resolve(known);
  }

  async page(owner: string, request: PageRequest): Promise<StoredPage> {
    const { videos, next } = this.#indexOf(owner).page(request);
    return { videos: await this.#refreshed(videos), next };
  }

  bytesOf(owner: string): Promise<number> {
    return Promise.resolve(this.#indexOf(owner).bytes);
  }

  async unfinished(): Promise<StoredVideo[]> {
    return (await this.all()).filter(isPending);
  }

  add(video: StoredVideo, scratch: string): Promise<boolean> {
    return this.#exclusively(video, async () => {
      if (await this.#current(video)) return false;
      const folder = this.folderOf(video);
      await flush(join(scratch, FILES.source));
      await writeJson(join(scratch, RECORD), video);
      if (await mkdir(dirname(folder), { recursive: true })) {
        await Promise.all([this.root, join(this.root, 'users')].map(flushFolder));
      }
      // Only a folder whose record was unreadable can be in the way.
      await removeFolder(folder);
      await moveInto(scratch, folder);
      this.#remember(video);
      return true;
    });
  }

  update(
    key: Key,
    change: (video: StoredVideo) => StoredVideo | undefined,
  ): Promise<StoredVideo | undefined> {
    return this.#exclusively(key, async () => {
      const before = await this.#current(key);
      const after = before && change(before);
      if (!after) return undefined;
      // On a full disk this write may fail too. The failure then shows from memory, and the next start retries.
      if (after.state === 'failed') this.#remember(after);
      await writeJson(join(this.folderOf(key), RECORD), after);
      this.#remember(after);
      return after;
    });
  }

  pathOf(video: StoredVideo, part: FileKind): Promise<string> {
    return Promise.resolve(join(this.folderOf(video), FILES[part]));
  }

  attach(video: StoredVideo, scratch: string, parts: FileKind[]): Promise<void> {
    return this.#exclusively(video, async () => {
      if ((await this.#current(video))?.added !== video.added) return;
      for (const name of parts.map((part) => FILES[part])) {
        await flush(join(scratch, name));
        await moveInto(join(scratch, name), join(this.folderOf(video), name));
      }
    });
  }

  remove(key: Key): Promise<void> {
    return this.#exclusively(key, async () => {
      if (!(await this.#current(key))) return;
      const [folder, gone] = [this.folderOf(key), this.scratch.newPath()];
      // A rename removes the video atomically, but even a rename can fail on a full disk.
      await moveInto(folder, gone).catch((error: NodeJS.ErrnoException) =>
        isDiskFull(error) || error.code === 'ENOENT' ? removeFolder(folder) : Promise.reject(error),
      );
      this.#indexOf(key.owner).remove(key.id);
      await removeFolder(gone);
    });
  }

  send(
    video: StoredVideo,
    part: FileKind,
    { request, response, headers }: FileRequest,
  ): Promise<void> {
    send(request, FILES[part], { root: this.folderOf(video), cacheControl: false })
      .on('headers', () => response.setHeaders(new Map(Object.entries(headers))))
      .pipe(response);
    return Promise.resolve();
  }

  async check(): Promise<void> {
    this.#checkLock();
    await access(this.root, constants.W_OK);
  }

  async close(): Promise<void> {
    this.scratch.close();
    await this.#lock?.close();
  }

  /** Locks again and reloads the records: another server may have used the folder while this one was suspended. */
  async #regainLock(): Promise<void> {
    this.#hasLostLock = true;
    try {
      await this.#lock!.acquire(() => void this.#regainLock());
      await this.#load();
      this.#hasLostLock = false;
    } catch (error) {
      const line = `This server has lost its data folder, and changes nothing in it until it is restarted. ${messageOf(error)}`;
      this.#log(line, { level: 'error' });
    }
  }

  #checkLock(): void {
    if (this.#hasLostLock)
      throw new FramewellError(
        'storage-failed',
        'The server has lost the lock on its data folder.',
      );
  }

  async #load(): Promise<void> {
    const list = (path: string): string[] =>
      existsSync(path) ? readdirSync(path).filter((name) => /^[\da-f]{32,64}$/.test(name)) : [];
    const users = join(this.root, 'users');
    const keys = list(users).flatMap((owner) =>
      list(join(users, owner)).map((id) => ({ owner, id })),
    );
    const videos = [];
    for (const [count, key] of keys.entries()) {
      videos.push(this.#records.parse(textOf(join(this.folderOf(key), RECORD)), key));
      // Yield now and then, so that the timer which renews the lock can run.
      if (count % 200 === 199) await setImmediate();
    }
    this.#indexes.clear();
    for (const video of videos.filter((each) => !!each).sort((a, b) => a.added - b.added))
      this.#indexOf(video.owner).put(video);
  }

  #indexOf(owner: string): RecordIndex {
    if (!this.#indexes.has(owner)) this.#indexes.set(owner, new RecordIndex());
    return this.#indexes.get(owner)!;
  }

  #remember(video: StoredVideo): void {
    if (this.#role !== 'worker') this.#indexOf(video.owner).put(video);
  }

  /** Whether another process may have changed the record. */
  #mayDiffer(known: StoredVideo | undefined): boolean {
    return (
      this.#role === 'worker' ||
      (this.#role === 'server' && known !== undefined && isPending(known))
    );
  }

  async #current(key: Key): Promise<StoredVideo | undefined> {
    const known = this.#indexes.get(key.owner)?.get(key.id);
    if (!this.#mayDiffer(known)) return known;
    const text = await readFile(join(this.folderOf(key), RECORD), 'utf8').catch(
      (error: NodeJS.ErrnoException) =>
        error.code === 'ENOENT' ? undefined : Promise.reject(error),
    );
    const video = text === undefined ? undefined : this.#records.parse(text, key);
    if (video) this.#remember(video);
    return video;
  }

  async #refreshed(videos: StoredVideo[]): Promise<StoredVideo[]> {
    const current = [];
    for (const video of videos)
      current.push(this.#mayDiffer(video) ? await this.get(video) : video);
    return current.filter((video) => video !== undefined);
  }

  /** Runs `work` once all earlier work on the same video has ended. */
  #exclusively<T>({ owner, id }: Key, work: () => Promise<T>): Promise<T> {
    const name = owner + id;
    const queue = this.#queues.get(name) ?? pLimit(1);
    this.#queues.set(name, queue);
    return queue(() => (this.#checkLock(), work())).finally(() => {
      if (queue.activeCount + queue.pendingCount === 0) this.#queues.delete(name);
    });
  }
}

/** Empty if the file cannot be read. */
function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
