import type { Remote } from 'comlink';
import source from 'worker:./worker/worker.ts';
import type { FramewellError } from '../../core/errors.js';
import { fromErrorData, toErrorData } from '../workers/errors.js';
import { WorkerHandle } from '../workers/worker-handle.js';
import type { FrameOrigin } from './decode/order.js';
import type { ByteRange, Bytes, ByteSource } from './bytes/byte-source.js';
import type { PreviewStore } from './preview/preview-store.js';
import { noticesTo, receiveNotices } from '../workers/notices.js';
import type { PageNotices, WorkerCalls, WorkerNotices } from './protocol.js';
import { memoryFor, settings, settingsListeners } from '../settings.js';

export interface SessionReceiver {
  /** The receiver closes the frame. */
  receive(picture: number, frame: VideoFrame, origin: FrameOrigin): void;
  fail(picture: number, error: FramewellError): void;
}

let lastId = 0;
export const newId = (): number => ++lastId;

/** The one decoding worker, which lives for as long as any video is open. */
export class DecodeWorker extends WorkerHandle<WorkerCalls> {
  static current?: DecodeWorker;

  readonly notify: WorkerNotices;
  /** The files that the page reads on the worker's behalf, by video id. */
  readonly sources = new Map<number, ByteSource>();
  readonly sessions = new Map<number, SessionReceiver>();
  readonly previews = new Map<number, PreviewStore>();
  readonly #reads = new Map<number, AbortController>();

  #users = 0;

  /** Starts the worker if need be. The caller must call `release`. */
  static acquire(): DecodeWorker {
    const worker = (DecodeWorker.current ??= new DecodeWorker());
    worker.#users++;
    return worker;
  }

  private constructor() {
    super('decode', source);
    this.notify = noticesTo(this.port);
    receiveNotices(this.port, this.#handlers());
    this.#sendLimits();
    settingsListeners.add(this.#sendLimits);
  }

  /** Makes a call that is cancelled, in the worker too, when one of the `signals` aborts. */
  async call<T>(
    send: (remote: Remote<WorkerCalls>, call: number) => Promise<T>,
    ...signals: (AbortSignal | undefined)[]
  ): Promise<T> {
    for (const signal of signals) signal?.throwIfAborted();
    const call = newId();
    return this.reply(send(this.remote, call), ...signals).catch((reason: unknown) => {
      this.notify.cancel(call);
      throw reason;
    });
  }

  /** Closes a video, and ends the worker if that was the last. */
  release(video: number): void {
    this.sources.delete(video);
    this.previews.delete(video);
    // Waiting for the reply lets the worker close its decoders, and lets frames in transit arrive and be closed.
    void this.remote.close(video).then(() => {
      if (--this.#users === 0) this.close();
    });
  }

  override close(reason?: unknown): void {
    settingsListeners.delete(this.#sendLimits);
    if (DecodeWorker.current === this) DecodeWorker.current = undefined;
    super.close(reason);
  }

  readonly #sendLimits = (): void => {
    const limits = { decoders: settings.decoders, compressedBytes: memoryFor('compressed') };
    this.notify.setLimits(limits);
  };

  async #read(video: number, read: number, range: ByteRange): Promise<void> {
    const stop = new AbortController();
    const forward = (chunk: Bytes): void => this.notify.receive(read, chunk);
    this.#reads.set(read, stop);
    const streaming = async (): Promise<void> =>
      this.sources.get(video)!.stream(range, forward, stop.signal);
    const failure = await streaming().then(() => undefined, toErrorData);
    this.#reads.delete(read);
    this.notify.endRead(read, failure);
  }

  #handlers(): PageNotices {
    return {
      read: (...read) => void this.#read(...read),
      cancelRead: (read) => this.#reads.get(read)?.abort(),
      preview: (video, frame, preview) => {
        const store = this.previews.get(video);
        if (store) store.add(frame, preview);
        else preview.close();
      },
      frame: (session, picture, frame, origin) => {
        const receiver = this.sessions.get(session);
        if (receiver) receiver.receive(picture, frame, origin);
        else frame.close();
      },
      failure: (session, picture, failure) =>
        this.sessions.get(session)?.fail(picture, fromErrorData(failure)),
    };
  }
}
