import type { FramewellError } from '../../core/errors.js';
import { isOnItsWay } from '../../core/video-record.js';
import { watchChanges } from '../../runtime/library/changes.js';
import type { Library, VideoRecord } from '../../runtime/library/library.js';

const PAGE = 50;
const REFRESH_MS = 1000;
const CHANGES_MS = 100;
const RETRY_MS = 2000;

export interface ListingListener {
  changed(): void;
  /** A video that was being watched is ready, or has failed. */
  arrived(video: VideoRecord): void;
}

/** The pages of a library that are on show, refreshed after a change and while something is on its way. */
export class Listing {
  /** Undefined until the first answer. */
  videos?: VideoRecord[];
  hasMore = false;
  search = '';
  /** Why the library cannot be listed. */
  error?: FramewellError;
  library: Library;
  readonly #listener: ListingListener;
  readonly #watched = new Set<string>();
  /** Watched videos that failed, which are watched again if they are tried again. */
  readonly #failed = new Set<string>();
  #pages = 1;
  #round = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #changes?: ReturnType<typeof setTimeout>;
  #running?: AbortController;

  constructor(library: Library, listener: ListingListener) {
    this.library = library;
    this.#listener = listener;
  }

  start(): void {
    this.#running?.abort();
    this.#running = new AbortController();
    watchChanges(() => this.#refreshSoon(), this.#running.signal);
    void this.refresh();
  }

  stop(): void {
    this.#running?.abort();
    this.#running = undefined;
    this.#round++;
    clearTimeout(this.#timer);
  }

  find(search: string): void {
    this.search = search;
    this.#pages = 1;
    void this.refresh();
  }

  showMore(): void {
    this.#pages++;
    void this.refresh();
  }

  /** Has the listener told, once, when a video is no longer on its way, even if it is not listed. */
  watch(id: string): void {
    this.#watched.add(id);
  }

  /** A newer refresh makes an older one void. It never rejects. */
  async refresh(): Promise<void> {
    if (!this.#running) return;
    const round = ++this.#round;
    clearTimeout(this.#timer);
    try {
      const ids = [...this.#watched];
      const { videos, hasMore } = await this.#fetchPages();
      const watched = await Promise.all(
        ids.map(async (id) => videos.find((video) => video.id === id) ?? this.#get(id)),
      );
      if (round !== this.#round) return;
      Object.assign(this, { videos, hasMore, error: undefined });
      for (const video of videos) {
        if (video.state !== 'failed' && this.#failed.delete(video.id) && !ids.includes(video.id)) {
          this.#watched.add(video.id);
          watched.push(video);
        }
      }
      for (const video of watched) {
        if (!video || isOnItsWay(video) || !this.#watched.delete(video.id)) continue;
        if (video.state === 'failed') this.#failed.add(video.id);
        this.#listener.arrived(video);
      }
    } catch (error) {
      if (round !== this.#round) return;
      this.error = error as FramewellError;
    }
    this.#listener.changed();
    if (
      round === this.#round &&
      (this.error || this.#watched.size > 0 || this.videos?.some(isOnItsWay))
    ) {
      this.#timer = setTimeout(() => void this.refresh(), this.error ? RETRY_MS : REFRESH_MS);
    }
  }

  /** One refresh serves a run of changes. */
  #refreshSoon(): void {
    if (this.#changes) return;
    this.#changes = setTimeout(() => {
      this.#changes = undefined;
      void this.refresh();
    }, CHANGES_MS);
  }

  async #fetchPages(): Promise<{ videos: VideoRecord[]; hasMore: boolean }> {
    const videos = [];
    let cursor: string | undefined;
    for (let page = 0; page < this.#pages && (page === 0 || cursor); page++) {
      const { videos: found, next } = await this.library.list({
        search: this.search.trim(),
        cursor,
        limit: PAGE,
      });
      videos.push(...found);
      cursor = next ?? undefined;
    }
    return { videos, hasMore: cursor !== undefined };
  }

  #get(id: string): Promise<VideoRecord | undefined> {
    return this.library.get(id).catch((error: FramewellError) => {
      if (error.code !== 'not-found') throw error;
      this.#watched.delete(id);
      return undefined;
    });
  }
}
