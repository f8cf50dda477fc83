import { expose, transfer, type Remote } from 'comlink';
import { settle, toFailure, unwrap } from '../../outcome.js';
import { blobSource, type ByteSource } from '../bytes/byte-source.js';
import { unsupportedCodec } from '../mp4/picture-format.js';
import type { PictureTrack } from '../mp4/picture-track.js';
import { readIndex } from '../mp4/read-index.js';
import type { Description, PageSide, WorkerSide } from '../protocol.js';
import { BlockCache } from './block-cache.js';
import { DecoderPool } from './decoder-pool.js';
import { Lane } from './lane.js';
import { SampleReader } from './sample-reader.js';

interface OpenFile {
  source: ByteSource;
  track: PictureTrack;
  reader: SampleReader;
  lanes: Map<number, Lane>;
}

const pool = new DecoderPool();
const blocks = new BlockCache();
const files = new Map<number, OpenFile>();
let page: Remote<PageSide>;

async function open(video: number, file: Blob | number): Promise<Description> {
  const source: ByteSource =
    typeof file === 'number'
      ? { size: file, read: async (start, end) => unwrap(await page.read(video, start, end)) }
      : blobSource(file);
  const { track, timeline, hasAudio } = await readIndex(source);
  for (const { config } of track.formats) {
    const support = await VideoDecoder.isConfigSupported(config).catch(() => undefined);
    if (!support?.supported) throw unsupportedCodec(config.codec);
  }
  const reader = new SampleReader(source, track, blocks);
  files.set(video, { source, track, reader, lanes: new Map() });
  const { width, height } = track.formats[track.description[track.sampleOf[timeline.pictures[0]]]];
  return { width, height, hasAudio, timeline };
}

function openLane({ track, reader, lanes }: OpenFile, id: number): Lane {
  const lane = new Lane(track, reader, pool, {
    frame: (picture, frame, copied) =>
      void page.frame(id, picture, transfer(frame, [frame]), copied),
    failure: (picture, error) => void page.failure(id, picture, toFailure(error)),
  });
  lanes.set(id, lane);
  return lane;
}

expose({
  connect(pageSide) {
    page = pageSide as Remote<PageSide>;
  },
  setLimits({ decoders, compressedBytes }) {
    blocks.limit = compressedBytes;
    pool.limit = decoders;
    pool.rotate();
  },
  open: (video, file) => settle(() => open(video, file)),
  order(video, lane, order) {
    const file = files.get(video);
    if (file) (file.lanes.get(lane) ?? openLane(file, lane)).order(order);
  },
  closeLane(video, lane) {
    const lanes = files.get(video)?.lanes;
    lanes?.get(lane)?.close();
    lanes?.delete(lane);
  },
  close(video) {
    const file = files.get(video);
    if (!file) return;
    for (const lane of file.lanes.values()) lane.close();
    blocks.forget(file.source);
    files.delete(video);
  },
  countDecoders: () => pool.size,
} satisfies WorkerSide);
