import { sameYuv } from '../../codec/colour.js';
import { FrameQueue } from '../../codec/read/frames/frame-queue.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import { sameSize } from '../../core/size.js';
import { openUntil } from '../library/open-files.js';
import type { ClipRange } from '../playback/clip-range.js';
import type { ItemView } from '../sequence/layers.js';
import type { ScheduledItem } from '../sequence/schedule.js';
import type { DrawnItem } from '../sequence/sequence.js';
import { drawItem, loadImage } from '../sequence/stills.js';
import { rangeOf } from './frame-plan.js';
import type { ExportJob } from './job.js';

/** Where an export gets the picture of one item. An image's bitmap is its `source`. */
export interface ItemSource extends ItemView {
  video?: {
    file: VideoFile;
    range: ClipRange;
    frames: FrameQueue;
    /** The stream's `avcC` record, if its packets can be copied into this export. */
    record?: Uint8Array;
  };
}

export async function openSource(
  job: ExportJob,
  scheduled: ScheduledItem,
  closed: AbortSignal,
): Promise<ItemSource> {
  const { plan, library } = job;
  const { item, asset } = scheduled;
  if (asset) {
    const file = await openUntil(asset.src, library, closed);
    const record = await joinableRecord(job, file);
    closed.throwIfAborted();
    const video = {
      file,
      record,
      range: rangeOf(scheduled, file.timeline),
      frames: new FrameQueue(file),
    };
    closed.addEventListener('abort', () => video.frames.close());
    return { scheduled, source: null, size: asset, opaque: !file.hasAlpha, video };
  }
  if (item.kind === 'image') {
    const { bitmap, opaque } = await loadImage(item.src, plan, library, closed);
    closed.addEventListener('abort', () => bitmap.close());
    return {
      scheduled,
      source: bitmap,
      size: { width: bitmap.width, height: bitmap.height },
      opaque,
    };
  }
  const drawn = item as DrawnItem;
  const source = drawn.animated ? null : drawItem(job.draw!, drawn, 0, plan);
  closed.addEventListener('abort', () => source?.close());
  return { scheduled, source, size: plan, opaque: false };
}

/** Whether a video has the export's size and rate, which copying needs. */
export const fitsExport = (
  file: VideoFile,
  { plan, size }: Pick<ExportJob, 'plan' | 'size'>,
): boolean => sameSize(file, size) && Math.abs(file.timeline.frameRate - plan.fps) < 0.01;

async function joinableRecord(job: ExportJob, file: VideoFile): Promise<Uint8Array | undefined> {
  const { worker, signal } = job;
  const { record, colour } = await file.worker.call(
    (remote) => remote.streamFacts(file.id),
    signal,
    file.closed,
  );
  const isSame = record && fitsExport(file, job) && sameYuv(colour!, job.colour);
  return isSame && (await worker.reply(worker.remote.admits(record), signal)) ? record : undefined;
}
