import { wrap, type Remote } from 'comlink';
import { unlessAborted } from '../../core/abort.js';
import { FramewellError, messageOf } from '../../core/errors.js';
import { sleep } from '../../core/sleep.js';
import { settings } from '../settings.js';
import { fromErrorData, type ErrorData } from './errors.js';
import type { CommonCalls } from './expose-calls.js';

const URL_SETTINGS = { decode: 'workerUrl', write: 'writerUrl', matroska: 'matroskaUrl' } as const;

type WorkerName = keyof typeof URL_SETTINGS;

/** A sleep function for each running worker, the oldest worker first. */
const timers = new Set<(ms: number) => Promise<void>>();

/** The page's end of a worker. The caller closes it. */
export class WorkerHandle<Calls> {
  readonly remote: Remote<Calls> & Remote<CommonCalls>;
  protected readonly port: Worker;
  readonly #ended = new AbortController();
  readonly #timer = (ms: number): Promise<void> => this.reply(this.remote.sleep(ms));

  constructor(name: WorkerName, source: string) {
    this.port = startWorker(name, source, (error) => this.close(error));
    this.remote = wrap(this.port) as typeof this.remote;
    timers.add(this.#timer);
  }

  /** Aborts when the worker has ended. If it failed to start or crashed, the reason is a FramewellError. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  /** Waits for a call of `remote`. Rejects with the call's error, or once the worker is gone or a signal aborts. */
  reply<T>(call: Promise<T>, ...signals: (AbortSignal | undefined)[]): Promise<T> {
    const coded = call.catch((thrown: ErrorData | Error) =>
      Promise.reject(thrown instanceof Error ? thrown : fromErrorData(thrown)),
    );
    return unlessAborted(coded, ...signals, this.ended);
  }

  close(reason?: unknown): void {
    timers.delete(this.#timer);
    this.port.terminate();
    this.#ended.abort(reason);
  }
}

/** Sleeps on a running worker's timer, since Chrome throttles a hidden page's timers to one a second. */
export function backgroundSleep(ms: number): Promise<void> {
  const due = performance.now() + ms;
  const timer = [...timers].at(-1) ?? sleep;
  return timer(ms).catch(() => backgroundSleep(due - performance.now()));
}

/** Starts a worker from its embedded `source`, or from where the host serves it. */
function startWorker(
  name: WorkerName,
  source: string,
  onFailure: (error: FramewellError) => void,
): Worker {
  const failed = (detail = 'it could not be loaded'): FramewellError =>
    new FramewellError(
      'worker-failed',
      `The video worker failed (${detail}). If the page's Content-Security-Policy forbids workers ` +
        `from a Blob, serve framewell/${name}-worker.js and pass its address to ` +
        `configure({ ${URL_SETTINGS[name]} }).`,
    );
  const embedded = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  try {
    const worker = new Worker(settings[URL_SETTINGS[name]] ?? embedded, {
      name: `framewell ${name}`,
    });
    worker.onerror = (event) => {
      event.preventDefault();
      onFailure(failed(event.message));
    };
    return worker;
  } catch (error) {
    throw failed(messageOf(error));
  } finally {
    URL.revokeObjectURL(embedded);
  }
}
