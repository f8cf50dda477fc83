import type { FramewellError } from '../../core/errors.js';
import { isPending, type VideoRecord } from '../../core/video-record.js';
import { followConversion, watchLibraryChanges, type Library } from '../../runtime/index.js';

const PAGE_SIZE = 50;
const REFRESH_MS = 1000;
const CHANGES_MS = 100;
const RETRY_MS = 2000;

export interface ListingListener {
  changed(): void;
  /** A video that was being followed is ready, or has failed. */
  settled(video: VideoRecord): void;
}

/** The pages of a library that the picker shows. They refresh after a change, and while a video is being converted. */
export class Listing {
  /** Undefined until the library has first answered. */
  videos?: VideoRecord[];
  hasMore = false;
  search = '';
  /** Why the library cannot be listed. */
  error?: FramewellError;
  library: Library;
  readonly #listener: ListingListener;
  /** The videos whose conversion is being followed. */
  readonly #followed = new Set<string>();
  /** Followed videos whose conversion has failed. They are followed again if it is retried. */
  readonly #failed = new Set<string>();
  /** Resolves at the next refresh that succeeds. */
  #refreshed = Promise.withResolvers<void>();
  #pages = 1;
  #latestRefresh = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #changeTimer?: ReturnType<typeof setTimeout>;
  #running?: AbortController;

  constructor(library: Library, listener: ListingListener) {
    this.library = library;
    this.#listener = listener;
  }

  start(): void {
    this.#running?.abort();
    this.#running = new AbortController();
    watchLibraryChanges(() => this.#refreshSoon(), this.#running.signal);
    void this.refresh();
  }

  stop(): void {
    this.#running?.abort();
    this.#running = undefined;
    this.#latestRefresh++;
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

  /** Tells the listener, once, when a video's conversion is over, even if the video is not listed. */
  async follow(added: VideoRecord): Promise<void> {
    const { id } = added;
    if (this.#followed.has(id)) return;
    this.#followed.add(id);
    // The record comes from the list where possible, so that many uploads together cost one request a second.
    const get = async (): Promise<VideoRecord> => {
      await this.#refreshed.promise;
      return this.videos?.find((video) => video.id === id) ?? this.library.get(id);
    };
    // The list does not refresh while the picker is out of the page, so the listener is told only once it is back.
    const video = await followConversion({ get }, { ...added, state: 'waiting' });
    this.#followed.delete(id);
    this.#scheduleRefresh();
    if (video?.state === 'failed') this.#failed.add(id);
    if (video) this.#listener.settled(video);
  }

  /** A newer refresh replaces an older one. It never rejects. */
  async refresh(): Promise<void> {
    if (!this.#running) return;
    const refreshId = ++this.#latestRefresh;
    clearTimeout(this.#timer);
    try {
      const { videos, hasMore } = await this.#fetchPages();
      if (refreshId !== this.#latestRefresh) return;
      Object.assign(this, { videos, hasMore, error: undefined });
      for (const video of videos)
        if (video.state !== 'failed' && this.#failed.delete(video.id)) void this.follow(video);
      this.#refreshed.resolve();
      this.#refreshed = Promise.withResolvers();
    } catch (error) {
      if (refreshId !== this.#latestRefresh) return;
      this.error = error as FramewellError;
    }
    this.#listener.changed();
    if (refreshId === this.#latestRefresh) this.#scheduleRefresh();
  }

  #scheduleRefresh(): void {
    clearTimeout(this.#timer);
    if (this.error || this.#followed.size > 0 || this.videos?.some(isPending))
      this.#timer = setTimeout(() => void this.refresh(), this.error ? RETRY_MS : REFRESH_MS);
  }

  /** Batches a burst of changes into one refresh. */
  #refreshSoon(): void {
    if (this.#changeTimer) return;
    this.#changeTimer = setTimeout(() => {
      this.#changeTimer = undefined;
      void this.refresh();
    }, CHANGES_MS);
  }

  async #fetchPages(): Promise<{ videos: VideoRecord[]; hasMore: boolean }> {
    const videos = [];
    let cursor: string | undefined;
    for (let page = 0; page < this.#pages && (page === 0 || cursor); page++) {
      const search = this.search.trim();
      const found = await this.library.list({ search, cursor, limit: PAGE_SIZE });
      videos.push(...found.videos);
      cursor = found.next ?? undefined;
    }
    return { videos, hasMore: cursor !== undefined };
  }
}
