import { expose, transferHandlers } from 'comlink';
import { sleep } from '../../core/sleep.js';
import { fromErrorData, toErrorData, type ErrorData } from './errors.js';

const commonCalls = { sleep, now: () => performance.now() };

/** The calls that every worker has, in addition to its own. */
export type CommonCalls = typeof commonCalls;

/** In a worker: exposes `calls` to a `WorkerHandle`. Whatever a call throws reaches the caller with a code. */
export function exposeCalls(calls: object): void {
  // Only the worker's copy of comlink is changed. The page may share its copy with the host.
  transferHandlers.set('throw', {
    ...transferHandlers.get('throw')!,
    serialize: (thrown) => [{ value: toErrorData((thrown as { value: unknown }).value) }, []],
    deserialize(thrown) {
      throw fromErrorData((thrown as { value: ErrorData }).value);
    },
  });
  expose({ ...commonCalls, ...calls });
}
