import { cache, frameBytes, type Cached } from './cache.js';

/** A user of the store, which tells it what to keep. */
export interface FrameReader {
  needs(picture: number): boolean;
  /** Whether the reader needs the picture now or expects to need it soon. */
  wants(picture: number): boolean;
  /** A picture has arrived. */
  pictureAdded(picture: number): void;
}

/** All VideoFrames that share one of a decoder's own buffers. The decoder gets it back once all are closed. */
export type Loan = VideoFrame[];

export const isOutstanding = (loan: Loan): boolean => loan.some((frame) => frame.codedWidth > 0);

/** The decoded pictures of one video, shared by all its readers. */
export class FrameStore {
  readonly readers = new Set<FrameReader>();
  /** The size of one cached frame. It is an estimate until a frame has been decoded. */
  frameBytes: number;
  readonly #entries = new Map<number, Required<Cached>>();
  readonly #loans = new Map<number, Loan>();

  constructor(pixels: number) {
    this.frameBytes = pixels * 1.5;
  }

  has(picture: number): boolean {
    return this.#entries.has(picture);
  }

  /** Takes ownership of the frame. A frame on `loan` from a decoder is kept only while a reader wants it. */
  add(picture: number, frame: VideoFrame, loan?: Loan): void {
    if (this.has(picture) || (loan && !this.#isWanted(picture))) return frame.close();
    const entry: Required<Cached> = {
      frame,
      bytes: frameBytes(frame),
      isNeeded: () => this.readers.values().some((reader) => reader.needs(picture)),
      drop: () => {
        this.#entries.delete(picture);
        this.#loans.delete(picture);
        cache.remove(entry);
        frame.close();
      },
    };
    this.#entries.set(picture, entry);
    if (loan) this.#loans.set(picture, loan);
    cache.use(entry);
    for (const reader of [...this.readers]) reader.pictureAdded(picture);
    cache.trim();
  }

  /** A new VideoFrame for a stored picture. The caller closes it. */
  take(picture: number, stamp: VideoFrameInit): VideoFrame | undefined {
    const entry = this.#entries.get(picture);
    if (!entry) return undefined;
    const frame = new VideoFrame(entry.frame, stamp);
    const loan = this.#loans.get(picture);
    loan?.splice(0, loan.length, ...loan.filter((handle) => handle.codedWidth > 0), frame);
    return frame;
  }

  /** Marks `pictures` as just used, the first most recently, and drops borrowed frames that no reader wants. */
  retain(pictures: number[]): void {
    for (const picture of pictures.toReversed()) {
      const entry = this.#entries.get(picture);
      if (entry) cache.use(entry);
    }
    for (const picture of this.#loans.keys()) {
      if (!this.#isWanted(picture)) this.#entries.get(picture)?.drop();
    }
    cache.trim();
  }

  clear(): void {
    for (const entry of this.#entries.values()) entry.drop();
  }

  #isWanted(picture: number): boolean {
    return this.readers.values().some((reader) => reader.wants(picture));
  }
}
