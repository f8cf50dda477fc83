import { fileChanged, type Bytes, type ByteSource } from './byte-source.js';
import { downloadSource } from './download-source.js';
import { request, retrying, type Reply, type RequestOptions } from './request.js';

type Ask = (range: string) => Promise<Reply>;
type Retry = <T>(attempt: () => Promise<T>) => Promise<T>;

/** The first request learns the file's size, and brings the whole index of a short video. */
const HEAD_BYTES = 64 * 1024;

/** Reads a URL with Range requests. Aborting `closed` ends them all. */
export function urlSource(
  url: string,
  options: RequestOptions,
  closed: AbortSignal,
): Promise<ByteSource> {
  const ask: Ask = (range) => request(url, range, options, closed);
  const retry: Retry = (attempt) => retrying(url, closed, attempt);

  return retry(async () => {
    const reply = await ask(`0-${HEAD_BYTES - 1}`);
    if (reply.status === 200) return downloadSource(reply, () => ask('0-'), retry);
    if (reply.status === 416) {
      reply.cancel();
      return rangeSource(new Uint8Array(), 0, ask, retry);
    }
    const head = new Uint8Array(HEAD_BYTES);
    const length = await fill(head, reply);
    const size = statedSize(reply) ?? (await measure(ask));
    return rangeSource(head.subarray(0, length), size, ask, retry);
  });
}

function rangeSource(head: Bytes, size: number, ask: Ask, retry: Retry): ByteSource {
  /** Fills as much of `target` as the server cares to send in one reply. */
  async function readSome(target: Bytes, start: number): Promise<number> {
    const reply = await ask(`${start}-${start + target.length - 1}`);
    if (reply.status === 416 || (statedSize(reply) ?? size) !== size) {
      reply.cancel();
      throw fileChanged();
    }
    // A cache in between may answer any request with the whole file.
    const length = await fill(target, reply, reply.status === 206 ? 0 : start);
    if (length === 0) throw new Error('the reply was empty');
    return length;
  }

  return {
    size,
    async read(start, end) {
      const bytes = new Uint8Array(end - start);
      const known = head.subarray(start, end);
      bytes.set(known);
      for (let filled = known.length; filled < bytes.length;) {
        filled += await retry(() => readSome(bytes.subarray(filled), start + filled));
      }
      return bytes;
    },
  };
}

/** Copies a reply's body, less its first `skip` bytes, into `target`. Returns the length copied. */
async function fill(target: Bytes, reply: Reply, skip = 0): Promise<number> {
  let position = -skip;
  for (let piece; (piece = await reply.next());) {
    const wanted = piece.subarray(Math.max(0, -position), target.length - position);
    target.set(wanted, Math.max(0, position));
    position += piece.length;
    if (position > target.length) {
      reply.cancel();
      return target.length;
    }
  }
  return Math.max(0, position);
}

function statedSize(reply: Reply): number | undefined {
  const total = /\/(\d+)$/.exec(reply.headers.get('Content-Range') ?? '');
  return total ? Number(total[1]) : undefined;
}

/** Another origin hides Content-Range unless its server exposes it, but never Content-Length. */
async function measure(ask: Ask): Promise<number> {
  const reply = await ask('0-');
  reply.cancel();
  const length = reply.headers.get('Content-Length');
  if (length === null) throw new Error('the server exposes neither Content-Range nor a length');
  return Number(length);
}
