import { FramewellError } from '../../codec/errors.js';
import { sizeOf, type Size } from '../../codec/size.js';
import type { Feed, FeedListener } from './feed.js';
import { TrackPictures } from './track-pictures.js';

const FIRST_PICTURE_MS = 3000;

/** A video track, which sends its pictures by itself. */
export class TrackFeed implements Feed {
  readonly latency = 0.1;
  readonly independent = true;
  readonly size: Size;
  readonly #pictures: TrackPictures;
  #latest: VideoFrame;
  #listener?: FeedListener;
  #ended = false;

  /** Waits for the first picture, since a track's settings may not give its real size. */
  static async open(track: MediaStreamTrack): Promise<TrackFeed> {
    if (track.kind !== 'video' || track.readyState === 'ended') {
      throw new FramewellError('bad-argument', 'A track to record must be a live video track.');
    }
    const pictures = new TrackPictures(track);
    const timer = setTimeout(() => pictures.close(), FIRST_PICTURE_MS);
    const first = await pictures.next();
    clearTimeout(timer);
    if (first) return new TrackFeed(pictures, first.frame);
    const message =
      'The source sends no picture. An element must be on show, in one piece, and not transformed in 3D.';
    throw new FramewellError('capture-failed', message);
  }

  private constructor(pictures: TrackPictures, first: VideoFrame) {
    this.#pictures = pictures;
    this.#latest = first;
    this.size = sizeOf(first);
    void this.#follow();
  }

  start(listener: FeedListener): void {
    this.#listener = listener;
    if (this.#ended) setTimeout(() => this.#listener?.ended());
  }

  look(): boolean {
    return false;
  }

  takeLatest(): VideoFrame {
    return this.#latest.clone();
  }

  close(): void {
    this.#listener = undefined;
    this.#pictures.close();
    this.#latest.close();
  }

  async #follow(): Promise<void> {
    for (let next; (next = await this.#pictures.next());) {
      this.#latest.close();
      this.#latest = next.frame;
      this.#listener?.picture(next.time);
    }
    this.#ended = true;
    this.#listener?.ended();
  }
}
