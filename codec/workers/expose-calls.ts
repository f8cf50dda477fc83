import { expose, transferHandlers } from 'comlink';
import { sleep } from '../../core/sleep.js';
import { fromErrorData, toErrorData, type ErrorData } from './errors.js';

const commonCalls = { sleep, now: () => performance.now() };

/** What every worker answers, beside its own calls. */
export type CommonCalls = typeof commonCalls;

/** In a worker: answers a `WorkerHandle`. Whatever a call throws reaches the caller with a code. */
export function exposeCalls(calls: object): void {
  // A worker has its own copy of comlink. The page may share one with the host, and keeps the default.
  transferHandlers.set('throw', {
    ...transferHandlers.get('throw')!,
    serialize: (thrown) => [{ value: toErrorData((thrown as { value: unknown }).value) }, []],
    deserialize(thrown) {
      throw fromErrorData((thrown as { value: ErrorData }).value);
    },
  });
  expose({ ...commonCalls, ...calls });
}
