import { FramewellError } from '../../core/errors.js';

const busy = new WeakSet<object>();

/** Marks a source as being recorded, until the controller aborts. */
export function claim(source: object): AbortController {
  if (busy.has(source)) {
    const message = 'This source is being recorded. Stop that first.';
    throw new FramewellError('already-recording', message);
  }
  const stopping = new AbortController();
  busy.add(source);
  stopping.signal.addEventListener('abort', () => busy.delete(source));
  return stopping;
}
