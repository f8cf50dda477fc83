import { wrap, type Remote } from 'comlink';
import source from 'worker:./decode/worker.ts';
import { unlessAborted } from '../abort.js';
import type { FramewellError } from '../errors.js';
import { settle, toError, unwrap, type Outcome } from '../outcome.js';
import { startWorker } from '../start-worker.js';
import type { ByteRange, Bytes, ByteSource } from './bytes/byte-source.js';
import type { PreviewStore } from './preview/preview-store.js';
import { noticesTo, receiveNotices } from './notices.js';
import type { FrameOrigin, PageNotices, WorkerCalls, WorkerNotices } from './protocol.js';
import { memoryFor, settings, settingsListeners } from '../settings.js';

export interface LaneReceiver {
  /** The receiver closes the frame. */
  receive(picture: number, frame: VideoFrame, origin: FrameOrigin): void;
  fail(picture: number, error: FramewellError): void;
}

let lastId = 0;
export const newId = (): number => ++lastId;

/** The one decoding worker, which lives for as long as any video is open. */
export class WorkerLink {
  static current?: WorkerLink;

  readonly remote: Remote<WorkerCalls>;
  readonly tell: WorkerNotices;
  /** Files that the page reads on the worker's behalf, by video. */
  readonly sources = new Map<number, ByteSource>();
  readonly lanes = new Map<number, LaneReceiver>();
  readonly previews = new Map<number, PreviewStore>();
  readonly #reads = new Map<number, AbortController>();
  readonly #worker: Worker;
  readonly #ended = new AbortController();
  #users = 0;

  /** The caller releases it. */
  static acquire(): WorkerLink {
    const link = (WorkerLink.current ??= new WorkerLink());
    link.#users++;
    return link;
  }

  private constructor() {
    this.#worker = startWorker('decode', source, (error) => this.#stop(error));
    this.remote = wrap<WorkerCalls>(this.#worker);
    this.tell = noticesTo(this.#worker);
    receiveNotices(this.#worker, this.#handlers());
    this.#sendLimits();
    settingsListeners.add(this.#sendLimits);
  }

  /** Aborts when the worker is gone: with a coded error if it could not start or has crashed. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  /** A pause that a hidden page does not stretch. It also ends when the worker does. */
  sleep(ms: number): Promise<void> {
    return unlessAborted(this.remote.sleep(ms), this.ended).catch(() => {});
  }

  /** Makes a call that is given up, in the worker too, when one of the `signals` aborts. */
  async call<T>(
    send: (remote: Remote<WorkerCalls>, call: number) => Promise<Outcome<T>>,
    ...signals: (AbortSignal | undefined)[]
  ): Promise<T> {
    for (const signal of signals) signal?.throwIfAborted();
    const call = newId();
    const answer = unlessAborted(send(this.remote, call), ...signals).catch((reason: unknown) => {
      this.tell.cancel(call);
      throw reason;
    });
    return unwrap(await answer);
  }

  /** Closes a video, and ends the worker if that was the last. */
  release(video: number): void {
    this.sources.delete(video);
    this.previews.delete(video);
    // Waiting lets the worker close its decoders, and frames on their way arrive to be closed.
    void this.remote.close(video).then(() => {
      if (--this.#users === 0) this.#stop();
    });
  }

  #stop(failure?: FramewellError): void {
    this.#worker.terminate();
    settingsListeners.delete(this.#sendLimits);
    if (WorkerLink.current === this) WorkerLink.current = undefined;
    this.#ended.abort(failure);
  }

  readonly #sendLimits = (): void => {
    const limits = { decoders: settings.decoders, compressedBytes: memoryFor('compressed') };
    this.tell.setLimits(limits);
  };

  async #read(video: number, read: number, range: ByteRange): Promise<void> {
    const stop = new AbortController();
    const pass = (piece: Bytes): void => this.tell.receive(read, piece);
    this.#reads.set(read, stop);
    const outcome = await settle(() => this.sources.get(video)!.stream(range, pass, stop.signal));
    this.#reads.delete(read);
    this.tell.endRead(read, outcome);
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
      frame: (lane, picture, frame, origin) => {
        const receiver = this.lanes.get(lane);
        if (receiver) receiver.receive(picture, frame, origin);
        else frame.close();
      },
      failure: (lane, picture, failure) => this.lanes.get(lane)?.fail(picture, toError(failure)),
    };
  }
}
