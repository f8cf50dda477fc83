import { partitionPoint } from '../../core/numbers.js';
import { foldName, type PageRequest } from '../../core/video-record.js';
import type { StoredPage, StoredVideo } from './store.js';

/** One user's records, in memory. */
export class RecordIndex {
  #storedBytes = 0;
  readonly #byId = new Map<string, StoredVideo>();
  /** The oldest first. */
  readonly #inOrder: StoredVideo[] = [];

  get bytes(): number {
    return this.#storedBytes;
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

  page({ search = '', cursor, limit = 50 }: PageRequest): StoredPage {
    const wanted = search && foldName(search);
    const videos = [];
    for (let i = this.#countBefore(cursor ? parseInt(cursor) : Infinity) - 1; i >= 0; i--) {
      const video = this.#inOrder[i];
      if (wanted && !foldName(video.name).includes(wanted)) continue;
      if (videos.length === limit) return { videos, next: String(videos[limit - 1].added) };
      videos.push(video);
    }
    return { videos, next: null };
  }

  #countBefore(added: number): number {
    return partitionPoint(this.#inOrder, (video) => video.added < added);
  }
}
