// An error loses its class and its code on the way between threads, so it travels as data.

import { FramewellError, messageOf, type ErrorCode } from './errors.js';

export interface Failure {
  code: ErrorCode;
  message: string;
}

export type Outcome<T> = { value: T } | { failure: Failure };

export function toFailure(thrown: unknown): Failure {
  return thrown instanceof FramewellError
    ? { code: thrown.code, message: thrown.message }
    : { code: 'worker-failed', message: `The video worker failed: ${messageOf(thrown)}` };
}

export function toError({ code, message }: Failure): FramewellError {
  return new FramewellError(code, message);
}

export async function settle<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (thrown) {
    return { failure: toFailure(thrown) };
  }
}

export function unwrap<T>(outcome: Outcome<T>): T {
  if ('failure' in outcome) throw toError(outcome.failure);
  return outcome.value;
}
