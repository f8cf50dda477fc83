import { foldName, type PageRequest } from '../../core/video-record.js';
import type { Bucket } from './bucket.js';
import type { Key, StoredPage, StoredVideo } from '../store/store.js';

/** S3 lists names in ascending order, so an entry's name counts down from this number to put the newest first. */
const MAX_TIMESTAMP = 10 ** 15 - 1;
const MAX_CACHED_NAMES = 200_000;

export const entryOf = ({ added, id }: StoredVideo): string => `${MAX_TIMESTAMP - added}-${id}`;

/**
 * Pages through `index/OWNER/`, where each video has an empty object. An entry counts only if the video's record has
 * the same `added` time, so a stale entry from a killed server never lists a video twice.
 */
export class S3Index {
  readonly #bucket: Bucket;
  readonly #get: (key: Key) => Promise<StoredVideo | undefined>;
  /** Caches video names, which never change, so that a search need not read the same records again. */
  readonly #names = new Map<string, string>();

  constructor(bucket: Bucket, get: (key: Key) => Promise<StoredVideo | undefined>) {
    this.#bucket = bucket;
    this.#get = get;
  }

  async page(owner: string, { search = '', cursor, limit = 50 }: PageRequest): Promise<StoredPage> {
    const wanted = foldName(search);
    const found: StoredVideo[] = [];
    let batch: string[] = [];
    const readBatch = async (): Promise<void> => {
      const videos = await Promise.all(batch.map((entry) => this.#read(owner, entry)));
      found.push(
        ...videos
          .filter((video) => video !== undefined)
          .filter(({ name }) => foldName(name).includes(wanted)),
      );
      batch = [];
    };

    for await (const { name: entry } of this.#bucket.list(`index/${owner}/`, {
      after: cursor,
      pageSize: wanted ? 1000 : limit + 1,
    })) {
      if (this.#names.get(owner + entry)?.includes(wanted) === false) continue;
      if (batch.push(entry) > (wanted ? 50 : limit - found.length)) await readBatch();
      if (found.length > limit) break;
    }
    await readBatch();
    return {
      videos: found.slice(0, limit),
      next: found.length > limit ? entryOf(found[limit - 1]) : null,
    };
  }

  async #read(owner: string, entry: string): Promise<StoredVideo | undefined> {
    const video = await this.#get({ owner, id: entry.split('-')[1] });
    if (!video || entryOf(video) !== entry) return undefined;
    if (this.#names.size < MAX_CACHED_NAMES) this.#names.set(owner + entry, foldName(video.name));
    return video;
  }
}
