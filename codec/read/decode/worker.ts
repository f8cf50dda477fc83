import { expose, transfer, type Remote } from 'comlink';
import { settle, toFailure, unwrap, type Outcome } from '../../outcome.js';
import { ByteCache } from '../bytes/byte-cache.js';
import { blobSource, type Bytes, type ByteSource } from '../bytes/byte-source.js';
import type { PageSide, WorkerSide } from '../protocol.js';
import { DecoderPool } from './decoder-pool.js';
import { OpenFile } from './open-file.js';

const budgets = { pool: new DecoderPool(), bytes: new ByteCache() };
const files = new Map<number, OpenFile>();
/** Who receives the bytes of each read that the page is making. */
const reads = new Map<number, (piece: Bytes) => void>();
let lastRead = 0;
/** The page's calls that it may cancel. */
const calls = new Map<number, AbortController>();
let page: Remote<PageSide>;

function sourceOf(video: number, file: Blob | number): ByteSource {
  if (typeof file !== 'number') return blobSource(file);
  return {
    size: file,
    async stream({ start, end }, receive, signal) {
      const read = ++lastRead;
      reads.set(read, receive);
      signal.addEventListener('abort', () => void page.cancelRead(read));
      unwrap(await page.read(video, read, { start, end }));
    },
  };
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

expose({
  connect(pageSide) {
    page = pageSide as Remote<PageSide>;
  },
  setLimits({ decoders, compressedBytes }) {
    budgets.bytes.limit = compressedBytes;
    budgets.bytes.trim();
    budgets.pool.limit = decoders;
    budgets.pool.rotate();
  },
  open: (video, file) =>
    settle(async () => {
      const opened = await OpenFile.open(
        sourceOf(video, file),
        budgets,
        (frame, preview, isEmbedded) =>
          void page.preview(video, frame, transfer(preview, [preview]), isEmbedded),
      );
      files.set(video, opened);
      return opened.description;
    }),
  receive: (read, piece) => (piece ? reads.get(read)?.(piece) : void reads.delete(read)),
  order: (video, lane, order) =>
    files.get(video)?.order(lane, order, {
      frame: (picture, frame, copied) =>
        void page.frame(lane, picture, transfer(frame, [frame]), copied),
      failure: (picture, error) => void page.failure(lane, picture, toFailure(error)),
    }),
  closeLane: (video, lane) => files.get(video)?.closeLane(lane),
  drag: (video, player, drag) => void files.get(video)?.stills.follow(player, drag),
  endDrag: (video, player) => files.get(video)?.stills.endDrag(player),
  forgetPreview: (video, frame) => files.get(video)?.stills.forget(frame),
  close(video) {
    files.get(video)?.close();
    files.delete(video);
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
  cancel: (call) => calls.get(call)?.abort(),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  countDecoders: () => budgets.pool.size,
} satisfies WorkerSide);
