import { FramewellError, messageOf, type ErrorCode } from '../../core/errors.js';
import { quoted, type Log } from '../log.js';
import { isDiskFull } from '../store/durable.js';

export interface Refusal {
  status: number;
  code: ErrorCode;
  error: string;
}

const STATUSES: Partial<Record<ErrorCode, number>> = {
  'bad-argument': 400,
  'empty-file': 400,
  refused: 403,
  'not-found': 404,
  'not-ready': 409,
  'too-large': 413,
  'storage-failed': 503,
  'disk-full': 507,
};

/** The response for an error. Server-side errors are logged, and the client gets no details of an unexpected one. */
export function refusalOf(thrown: unknown, log: Log): Refusal {
  if (isDiskFull(thrown))
    return { status: 507, code: 'disk-full', error: "The server's disk is full." };
  const known = thrown instanceof FramewellError && STATUSES[thrown.code];
  if (!known || known >= 500)
    log(`A request failed: ${quoted(messageOf(thrown))}`, {
      level: 'error',
      error: messageOf(thrown),
    });
  if (known) return { status: known, code: thrown.code, error: thrown.message };
  return { status: 500, code: 'server-failed', error: 'The server failed. Its log says why.' };
}
