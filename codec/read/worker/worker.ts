import { transfer } from 'comlink';
import { fromErrorData, toErrorData, type ErrorData } from '../../workers/errors.js';
import { exposeCalls } from '../../workers/expose-calls.js';
import { blobSource, HEAD_BYTES, type Bytes, type ByteSource } from '../bytes/byte-source.js';
import { CachedFile } from '../bytes/cached-file.js';
import { LruCache } from '../lru-cache.js';
import { noticesTo, receiveNotices } from '../../workers/notices.js';
import type { VideoDescription, PageNotices, WorkerCalls, WorkerNotices } from '../protocol.js';
import { containerOf } from '../tracks/container.js';
import type { Demuxed } from '../tracks/demuxed.js';
import { DecoderPool } from '../decode/decoder-pool.js';
import { OpenFile } from './open-file.js';

let byteLimit = 0;
const budgets = { pool: new DecoderPool(), bytes: new LruCache(() => byteLimit) };
/** By video id. An entry exists from the moment that the video starts to open. */
const sources = new Map<number, CachedFile>();
const files = new Map<number, OpenFile>();
/** The reads that the page is making for this worker, by id. */
const reads = new Map<number, { receive(chunk: Bytes): void; end(failure?: ErrorData): void }>();
let lastRead = 0;
/** The page's calls that it may cancel. */
const calls = new Map<number, AbortController>();
const page = noticesTo<PageNotices>(self);

function sourceOf(video: number, file: Blob | number): ByteSource {
  if (typeof file !== 'number') return blobSource(file);
  return {
    size: file,
    async stream({ start, end }, receive, signal) {
      const read = ++lastRead;
      const ending = new Promise<ErrorData | undefined>((end) => reads.set(read, { receive, end }));
      signal.addEventListener('abort', () => page.cancelRead(read));
      page.read(video, read, { start, end });
      const failure = await ending;
      reads.delete(read);
      if (failure) throw fromErrorData(failure);
    },
  };
}

async function describe(video: number, demuxed?: Demuxed): Promise<VideoDescription> {
  const opened = await OpenFile.open(sources.get(video)!, demuxed, budgets.pool, (...preview) =>
    page.preview(video, ...preview),
  );
  if (sources.has(video)) files.set(video, opened);
  return opened.description;
}

/** Runs a call that the page can cancel. The `parts` of its result are transferred instead of copied. */
async function answer<T>(
  call: number,
  work: (signal: AbortSignal) => Promise<T>,
  parts?: (value: T) => Transferable[],
): Promise<T> {
  const stop = new AbortController();
  calls.set(call, stop);
  const value = await work(stop.signal).finally(() => calls.delete(call));
  return parts ? transfer(value, parts(value)) : value;
}

receiveNotices<WorkerNotices>(self, {
  setLimits({ decoders, compressedBytes }) {
    byteLimit = compressedBytes;
    budgets.bytes.trim();
    budgets.pool.limit = decoders;
    budgets.pool.rebalance();
  },
  receive: (read, chunk) => reads.get(read)?.receive(chunk),
  endRead: (read, failure) => reads.get(read)?.end(failure),
  order: (video, session, order) =>
    files.get(video)?.order(session, order, {
      frame: (picture, frame, origin) => page.frame(session, picture, frame, origin),
      failure: (picture, error) => page.failure(session, picture, toErrorData(error)),
    }),
  closeSession: (video, session) => files.get(video)?.closeSession(session),
  drag: (video, player, drag) => void files.get(video)?.stills.follow(player, drag),
  endDrag: (video, player) => files.get(video)?.stills.endDrag(player),
  forgetPreview: (video, frame) => files.get(video)?.stills.forget(frame),
  cancel: (call) => calls.get(call)?.abort(),
});

exposeCalls({
  async open(video, file) {
    const source = new CachedFile(sourceOf(video, file), budgets.bytes);
    sources.set(video, source);
    source.prefetch({ start: 0, end: HEAD_BYTES });
    const head = await source.read({ start: 0, end: Math.min(source.size, 256) });
    return containerOf(head) === 'mp4' ? describe(video) : 'matroska';
  },
  async bytes(video, range) {
    const source = sources.get(video)!;
    source.readAhead(range.start);
    const bytes = (await source.read(range)).slice();
    return transfer(bytes, [bytes.buffer]);
  },
  openDemuxed: describe,
  close(video) {
    for (const open of [files, sources]) {
      open.get(video)?.close();
      open.delete(video);
    }
  },
  audio: (call, video, start, end) =>
    answer(
      call,
      (signal) => files.get(video)!.audio.read(start, end, signal),
      ({ channels }) => channels.map(({ buffer }) => buffer),
    ),
  peaks: (call, video, start, end, count) =>
    answer(call, (signal) => files.get(video)!.audio.peaks(start, end, count, signal)),
  storedPeaks: (call, video) => answer(call, () => files.get(video)!.stills.storedPeaks()),
  thumbnail: (call, video, frame, size) =>
    answer(
      call,
      (signal) => files.get(video)!.stills.thumbnail(frame, size, signal),
      (bitmap) => [bitmap],
    ),
  streamFacts: (video) => files.get(video)!.copier.facts,
  packets: (call, video, request) =>
    answer(
      call,
      (signal) => files.get(video)!.copier.read(request, signal),
      (packets) => packets.map(({ bytes }) => bytes.buffer),
    ),
  copyableAudio: (video, start, end) => files.get(video)!.audio.copyableConfig(start, end),
  audioPackets: (call, video, start, end) =>
    answer(call, (signal) => files.get(video)!.audio.packets(start, end, signal)),
  countDecoders: () => budgets.pool.size,
} satisfies WorkerCalls);
