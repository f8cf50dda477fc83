import { transfer } from 'comlink';
import type { CopiedPacket } from '../../codec/read/copy/packet-copier.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import type { FrameTimes } from '../../codec/write/export/joined-track.js';
import { Backlog } from '../../codec/write/movie/backlog.js';
import { lastAtMost } from '../../core/numbers.js';
import { RecentFiles } from '../library/open-files.js';
import { layersOf, type SequenceLayer } from '../sequence/layers.js';
import { clipTimeAt } from '../sequence/schedule.js';
import type { DrawnItem } from '../sequence/sequence.js';
import { drawItem } from '../sequence/stills.js';
import { openSource, type ItemSource } from './item-source.js';
import { ItemResources, naming, type ExportJob } from './job.js';
import { fillsFrame, LayerFlattener } from './layer-flattener.js';

/** A layer of one frame, with the video and the frame in it that it shows. */
interface PlannedLayer {
  layer: SequenceLayer;
  source?: ItemSource;
  sourceFrame?: number;
}

/** Frames are decoded, and packets read, this many steps ahead of the writing. */
const STEPS_AHEAD = 6;
/** The most frames to ask for in one step of copying. */
const MAX_COPIED = 256;

/** Writes an export's video. For each frame it decides whether to copy from there on, or to encode it. */
export class VideoExport {
  copied = 0;
  readonly #job: ExportJob;
  readonly #sources: ItemResources<ItemSource>;
  readonly #flattener: LayerFlattener;
  /** The call that the write worker is busy with. The next is prepared meanwhile. */
  #writing: Promise<unknown> = Promise.resolve();

