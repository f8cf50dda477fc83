import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { claimDataFolder, SCRATCH } from './data-folder.js';
import { flush, flushFolder, moveInto, writeJson } from './durable.js';
import { Shelf, type StoredVideo } from './shelf.js';

export const FILES = { source: 'source', video: 'video.mp4', poster: 'poster.jpg' } as const;
export type Part = keyof typeof FILES;

/** Which video, of which user. */
export type Key = Pick<StoredVideo, 'owner' | 'id'>;

const RECORD = 'record.json';

/** A user's name may hold anything, so their folder is named by its hash. */
export const ownerOf = (user: string): string =>
  createHash('sha256').update(user).digest('hex').slice(0, 32);

/**
 * Keeps each video in `users/OWNER/ID/`. Files are written in a scratch folder and renamed into
 * place, so that a kill leaves each whole or absent. Changes to one video go through `exclusively`.
 */
export class FolderStore {
  readonly close: () => void;
  readonly #root: string;
  readonly #shelves = new Map<string, Shelf>();
  readonly #turns = new Map<string, Promise<unknown>>();
  #clock = 0;

  constructor(folder: string, log: (line: string) => void) {
    this.#root = resolve(folder);
    this.close = claimDataFolder(this.#root);
    const list = (path: string): string[] =>
      existsSync(path) ? readdirSync(path).filter((name) => /^[\da-f]{32,64}$/.test(name)) : [];
    const users = join(this.#root, 'users');
    const videos = list(users).flatMap((owner) =>
      list(join(users, owner)).flatMap((id) => {
        try {
          return JSON.parse(readFileSync(join(users, owner, id, RECORD), 'utf8')) as StoredVideo;
        } catch {
          log(`${id} is left out: its ${RECORD} cannot be read. Uploading it again mends that.`);
          return [];
        }
      }),
    );
    for (const video of videos.sort((a, b) => a.added - b.added)) {
      this.shelf(video.owner).put(video);
      this.#clock = Math.max(this.#clock, video.added, video.queued);
    }
  }

  get all(): StoredVideo[] {
    return [...this.#shelves.values()].flatMap((shelf) => shelf.all);
  }

  shelf(owner: string): Shelf {
    if (!this.#shelves.has(owner)) this.#shelves.set(owner, new Shelf());
    return this.#shelves.get(owner)!;
  }

  get({ owner, id }: Key): StoredVideo | undefined {
    return this.#shelves.get(owner)?.get(id);
  }

  pathOf(key: Key, part: Part): string {
    return join(this.#folderOf(key), FILES[part]);
  }

  /** The time, but never the same twice. */
  now(): number {
    return (this.#clock = Math.max(this.#clock + 1, Date.now()));
  }

  /** Runs `work` once all earlier work on the same video has ended. */
  exclusively<T>({ owner, id }: Key, work: () => Promise<T>): Promise<T> {
    const name = owner + id;
    const turn = (this.#turns.get(name) ?? Promise.resolve()).then(work);
    const over: Promise<unknown> = turn
      .catch(() => {})
      .then(() => this.#turns.get(name) === over && this.#turns.delete(name));
    this.#turns.set(name, over);
    return turn;
  }

  /** Gives `work` an empty folder, and removes whatever is left of it afterwards. */
  async withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
    const folder = await mkdtemp(join(this.#root, SCRATCH, 'work-'));
    return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
  }

  /** Takes over a scratch folder that holds the video's source. */
  async add(video: StoredVideo, scratch: string): Promise<void> {
    const folder = this.#folderOf(video);
    await flush(join(scratch, FILES.source));
    await writeJson(join(scratch, RECORD), video);
    if (await mkdir(dirname(folder), { recursive: true })) {
      await Promise.all([this.#root, join(this.#root, 'users')].map(flushFolder));
    }
    // Only a folder whose record was unreadable can be in the way.
    await rm(folder, { recursive: true, force: true });
    await moveInto(scratch, folder);
    this.shelf(video.owner).put(video);
  }

  /** Moves finished files out of a scratch folder to a video. Returns their size. */
  async attach(key: Key, paths: string[]): Promise<number> {
    let bytes = 0;
    for (const path of paths) {
      bytes += (await stat(path)).size;
      await flush(path);
      await moveInto(path, join(this.#folderOf(key), basename(path)));
    }
    return bytes;
  }

  async update(video: StoredVideo): Promise<StoredVideo> {
    await writeJson(join(this.#folderOf(video), RECORD), video);
    this.shelf(video.owner).put(video);
    return video;
  }

  async remove(key: Key): Promise<void> {
    // A rename needs no room, so this works on a full disk.
    const gone = join(this.#root, SCRATCH, `removed-${this.now()}`);
    await moveInto(this.#folderOf(key), gone);
    this.shelf(key.owner).remove(key.id);
    await rm(gone, { recursive: true, force: true });
  }

  #folderOf({ owner, id }: Key): string {
    return join(this.#root, 'users', owner, id);
  }
}
