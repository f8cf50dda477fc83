import type { VideoFile } from '../video-file.js';
import { Cursor } from './cursor.js';
import { AT_REST, NO_PLAN, planFor, patternAfter } from './prefetch.js';

interface FrameRequest {
  resolve(frame: VideoFrame): void;
  reject(reason: unknown): void;
}

/** When many calls are waiting, at most this many frames are ordered at a time. */
const BATCH = 256;

/** Answers `frameAt` calls, which may overlap, and prefetches the frames that are likely to be asked for next. */
export class FrameRequests {
  readonly #file: VideoFile;
  readonly #closed: AbortSignal;
  readonly #cursor: Cursor;
  /** The calls waiting for each frame, the oldest call first. */
  readonly #waiting = new Map<number, Set<FrameRequest>>();
  #batch: number[] = [];
  #pattern = AT_REST;
  #planning = false;

  constructor(file: VideoFile, closed: AbortSignal) {
    this.#file = file;
    this.#closed = closed;
    this.#cursor = new Cursor(file, () => this.#answer());
    closed.addEventListener('abort', () => {
      this.#cursor.close();
      for (const frame of this.#waiting.keys()) this.#reject(frame, closed.reason);
    });
  }

  /** The caller closes the frame. */
  async request(frame: number, signal?: AbortSignal): Promise<VideoFrame> {
    this.#closed.throwIfAborted();
    signal?.throwIfAborted();
    this.#pattern = patternAfter(this.#pattern, frame);
    this.#cursor.forgetFailures();
    this.#planSoon();
    return this.#cursor.take(frame) ?? this.#wait(frame, signal);
  }

  #wait(frame: number, signal?: AbortSignal): Promise<VideoFrame> {
    const { promise, ...request } = Promise.withResolvers<VideoFrame>();
    const requests = this.#waiting.get(frame) ?? new Set();
    this.#waiting.set(frame, requests.add(request));
    if (!signal) return promise;

    const abort = (): void => {
      if (!requests.delete(request)) return;
      request.reject(signal.reason);
      if (requests.size > 0) return;
      this.#waiting.delete(frame);
      if (this.#pattern.frame === frame) this.#pattern = AT_REST;
      this.#planSoon();
    };
    signal.addEventListener('abort', abort);
    return promise.finally(() => signal.removeEventListener('abort', abort));
  }

  /** Calls made together are planned together. */
  #planSoon(): void {
    if (this.#planning) return;
    this.#planning = true;
    queueMicrotask(() => {
      this.#planning = false;
      if (!this.#closed.aborted) this.#plan();
    });
  }

  #plan(): void {
    // Sweeping forwards from the oldest call's frame decodes each GOP once, and lets no call starve.
    const [oldest] = this.#waiting.keys();
    const { frameCount } = this.#file.timeline;
    const distance = (frame: number): number => (frame - oldest + frameCount) % frameCount;
    const sweep = [...this.#waiting.keys()].sort((a, b) => distance(a) - distance(b));
    this.#batch = sweep.slice(0, BATCH);

    const plan =
      this.#pattern === AT_REST || sweep.length > BATCH
        ? NO_PLAN
        : planFor(this.#pattern, this.#file.timeline, this.#cursor.frameBudget());
    this.#cursor.follow({ ...plan, need: this.#batch, ahead: [...plan.need, ...plan.ahead] });
    this.#answer();
  }

  #answer(): void {
    const before = this.#batch.length;
    this.#batch = this.#batch.filter((frame) => !this.#settle(frame));
    // What has been handed out is no longer needed, and must not keep the cache over its budget.
    this.#cursor.narrowTo(this.#batch);
    if (before > 0 && this.#batch.length === 0 && this.#waiting.size > 0) this.#planSoon();
  }

  /** Settles the calls for a frame that has arrived or failed. Returns true if none is left waiting. */
  #settle(frame: number): boolean {
    const failure = this.#cursor.failureOf(frame);
    if (failure) this.#reject(frame, failure);
    const requests = this.#waiting.get(frame) ?? new Set();
    for (const request of requests) {
      const picture = this.#cursor.take(frame);
      if (!picture) return false;
      requests.delete(request);
      request.resolve(picture);
    }
    this.#waiting.delete(frame);
    return true;
  }

  #reject(frame: number, reason: unknown): void {
    for (const request of this.#waiting.get(frame) ?? []) request.reject(reason);
    this.#waiting.delete(frame);
  }
}
