import { isOutage } from '../../core/errors.js';
import { lastAtMost } from '../../core/numbers.js';
import type { Video } from '../../runtime/index.js';
import type { TimeRange } from './viewport.js';

const MAX_CACHED = 200;

/** Paints the timeline's row of thumbnails, and fetches the ones that are missing. */
export class Thumbnails {
  readonly #video: Video;
  readonly #fetching = new Set<number>();
  /** Thumbnails by frame number, oldest first. Null for a frame that could not be decoded. */
  readonly #cache = new Map<number, ImageBitmap | null>();
  #visible: number[] = [];
  #height = 0;
  #closed = false;

  constructor(video: Video) {
    this.#video = video;
  }

  paint(context: CanvasRenderingContext2D, { start, span }: TimeRange): void {
    const { width, height } = context.canvas;
    const video = this.#video;
    if (height !== this.#height) this.#clear();
    this.#height = height;
    this.#visible = [];
    if (width * height === 0) return;

    // A slot spans a power of two of frames, so slots stay in place during a pan and split in half during a zoom.
    const natural = (height * Math.max(0.75, video.width / video.height) * span) / width;
    const slotFrames = 2 ** Math.max(0, Math.round(Math.log2(natural * video.frameRate)));
    const slot = slotFrames / video.frameRate;
    const xOf = (time: number): number => Math.round(((time - start) / span) * width);
    for (let n = Math.floor(start / slot); n * slot < start + span; n++) {
      const frame = this.#frameFor(n * slot, slot);
      this.#visible.push(frame);
      // Until its own thumbnail has loaded, a slot shows the one from a coarser zoom level.
      const coarser = [2, 4, 8].map((times) =>
        this.#frameFor(Math.floor(n / times) * times * slot, times * slot),
      );
      const bitmap = [frame, ...coarser]
        .map((index) => this.#cache.get(index))
        .find((cached) => cached !== undefined);
      if (bitmap) cover(context, bitmap, xOf(n * slot), xOf((n + 1) * slot) - xOf(n * slot) - 1);
    }
  }

  /** Fetches one thumbnail that the last `paint` was missing. Returns false if none was, and rejects in an outage. */
  async fetchOne(signal: AbortSignal): Promise<boolean> {
    const frame = this.#visible.find((n) => !this.#cache.has(n) && !this.#fetching.has(n));
    if (frame === undefined) return false;
    this.#fetching.add(frame);
    const bitmap = await this.#video
      .thumbnailAt(this.#video.timeOf(frame), { height: this.#height, signal })
      .catch((error: Error) => (isOutage(error) || signal.aborted ? Promise.reject(error) : null))
      .finally(() => this.#fetching.delete(frame));
    this.#cache.set(frame, bitmap);
    if (this.#closed) this.#clear();
    const oldest = this.#cache.keys().find((cached) => !this.#visible.includes(cached));
    if (this.#cache.size > MAX_CACHED && oldest !== undefined) this.#drop(oldest);
    return true;
  }

  close(): void {
    this.#closed = true;
    this.#visible = [];
    this.#clear();
  }

  /** The slot's first keyframe, which costs one decode, or else its first frame. */
  #frameFor(start: number, length: number): number {
    const video = this.#video;
    const first = video.frameIndexAt(start);
    const key = video.keyframes[lastAtMost(video.keyframes, first - 1) + 1] ?? Infinity;
    return key < video.frameIndexAt(start + length) ? key : first;
  }

  #clear(): void {
    for (const frame of this.#cache.keys()) this.#drop(frame);
  }

  #drop(frame: number): void {
    this.#cache.get(frame)?.close();
    this.#cache.delete(frame);
  }
}

/** Fills a slot with a thumbnail, cropped about its centre. */
function cover(
  context: CanvasRenderingContext2D,
  bitmap: ImageBitmap,
  x: number,
  width: number,
): void {
  const { height } = context.canvas;
  const scale = Math.max(width / bitmap.width, height / bitmap.height);
  const [across, down] = [width / scale, height / scale];
  const [left, top] = [(bitmap.width - across) / 2, (bitmap.height - down) / 2];
  context.drawImage(bitmap, left, top, across, down, x, 0, width, height);
}
