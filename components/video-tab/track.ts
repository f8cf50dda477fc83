import { Backoff } from '../../core/backoff.js';
import type { Video } from '../../runtime/index.js';
import { Thumbnails } from './thumbnails.js';
import type { TimeRange } from './viewport.js';
import { Waveform } from './waveform.js';

const THUMBNAIL_HEIGHT = 48;
/** Newly fetched thumbnails and peaks are painted in batches, this often. */
const REPAINT_MS = 60;
const THUMBNAILS_AT_ONCE = 4;

/** One of the fetches that may run at the same time. */
interface FetchSlot {
  fetcher: Thumbnails | Waveform;
  busy: boolean;
}

/** The thumbnails and the waveform. They are fetched only while the player is not waiting for a frame. */
export class TimelineTrack {
  readonly canvas = document.createElement('canvas');
  /** The waveform as an SVG path. */
  outline = '';
  readonly #thumbnails: Thumbnails;
  readonly #waveform: Waveform;
  readonly #mayFetch: () => boolean;
  readonly #changed: () => void;
  readonly #outage = new Backoff();
  #painted?: { view: TimeRange; width: number; ratio: number };
  /** Stops the fetches that are under way. */
  #stop = new AbortController();
  readonly #slots: FetchSlot[];
  #repaint?: ReturnType<typeof setTimeout>;
  #closed = false;

  constructor(video: Video, mayFetch: () => boolean, changed: () => void) {
    this.#thumbnails = new Thumbnails(video);
    this.#waveform = new Waveform(video);
    const fetchers = [
      ...Array<Thumbnails>(THUMBNAILS_AT_ONCE).fill(this.#thumbnails),
      this.#waveform,
    ];
    this.#slots = fetchers.map((fetcher) => ({ fetcher, busy: false }));
    this.#mayFetch = mayFetch;
    this.#changed = changed;
  }

  /** Paints if anything has changed, and goes on fetching. */
  show(view: TimeRange, width: number): void {
    const ratio = devicePixelRatio;
    const last = this.#painted;
    if (width > 0 && (last?.view !== view || last.width !== width || last.ratio !== ratio)) {
      this.#painted = { view, width, ratio };
      this.canvas.width = Math.round(width * ratio);
      this.canvas.height = Math.round(THUMBNAIL_HEIGHT * ratio);
      this.#thumbnails.paint(this.canvas.getContext('2d')!, view);
      this.outline = this.#waveform.outline(view, width);
    }
    this.#fetch();
  }

  close(): void {
    this.#closed = true;
    this.#stop.abort();
    this.#outage.cancel();
    clearTimeout(this.#repaint);
    this.#thumbnails.close();
  }

  #fetch(): void {
    if (!this.#mayFetch()) {
      this.#stop.abort();
      this.#stop = new AbortController();
    } else if (!this.#closed && !this.#outage.waiting) {
      for (const slot of this.#slots) if (!slot.busy) void this.#runSlot(slot, this.#stop.signal);
    }
  }

  async #runSlot(slot: FetchSlot, signal: AbortSignal): Promise<void> {
    slot.busy = true;
    try {
      while (!signal.aborted && (await slot.fetcher.fetchOne(signal))) {
        this.#outage.reset();
        this.#repaintSoon();
      }
    } catch {
      if (!signal.aborted) this.#outage.schedule(() => this.#fetch());
    }
    slot.busy = false;
    // The player may have got its frame while this fetch was being aborted, so fetching can resume.
    if (signal.aborted && !this.#closed && this.#mayFetch()) this.#fetch();
  }

  #repaintSoon(): void {
    if (this.#closed) return;
    this.#repaint ??= setTimeout(() => {
      this.#repaint = this.#painted = undefined;
      this.#changed();
    }, REPAINT_MS);
  }
}
