import { Upload, type DetailedError } from 'tus-js-client';
import { del, get, set } from 'idb-keyval';
import { fileChanged, isReadable } from '../../codec/read/bytes/byte-source.js';
import { unlessAborted } from '../../core/abort.js';
import { isOutage } from '../../core/errors.js';
import { randomId } from '../../core/random-id.js';
import type { VideoRecord } from '../../core/video-record.js';
import type { AddOptions } from './library.js';
import { checked, headersOf, unreachable, type ServerLibraryOptions } from './server-requests.js';

/** Each request carries at most this much, which bounds what a killed server loses. */
const CHUNK_BYTES = 16 * 2 ** 20;
/** A request that has sent nothing for this long is restarted. */
const STALL_MS = 30_000;
const MAX_STALLS = 10;
/** The delays add up to five minutes, after which an upload that has made no progress fails. */
const RETRY_DELAYS = Array.from({ length: 70 }, (_, n) => Math.min(250 * 1.25 ** n, 5000));

/** Only a File can be recognised after a reload. Any other Blob gets an id that lasts as long as the page. */
const blobIds = new WeakMap<Blob, string>();

export interface TusRequest extends AddOptions {
  name: string;
  endpoint: string;
  server: ServerLibraryOptions;
  /** Looks up the video that the upload has become. Until it has answered, the upload stays on the server. */
  recordOf: (id: string) => Promise<VideoRecord>;
}

/** Sends a file by tus. If an earlier call for the same file gave up or its page was closed, this one goes on from there. */
export function uploadByTus(file: Blob, request: TusRequest): Promise<VideoRecord> {
  const { endpoint, name, convert = true, signal } = request;
  if (!blobIds.has(file)) blobIds.set(file, randomId());
  const identity =
    file instanceof File ? [file.name, file.size, file.lastModified] : blobIds.get(file);
  const key = `framewell-upload ${JSON.stringify([endpoint, name, convert, identity])}`;
  return navigator.locks.request(key, { signal }, () => send(file, key, request));
}

/** The upload's URL is stored under `key`. If storing fails, a later call only starts from the beginning. */
async function send(file: Blob, key: string, request: TusRequest): Promise<VideoRecord> {
  const { endpoint, server, name, convert = true, onProgress, signal } = request;
  const stored = await get<{ version: 1; url: string }>(key).catch(() => undefined);
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let video: VideoRecord | undefined;
  let stall: ReturnType<typeof setTimeout> | undefined;
  const progress = { offset: 0, stalls: 0 };
  function onStall(): void {
    void upload.abort();
    if (++progress.stalls < MAX_STALLS) upload.start();
    else reject(unreachable('the upload makes no progress'));
  }
  const upload: Upload = new Upload(file, {
    endpoint,
    uploadUrl: stored?.url,
    metadata: { name, convert: String(convert) },
    chunkSize: CHUNK_BYTES,
    retryDelays: RETRY_DELAYS,
    storeFingerprintForResuming: false,
    onUploadUrlAvailable: () => void set(key, { version: 1, url: upload.url }).catch(() => {}),
    async onBeforeRequest(http) {
      // Sending a file that has changed on disk fails as a lost connection does.
      if (http.getMethod() === 'PATCH' && !(await isReadable(file))) throw fileChanged();
      (http.getUnderlyingObject() as XMLHttpRequest).withCredentials =
        server.credentials === 'include';
      (await headersOf(server)).forEach((value, header) => http.setHeader(header, value));
    },
    async onAfterResponse(http, answer) {
      const status = answer.getStatus();
      // The client starts a new upload whenever its HEAD fails, which is right only for one that has expired.
      if (http.getMethod() !== 'POST' && (status === 404 || status === 410)) return;
      await checked(new Response(answer.getBody() || null, { status }));
      const offset = Number(answer.getHeader('Upload-Offset'));
      if (offset > progress.offset) Object.assign(progress, { offset, stalls: 0 });
      if (offset !== file.size) return;
      const id = answer.getHeader('Framewell-Video');
      if (!id) throw unreachable('the upload is not stored yet');
      video = await request.recordOf(id);
    },
    onProgress(sent) {
      clearTimeout(stall);
      if (sent < file.size) stall = setTimeout(onStall, STALL_MS);
      onProgress?.(sent / file.size);
    },
    onShouldRetry: (error) => isOutage(causeOf(error)),
    onError: (error) => reject(causeOf(error)),
    onSuccess: () => resolve(),
  });
  try {
    signal?.throwIfAborted();
    upload.start();
    await unlessAborted(promise, signal);
    return video!;
  } finally {
    clearTimeout(stall);
    if (video || signal?.aborted) {
      // An upload that cannot be deleted now expires on the server.
      upload.abort(true).catch(() => {});
      await del(key).catch(() => {});
    }
  }
}

function causeOf(error: Error | DetailedError): Error {
  return 'causingError' in error && error.causingError instanceof Error
    ? error.causingError
    : unreachable(error);
}
