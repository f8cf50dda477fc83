import type { FramewellError } from '../../core/errors.js';
import { isPending, type VideoRecord } from '../../core/video-record.js';
import { followConversion, watchLibraryChanges, type Library } from '../../runtime/index.js';

const PAGE = 50;
const REFRESH_MS = 1000;
const CHANGES_MS = 100;
const RETRY_MS = 2000;

export interface ListingListener {
  changed(): void;
  /** A video that was being followed is ready, or has failed. */
  arrived(video: VideoRecord): void;
}

/** The pages of a library that are on show, refreshed after a change and while a video is being converted. */
export class Listing {
  /** Undefined until the first answer. */
  videos?: VideoRecord[];
  hasMore = false;
  search = '';
  /** Why the library cannot be listed. */
  error?: FramewellError;
  library: Library;
  readonly #listener: ListingListener;
  /** The videos whose conversion is being followed. */
  readonly #followed = new Set<string>();
  /** Followed videos that have failed. They are followed again if they are tried again. */
  readonly #failed = new Set<string>();
  /** Resolves at the next refresh that succeeds. */
  #refreshed = Promise.withResolvers<void>();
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
    watchLibraryChanges(() => this.#refreshSoon(), this.#running.signal);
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

  /** Tells the listener, once, when a video's conversion is over, even if the video is not listed. */
  async follow(added: VideoRecord): Promise<void> {
    const { id } = added;
    if (this.#followed.has(id)) return;
    this.#followed.add(id);
    // The list answers where it can, so that many uploads cost one request a second.
    const get = async (): Promise<VideoRecord> => {
      await this.#refreshed.promise;
      return this.videos?.find((video) => video.id === id) ?? this.library.get(id);
    };
    // Waiting for a refresh also holds the news back while the picker is out of the page.
    const video = await followConversion({ get }, { ...added, state: 'waiting' });
    this.#followed.delete(id);
    this.#scheduleRefresh();
    if (video?.state === 'failed') this.#failed.add(id);
    if (video) this.#listener.arrived(video);
  }

  /** A newer refresh replaces an older one. It never rejects. */
  async refresh(): Promise<void> {
    if (!this.#running) return;
    const round = ++this.#round;
    clearTimeout(this.#timer);
    try {
      const { videos, hasMore } = await this.#fetchPages();
      if (round !== this.#round) return;
      Object.assign(this, { videos, hasMore, error: undefined });
      for (const video of videos)
        if (video.state !== 'failed' && this.#failed.delete(video.id)) void this.follow(video);
      this.#refreshed.resolve();
      this.#refreshed = Promise.withResolvers();
    } catch (error) {
      if (round !== this.#round) return;
      this.error = error as FramewellError;
    }
    this.#listener.changed();
    if (round === this.#round) this.#scheduleRefresh();
  }

  #scheduleRefresh(): void {
    clearTimeout(this.#timer);
    if (this.error || this.#followed.size > 0 || this.videos?.some(isPending))
      this.#timer = setTimeout(() => void this.refresh(), this.error ? RETRY_MS : REFRESH_MS);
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
      const found = await this.library.list({ search: this.search.trim(), cursor, limit: PAGE });
      videos.push(...found.videos);
      cursor = found.next ?? undefined;
    }
    return { videos, hasMore: cursor !== undefined };
  }
}
