import { FramewellError } from '../../../core/errors.js';
import { fileChanged, HEAD_BYTES, type Bytes, type ByteSource } from './byte-source.js';
import { DownloadSource } from './download-source.js';
import type { HttpFile } from './http-file.js';
import type { Reply } from './request.js';

/** Reads a file with Range requests, or downloads it where those cannot be used. */
export async function urlSource(file: HttpFile): Promise<ByteSource> {
  try {
    return await file.retry(() => openWithRange(file));
  } catch (error) {
    if (!((error as Error).cause instanceof TypeError)) throw error;
    // Chrome fails a compressed reply to a Range request as it does a lost connection. A request
    // without Range tells the two apart, unless the connection has only just come back.
    const reply = await file.request().catch(() => Promise.reject(error as Error));
    reply.cancel();
    return openWithRange(file).catch(() => file.retry(() => download(file)));
  }
}

async function openWithRange(file: HttpFile): Promise<ByteSource> {
  const reply = await file.request(`0-${HEAD_BYTES - 1}`);
  if (reply.status === 200) {
    const isCompressed = reply.headers.has('Content-Encoding');
    return DownloadSource.open(file, reply, isCompressed ? undefined : lengthOf(reply));
  }
  try {
    const size = reply.status === 416 ? 0 : (statedSize(reply) ?? (await measure(file)));
    if (size) return rangeSource(file, size, reply);
    reply.cancel();
    return size === 0 ? rangeSource(file, 0) : download(file);
  } catch (error) {
    reply.cancel();
    throw error;
  }
}

/** The reply's Content-Length is not used: the body may be compressed, which cannot be seen across origins. */
async function download(file: HttpFile): Promise<ByteSource> {
  const reply = await file.request();
  if (reply.status !== 206) return DownloadSource.open(file, reply);
  reply.cancel();
  throw new FramewellError(
    'network',
    "The video's server sends it only in parts, and hides its size from this page. It must send " +
      '"Access-Control-Expose-Headers: Content-Range".',
  );
}

/** `head` is the unread reply to the first request. The first read from offset 0 uses it instead of a new request. */
function rangeSource(file: HttpFile, size: number, head?: Reply): ByteSource {
  async function requestRange(start: number, end: number, signal: AbortSignal): Promise<Reply> {
    const first = head;
    if (first && start === 0) return ((head = undefined), first);
    const reply = await file.request(`${start}-${end - 1}`, signal);
    if (reply.status !== 416 && (statedSize(reply) ?? size) === size) return reply;
    reply.cancel();
    throw fileChanged();
  }

  return {
    size,
    async stream({ start, end }, receive, signal) {
      for (let at = start; at < end;) {
        at += await file.retry(async () => {
          const reply = await requestRange(at, end, signal);
          // A proxy may answer any Range request with the whole file.
          return streamBody(reply, reply.status === 206 ? 0 : at, end - at, receive);
        }, signal);
      }
    },
  };
}

/**
 * Skips `skip` bytes of a reply's body, passes on at most `length` bytes, and returns how many it passed on. If the
 * connection drops, the bytes so far count. It throws only if there were none.
 */
async function streamBody(
  reply: Reply,
  skip: number,
  length: number,
  receive: (chunk: Bytes) => void,
): Promise<number> {
  let position = -skip;
  try {
    for (let chunk; position <= length && (chunk = await reply.next());) {
      const wanted = chunk.subarray(Math.max(0, -position), length - position);
      position += chunk.length;
      if (wanted.length > 0) receive(wanted);
    }
  } catch (error) {
    if (position <= 0) throw error;
  }
  if (position > length) reply.cancel();
  if (position <= 0) throw new Error('the reply was empty');
  return Math.min(position, length);
}

function statedSize({ headers }: Reply): number | undefined {
  const total = /\/(\d+)$/.exec(headers.get('Content-Range') ?? '');
  return total ? Number(total[1]) : undefined;
}

function lengthOf({ headers }: Reply): number | undefined {
  return headers.has('Content-Length') ? Number(headers.get('Content-Length')) : undefined;
}

/**
 * Finds the file's size where Content-Range is hidden, as it is across origins unless the server exposes it.
 * Content-Length gives the size unless the server caps its replies, so a request checks that no byte follows.
 */
async function measure(file: HttpFile): Promise<number | undefined> {
  async function lengthFor(range?: string): Promise<number | undefined> {
    const reply = await file.request(range);
    reply.cancel();
    return reply.status === 416 ? undefined : lengthOf(reply);
  }
  for (const range of ['0-', undefined]) {
    const size = await lengthFor(range);
    if (size && (await lengthFor(`${size - 1}-${size}`)) === 1) return size;
  }
  return undefined;
}
