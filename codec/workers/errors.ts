// An error loses its class and its code on the way between threads, so it travels as data.

import { FramewellError, messageOf, type ErrorCode } from '../../core/errors.js';

export interface ErrorData {
  name: 'FramewellError';
  code: ErrorCode;
  message: string;
}

export function toErrorData(thrown: unknown): ErrorData {
  const name = 'FramewellError';
  return thrown instanceof FramewellError
    ? { name, code: thrown.code, message: thrown.message }
    : { name, code: 'worker-failed', message: `The video worker failed: ${messageOf(thrown)}` };
}

export function fromErrorData({ code, message }: ErrorData): FramewellError {
  return new FramewellError(code, message);
}