  constructor(job: ExportJob) {
    const { plan, size, library, signal } = job;
    const recent = new RecentFiles(library);
    this.#job = job;
    this.#flattener = new LayerFlattener(plan, size, signal);
    this.#sources = new ItemResources(signal, (scheduled, closed) => {
      if (scheduled.asset) recent.touch(scheduled.asset.src);
      return openSource(job, scheduled, closed);
    });
    signal.addEventListener('abort', () => recent.close());
  }

  /** It waits for `read` whenever it has read up to a time, and tells `written` the number of frames so far. */
  async run(
    read: (time: number) => Promise<void>,
    written: (frames: number) => void,
  ): Promise<void> {
    const { plan, signal } = this.#job;
    const steps = new Backlog();
    let last = Promise.resolve();
    let copiedUpTo: { file: VideoFile; picture: number } | undefined;
    for (let next = 0; next < plan.frames;) {
      const frame = next;
      const layers = await this.#layersOf(frame);
      const video = this.#unchanged(layers)?.source!.video;
      const picture = video?.file.timeline.pictures[layers[0].sourceFrame!] ?? 0;
      const continues = copiedUpTo?.file === video?.file && copiedUpTo?.picture === picture;
      const packets = video ? await this.#packetsFrom(frame, layers[0], continues) : [];
      copiedUpTo =
        packets.length > 0 ? { file: video!.file, picture: picture + packets.length } : undefined;
      if (packets.length === 0)
        for (const { source, sourceFrame } of layers) source?.video?.frames.expect(sourceFrame!);

      const end = (next += packets.length || 1);
      const step = async (): Promise<void> => {
        signal.throwIfAborted();
        await (packets.length > 0
          ? this.#copy(frame, video!.record!, packets)
          : this.#encode(frame, layers));
        this.#sources.releaseUpTo(plan.timeOf(end));
        written(end);
      };
      steps.add((last = last.then(step)));
      await steps.drainTo(STEPS_AHEAD);
      await read(plan.timeOf(end));
    }
    await steps.drainTo(0);
    await this.#writing;
  }

  /** The layers of a frame that can be seen. */
  async #layersOf(frame: number): Promise<PlannedLayer[]> {
    const { plan } = this.#job;
    const items = plan.itemsIn(plan.timeOf(frame)).filter(({ item }) => item.kind !== 'audio');
    return this.#plan(
      frame,
      await Promise.all(items.map((scheduled) => this.#sources.of(scheduled))),
    );
  }

  #plan(frame: number, sources: ItemSource[]): PlannedLayer[] {
    const { plan } = this.#job;
    const layers = layersOf(sources, plan.timeOf(frame), plan)
      .filter(({ alpha }) => alpha > 0)
      .map((layer): PlannedLayer => {
        // The bars of a cross-fade name an item too, and have a bitmap that is not its own.
        const source = sources.find(
          ({ scheduled, source }) => scheduled.item === layer.item && source === layer.source,
        );
        const sourceFrame =
          source?.video && plan.sourceFrame(source.scheduled, source.video.range, frame);
        return { layer, source, sourceFrame };
      });
    const cover = layers.findLastIndex(
      ({ layer, source }) => source?.opaque && layer.alpha === 1 && fillsFrame(layer, plan),
    );
    return layers.slice(Math.max(0, cover));
  }

  /** The only layer, if it is a frame of a video that can be copied, and nothing changes it. */
  #unchanged([first, ...others]: PlannedLayer[]): PlannedLayer | undefined {
    const isWhole =
      first?.source?.video?.record &&
      first.layer.alpha === 1 &&
      fillsFrame(first.layer, this.#job.plan);
    return isWhole && others.length === 0 ? first : undefined;
  }

  /** The packets that can be copied for the frames from `frame` on. */
  async #packetsFrom(
    frame: number,
    { source, sourceFrame }: PlannedLayer,
    continues: boolean,
  ): Promise<CopiedPacket[]> {
    const { plan, signal } = this.#job;
    const { file } = source!.video!;
    const { keyFrames, pictures } = file.timeline;
    // A video in which every frame is marked as a keyframe lists none.
    const mayStart =
      keyFrames.length === 0 || keyFrames[lastAtMost(keyFrames, sourceFrame!)] === sourceFrame;
    if (!continues && !mayStart) return [];

    const picture = pictures[sourceFrame!];
    let count = 1;
    for (; count < MAX_COPIED && frame + count < plan.frames; count++) {
      if (plan.timeOf(frame + count) >= source!.scheduled.end) break;
      const later = this.#unchanged(await this.#layersOf(frame + count));
      if (!later || later.source !== source || pictures[later.sourceFrame!] !== picture + count)
        break;
    }
    // In slow motion or backwards, a keyframe that is copied by itself would only interrupt the encoder.
    if (count === 1 && !continues && plan.frames > 1) return [];
    const request = {
      picture,
      count,
      continues,
      upcoming: Math.round((source!.scheduled.end - plan.timeOf(frame)) * plan.fps),
    };
    return file.worker.call(
      (remote, call) => remote.packets(call, file.id, request),
      signal,
      file.closed,
    );
  }

  #copy(first: number, record: Uint8Array, copied: CopiedPacket[]): Promise<void> {
    const packets = copied.map(({ picture, key, bytes }) => ({
      key,
      bytes,
      ...this.#timesOf(first + picture),
    }));
    const buffers = copied.map(({ bytes }) => bytes.buffer);
    this.copied += packets.length;
    return this.#send(this.#job.worker.remote.copyPackets(record, transfer(packets, buffers)));
  }

  async #encode(frame: number, planned: PlannedLayer[]): Promise<void> {
    const { plan, worker, draw, signal } = this.#job;
    const owned: (VideoFrame | ImageBitmap)[] = [];
    try {
      for (const { layer, source } of planned) {
        if (layer.source) continue;
        const { video, scheduled } = source!;
        layer.source = video
          ? await video.frames
              .take(signal)
              .catch(
                naming(
                  `The picture of "${scheduled.asset!.name}" at ${plan.timeOf(frame).toFixed(2)} s of the export`,
                ),
              )
          : drawItem(
              draw!,
              scheduled.item as DrawnItem,
              clipTimeAt(scheduled, plan.timeOf(frame)),
              plan,
            );
        owned.push(layer.source);
      }
      const layers = await this.#flattener.flatten(planned.map(({ layer }) => layer));
      const moved = layers.flatMap((layer): Transferable[] =>
        'frame' in layer ? [layer.frame] : layer.image ? [layer.image.data.buffer] : [],
      );
      return this.#send(worker.remote.encodeFrame(transfer(layers, moved), this.#timesOf(frame)));
    } finally {
      for (const each of owned) each.close();
    }
  }

  /** Waits for the call before this one. */
  async #send(call: Promise<unknown>): Promise<void> {
    const { worker, signal } = this.#job;
    const before = this.#writing;
    (this.#writing = worker.reply(call, signal)).catch(() => {});
    await before;
  }

  #timesOf(frame: number): FrameTimes {
    const { plan } = this.#job;
    const time = plan.timeOf(frame);
    return { time, duration: plan.timeOf(frame + 1) - time };
  }
}
