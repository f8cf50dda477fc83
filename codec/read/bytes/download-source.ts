import { fileChanged, type Bytes, type ByteSource } from './byte-source.js';
import type { Reply } from './request.js';

/** Pieces move into a Blob in batches of this size, so that the browser can keep them on disk. */
const BATCH_BYTES = 4 * 1024 * 1024;

/**
 * For a server that ignores Range: downloads the file once, and answers each read as soon as its
 * bytes are in.
 */
export async function downloadSource(
  first: Reply,
  askAgain: () => Promise<Reply>,
  retry: (attempt: () => Promise<void>) => Promise<void>,
): Promise<ByteSource> {
  const batches: Blob[] = [];
  let pieces: Bytes[] = [];
  let stored = 0;
  let received = 0;
  let wake: (() => void)[] = [];

  function store(): void {
    if (pieces.length > 0) batches.push(new Blob(pieces));
    pieces = [];
    stored = received;
  }

  async function receive(reply: Reply): Promise<void> {
    // A second attempt starts from the top, with bytes that are already here.
    for (let position = 0, piece; (piece = await reply.next()); position += piece.length) {
      const fresh = piece.subarray(Math.max(0, received - position));
      pieces.push(fresh);
      received += fresh.length;
      if (received - stored >= BATCH_BYTES) store();
      for (const reader of wake) reader();
      wake = [];
    }
  }

  let attempts = 0;
  const finished = retry(async () => receive(attempts++ === 0 ? first : await askAgain()));
  // Readers report a failure. With none waiting it is not an unhandled one.
  finished.catch(() => {});

  // The length of a compressed reply is not the file's.
  const length = first.headers.has('Content-Encoding') ? null : first.headers.get('Content-Length');
  const size = length === null ? await finished.then(() => received) : Number(length);

  return {
    size,
    async read(start, end) {
      while (received < end) {
        const more = new Promise<boolean>((resolve) => wake.push(() => resolve(true)));
        const running = await Promise.race([more, finished.then(() => false)]);
        if (!running && received < end) throw fileChanged();
      }
      if (stored < end) store();
      return new Uint8Array(await new Blob(batches).slice(start, end).arrayBuffer());
    },
  };
}
