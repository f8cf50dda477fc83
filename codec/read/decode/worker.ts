import { expose, transfer } from 'comlink';
import { settle, toFailure, unwrap, type Outcome } from '../../outcome.js';
import { sleep } from '../../sleep.js';
import { blobSource, HEAD_BYTES, type Bytes, type ByteSource } from '../bytes/byte-source.js';
import { CachedFile } from '../bytes/cached-file.js';
import { LruCache } from '../lru-cache.js';
import { noticesTo, receiveNotices } from '../notices.js';
import type { Description, PageNotices, WorkerCalls, WorkerNotices } from '../protocol.js';
import { containerOf } from '../tracks/container.js';
import type { Demuxed } from '../tracks/demuxed.js';
import { DecoderPool } from './decoder-pool.js';
import { OpenFile } from './open-file.js';

let byteLimit = 0;
const budgets = { pool: new DecoderPool(), bytes: new LruCache(() => byteLimit) };
/** By video, from when it starts to open. */
const sources = new Map<number, CachedFile>();
const files = new Map<number, OpenFile>();
/** The reads that the page is making. */
const reads = new Map<number, { receive(piece: Bytes): void; end(outcome: Outcome<void>): void }>();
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
      const ending = new Promise<Outcome<void>>((end) => reads.set(read, { receive, end }));
      signal.addEventListener('abort', () => page.cancelRead(read));
      page.read(video, read, { start, end });
      unwrap(await ending.finally(() => reads.delete(read)));
    },
  };
}

async function describe(video: number, demuxed?: Demuxed): Promise<Description> {
  const opened = await OpenFile.open(sources.get(video)!, demuxed, budgets.pool, (...preview) =>
    page.preview(video, ...preview),
  );
  if (sources.has(video)) files.set(video, opened);
  return opened.description;
}

/** Settles a call that can be cancelled, and hands the `parts` of its result over instead of copying them. */
async function answer<T>(
  call: number,
  work: (signal: AbortSignal) => Promise<T>,
  parts: (value: T) => Transferable[] = () => [],
): Promise<Outcome<T>> {
  const stop = new AbortController();
  calls.set(call, stop);
  const outcome = await settle(() => work(stop.signal));
  calls.delete(call);
  return 'value' in outcome ? transfer(outcome, parts(outcome.value)) : outcome;
}

receiveNotices<WorkerNotices>(self, {
  setLimits({ decoders, compressedBytes }) {
    byteLimit = compressedBytes;
    budgets.bytes.trim();
    budgets.pool.limit = decoders;
    budgets.pool.rotate();
  },
  receive: (read, piece) => reads.get(read)?.receive(piece),
  endRead: (read, outcome) => reads.get(read)?.end(outcome),
  order: (video, lane, order) =>
    files.get(video)?.order(lane, order, {
      frame: (picture, frame, origin) => page.frame(lane, picture, frame, origin),
      failure: (picture, error) => page.failure(lane, picture, toFailure(error)),
    }),
  closeLane: (video, lane) => files.get(video)?.closeLane(lane),
  drag: (video, player, drag) => void files.get(video)?.stills.follow(player, drag),
  endDrag: (video, player) => files.get(video)?.stills.endDrag(player),
  forgetPreview: (video, frame) => files.get(video)?.stills.forget(frame),
  cancel: (call) => calls.get(call)?.abort(),
});

expose({
  open: (video, file) =>
    settle(async () => {
      const source = new CachedFile(sourceOf(video, file), budgets.bytes);
      sources.set(video, source);
      source.prefetch({ start: 0, end: HEAD_BYTES });
      const head = await source.read({ start: 0, end: Math.min(source.size, 256) });
      return containerOf(head) === 'mp4' ? describe(video) : 'matroska';
    }),
  async bytes(video, range) {
    const outcome = await settle(async () => {
      const source = sources.get(video)!;
      source.readAhead(range.start);
      return (await source.read(range)).slice();
    });
    return 'value' in outcome ? transfer(outcome, [outcome.value.buffer]) : outcome;
  },
  openDemuxed: (video, demuxed) => settle(() => describe(video, demuxed)),
  close(video) {
    for (const open of [files, sources]) {
      open.get(video)?.close();
      open.delete(video);
    }
  },
  sound: (call, video, start, end) =>
    answer(
      call,
      (signal) => files.get(video)!.sound.read(start, end, signal),
      ({ channels }) => channels.map(({ buffer }) => buffer),
    ),
  peaks: (call, video, start, end, count) =>
    answer(call, (signal) => files.get(video)!.sound.peaks(start, end, count, signal)),
  storedPeaks: (call, video) => answer(call, () => files.get(video)!.stills.storedPeaks()),
  thumbnail: (call, video, frame, size) =>
    answer(
      call,
      (signal) => files.get(video)!.stills.thumbnail(frame, size, signal),
      (bitmap) => [bitmap],
    ),
  sleep,
  countDecoders: () => budgets.pool.size,
} satisfies WorkerCalls);
