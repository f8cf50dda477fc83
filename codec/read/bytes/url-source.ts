import { FramewellError } from '../../errors.js';
import { clamp } from '../../numbers.js';
import { fileChanged, type Bytes, type ByteSource } from './byte-source.js';
import { DownloadSource } from './download-source.js';
import type { HttpFile } from './http-file.js';
import type { Reply } from './request.js';

/** The first request learns the file's size, and brings the whole index of a short video. */
const HEAD_BYTES = 64 * 1024;

/** Reads a file with Range requests, or downloads it where those cannot be used. */
export async function urlSource(file: HttpFile): Promise<ByteSource> {
  try {
    return await file.retry(() => openWithRange(file));
  } catch (error) {
    if (!((error as Error).cause instanceof TypeError)) throw error;
    // Chrome fails a compressed reply to a Range request as it does a lost connection. A request
    // without Range tells the two apart, unless the connection has only just come back.
    const reply = await file.ask().catch(() => Promise.reject(error as Error));
    reply.cancel();
    return openWithRange(file).catch(() => file.retry(() => download(file)));
  }
}

async function openWithRange(file: HttpFile): Promise<ByteSource> {
  const reply = await file.ask(`0-${HEAD_BYTES - 1}`);
  if (reply.status === 200) {
    const isCompressed = reply.headers.has('Content-Encoding');
    return DownloadSource.open(file, reply, isCompressed ? undefined : lengthOf(reply));
  }
  if (reply.status === 416) {
    reply.cancel();
    return rangeSource(file, new Uint8Array(), 0);
  }
  const head = new Uint8Array(HEAD_BYTES);
  const length = await fill(head, reply);
  const size = statedSize(reply) ?? (await measure(file));
  return size === undefined ? download(file) : rangeSource(file, head.subarray(0, length), size);
}

/** The reply may be compressed, which another origin hides, so its stated length is not used. */
async function download(file: HttpFile): Promise<ByteSource> {
  const reply = await file.ask();
  if (reply.status !== 206) return DownloadSource.open(file, reply);
  reply.cancel();
  throw new FramewellError(
    'network',
    "The video's server sends it only in parts, and hides its size from this page. It must send " +
      '"Access-Control-Expose-Headers: Content-Range".',
  );
}

function rangeSource(file: HttpFile, head: Bytes, size: number): ByteSource {
  /** Fills as much of `target` as one reply brings. */
  async function readSome(target: Bytes, start: number): Promise<number> {
    const reply = await file.ask(`${start}-${start + target.length - 1}`);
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
        filled += await file.retry(() => readSome(bytes.subarray(filled), start + filled));
      }
      return bytes;
    },
  };
}

/**
 * Copies a reply's body, less its first `skip` bytes, into `target`, and gives the length copied.
 * What came before a connection was dropped is kept, so only a reply that brought nothing fails.
 */
async function fill(target: Bytes, reply: Reply, skip = 0): Promise<number> {
  let position = -skip;
  try {
    for (let piece; position <= target.length && (piece = await reply.next());) {
      const wanted = piece.subarray(Math.max(0, -position), target.length - position);
      target.set(wanted, Math.max(0, position));
      position += piece.length;
    }
  } catch (error) {
    if (position <= 0) throw error;
  }
  if (position > target.length) reply.cancel();
  return clamp(position, 0, target.length);
}

function statedSize({ headers }: Reply): number | undefined {
  const total = /\/(\d+)$/.exec(headers.get('Content-Range') ?? '');
  return total ? Number(total[1]) : undefined;
}

function lengthOf({ headers }: Reply): number | undefined {
  return headers.has('Content-Length') ? Number(headers.get('Content-Length')) : undefined;
}

/**
 * Another origin hides Content-Range unless its server exposes it, but never Content-Length. That
 * is the file's size unless the server caps its replies, which shows in a byte beyond it.
 */
async function measure(file: HttpFile): Promise<number | undefined> {
  async function lengthFor(range?: string): Promise<number | undefined> {
    const reply = await file.ask(range);
    reply.cancel();
    return reply.status === 416 ? undefined : lengthOf(reply);
  }
  for (const range of ['0-', undefined]) {
    const size = await lengthFor(range);
    if (size && (await lengthFor(`${size - 1}-${size}`)) === 1) return size;
  }
  return undefined;
}
