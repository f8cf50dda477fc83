import { sizeOf } from '../../codec/frame-size.js';
import { badArgument, FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';
import type { FrameSource, SourceListener } from './frame-source.js';
import { TrackFrames } from './track-frames.js';

const FIRST_FRAME_MS = 3000;

/** A video track, which delivers frames without being polled. */
export class TrackSource implements FrameSource {
  readonly latency = 0.1;
  readonly independent = true;
  readonly size: Size;
  readonly #frames: TrackFrames;
  #latest: VideoFrame;
  #listener?: SourceListener;
  #ended = false;

  /** Waits for the first frame, since a track's settings may not give its real size. */
  static async open(track: MediaStreamTrack): Promise<TrackSource> {
    if (track.kind !== 'video' || track.readyState === 'ended')
      throw badArgument('A track to record must be a live video track.');
    const frames = new TrackFrames(track);
    const timer = setTimeout(() => frames.close(), FIRST_FRAME_MS);
    const first = await frames.next();
    clearTimeout(timer);
    if (first) return new TrackSource(frames, first.frame);
    const message =
      'The source sends no picture. An element must be on show, in one piece, and not transformed in 3D.';
    throw new FramewellError('capture-failed', message);
  }

  private constructor(frames: TrackFrames, first: VideoFrame) {
    this.#frames = frames;
    this.#latest = first;
    this.size = sizeOf(first);
    void this.#follow();
  }

  start(listener: SourceListener): void {
    this.#listener = listener;
    if (this.#ended) setTimeout(() => this.#listener?.ended());
  }

  poll(): boolean {
    return false;
  }

  takeLatest(): VideoFrame {
    return this.#latest.clone();
  }

  close(): void {
    this.#listener = undefined;
    this.#frames.close();
    this.#latest.close();
  }

  async #follow(): Promise<void> {
    for (let next; (next = await this.#frames.next());) {
      this.#latest.close();
      this.#latest = next.frame;
      this.#listener?.frame(next.time);
    }
    this.#ended = true;
    this.#listener?.ended();
  }
}
