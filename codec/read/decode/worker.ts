import { expose, transfer, type Remote } from 'comlink';
import { settle, toFailure, unwrap, type Outcome } from '../../outcome.js';
import { blobSource, type ByteSource } from '../bytes/byte-source.js';
import type { PageSide, WorkerSide } from '../protocol.js';
import { BlockCache } from './block-cache.js';
import { DecoderPool } from './decoder-pool.js';
import { OpenFile } from './open-file.js';

const budgets = { pool: new DecoderPool(), blocks: new BlockCache() };
const files = new Map<number, OpenFile>();
let page: Remote<PageSide>;

function sourceOf(video: number, file: Blob | number): ByteSource {
  if (typeof file !== 'number') return blobSource(file);
  return { size: file, read: async (start, end) => unwrap(await page.read(video, start, end)) };
}

/** Settles `work`, and hands the `parts` of its result over instead of copying them. */
async function handOver<T>(
  work: () => Promise<T>,
  parts: (value: T) => Transferable[],
): Promise<Outcome<T>> {
  const outcome = await settle(work);
  return 'value' in outcome ? transfer(outcome, parts(outcome.value)) : outcome;
}

expose({
  connect(pageSide) {
    page = pageSide as Remote<PageSide>;
  },
  setLimits({ decoders, compressedBytes }) {
    budgets.blocks.limit = compressedBytes;
    budgets.pool.limit = decoders;
    budgets.pool.rotate();
  },
  open: (video, file) =>
    settle(async () => {
      const opened = await OpenFile.open(sourceOf(video, file), budgets);
      files.set(video, opened);
      return opened.description;
    }),
  order: (video, lane, order) =>
    files.get(video)?.order(lane, order, {
      frame: (picture, frame, copied) =>
        void page.frame(lane, picture, transfer(frame, [frame]), copied),
      failure: (picture, error) => void page.failure(lane, picture, toFailure(error)),
    }),
  closeLane: (video, lane) => files.get(video)?.closeLane(lane),
  close(video) {
    files.get(video)?.close();
    files.delete(video);
  },
  sound: (video, start, end) =>
    handOver(
      () => files.get(video)!.sound.read(start, end),
      ({ channels }) => channels.map(({ buffer }) => buffer),
    ),
  peaks: (video, start, end, count) =>
    settle(() => files.get(video)!.sound.peaks(start, end, count)),
  thumbnail: (video, picture, height) =>
    handOver(
      () => files.get(video)!.thumbnail(picture, height),
      (bitmap) => [bitmap],
    ),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  countDecoders: () => budgets.pool.size,
} satisfies WorkerSide);
