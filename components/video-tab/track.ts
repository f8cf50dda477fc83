import { Backoff } from '../../codec/backoff.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import { Thumbnails } from './thumbnails.js';
import type { View } from './viewport.js';
import { Waveform } from './waveform.js';

const THUMBNAIL_HEIGHT = 48;
/** Arrivals are painted together, this often. */
const REPAINT_MS = 60;

/** The thumbnails and the waveform, which fill in whenever the picture is not waiting. */
export class Track {
  readonly canvas = document.createElement('canvas');
  /** The waveform as an SVG path. */
  outline = '';
  readonly #thumbnails: Thumbnails;
  readonly #waveform: Waveform;
  readonly #mayFetch: () => boolean;
  readonly #changed: () => void;
  readonly #outage = new Backoff();
  #painted?: { view: View; width: number; ratio: number };
  #fetching = false;
  #repaint?: ReturnType<typeof setTimeout>;
  #closed = false;

  constructor(file: VideoFile, mayFetch: () => boolean, changed: () => void) {
    this.#thumbnails = new Thumbnails(file);
    this.#waveform = new Waveform(file);
    this.#mayFetch = mayFetch;
    this.#changed = changed;
  }

  /** Paints if anything has changed, and goes on fetching. */
  show(view: View, width: number): void {
    const ratio = devicePixelRatio;
    const last = this.#painted;
    if (width > 0 && (last?.view !== view || last.width !== width || last.ratio !== ratio)) {
      this.#painted = { view, width, ratio };
      this.canvas.width = Math.round(width * ratio);
      this.canvas.height = Math.round(THUMBNAIL_HEIGHT * ratio);
      this.#thumbnails.paint(this.canvas.getContext('2d')!, view);
      this.outline = this.#waveform.outline(view, width);
    }
    void this.#fetch();
  }

  close(): void {
    this.#closed = true;
    this.#outage.cancel();
    clearTimeout(this.#repaint);
    this.#thumbnails.close();
  }

  async #fetch(): Promise<void> {
    if (this.#fetching || this.#outage.waiting) return;
    this.#fetching = true;
    await this.#fetchAll().catch(() => this.#outage.schedule(() => void this.#fetch()));
    this.#fetching = false;
  }

  async #fetchAll(): Promise<void> {
    while (!this.#closed && this.#mayFetch()) {
      if (!(await this.#thumbnails.fetchOne()) && !(await this.#waveform.fetchOne())) break;
      this.#outage.reset();
      this.#repaint ??= setTimeout(() => {
        this.#repaint = this.#painted = undefined;
        this.#changed();
      }, REPAINT_MS);
    }
  }
}
