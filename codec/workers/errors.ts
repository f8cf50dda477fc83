// postMessage drops an error's class and code, so errors are sent between threads as plain data.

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
