import type { PageRequest, VideoRecord } from '../record.js';

/** A video's record as it is stored, in `record.json`. */
export interface StoredVideo extends VideoRecord {
  version: 1;
  /** The folder of the user who has it. */
  owner: string;
  /** Unique, rising times in milliseconds, which order the list and the queue. */
  added: number;
  queued: number;
  /** How often its conversion has been started since it was queued. */
  attempts: number;
  /** The size of the converted video and its poster. */
  convertedSize: number;
}

/** One user's records, in memory. */
export class Shelf {
  /** Of the uploads on their way in. */
  arrivingBytes = 0;
  #storedBytes = 0;
  readonly #byId = new Map<string, StoredVideo>();
  /** The oldest first. */
  readonly #inOrder: StoredVideo[] = [];

  get bytes(): number {
    return this.#storedBytes + this.arrivingBytes;
  }

  get all(): readonly StoredVideo[] {
    return this.#inOrder;
  }

  get(id: string): StoredVideo | undefined {
    return this.#byId.get(id);
  }

  put(video: StoredVideo): void {
    this.remove(video.id);
    this.#byId.set(video.id, video);
    this.#inOrder.splice(this.#countBefore(video.added), 0, video);
    this.#storedBytes += video.size + video.convertedSize;
  }

  remove(id: string): void {
    const video = this.#byId.get(id);
    if (!video) return;
    this.#byId.delete(id);
    this.#inOrder.splice(this.#inOrder.indexOf(video, this.#countBefore(video.added)), 1);
    this.#storedBytes -= video.size + video.convertedSize;
  }

  /** The newest first. A cursor stays valid while videos come and go. */
  page({ search = '', cursor, limit = 50 }: PageRequest): {
    videos: StoredVideo[];
    next: string | null;
  } {
    const wanted = search && fold(search);
    const videos = [];
    for (let i = this.#countBefore(cursor ? Number(cursor) : Infinity) - 1; i >= 0; i--) {
      const video = this.#inOrder[i];
      if (wanted && !fold(video.name).includes(wanted)) continue;
      if (videos.length === limit) return { videos, next: String(videos[limit - 1].added) };
      videos.push(video);
    }
    return { videos, next: null };
  }

  #countBefore(added: number): number {
    let [low, high] = [0, this.#inOrder.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#inOrder[middle].added < added) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** macOS spells accents in file names differently from how they are typed. */
const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
