import { transfer } from 'comlink';
import type { AudioSource } from '../../codec/read/audio/audio-store.js';
import type { Pcm } from '../../codec/read/tracks/pcm.js';
import { SAMPLE_RATE, silence, type Stereo } from '../../codec/write/audio/stereo.js';
import { unlessAborted } from '../../core/abort.js';

import { openUntil } from '../library/open-files.js';
import { WHOLE_FILE, type MediaRange } from '../playback/clip-range.js';
import { isHeard, volumeAt } from '../sequence/levels.js';
import { audioSourceOf } from '../sequence/open-audio.js';
import { clipTimeAt, type ScheduledItem } from '../sequence/schedule.js';
import type { AudioItem } from '../sequence/sequence.js';
import { rangeOf } from './frame-plan.js';
import { mixItem, type MixedItem } from './item-mixer.js';
import { ItemResources, naming, type ExportJob } from './job.js';

/** In seconds. */
const BLOCK = 2;
/** Each block fades into the next over this many samples, since two reads of a file whose times jitter do not quite meet. */
const OVERLAP = 96;

/** Mixes and encodes an export's audio. Each block waits for `turnOf` its end. */
export async function mixAudio(
  job: ExportJob,
  turnOf: (time: number) => Promise<void>,
): Promise<void> {
  const { plan, worker, signal } = job;
  const total = Math.round(plan.timeOf(plan.frames) * SAMPLE_RATE);
  const resources = new ItemResources(signal, (scheduled, closed) =>
    openItem(job, scheduled, closed),
  );
  let encoding: Promise<unknown> = Promise.resolve();
  let overlap: Stereo | undefined;
  for (let first = 0; first < total; first += BLOCK * SAMPLE_RATE) {
    const length = Math.min(BLOCK * SAMPLE_RATE, total - first);
    const [time, mixed] = [first / SAMPLE_RATE, silence(length + OVERLAP)];
    await turnOf(time + BLOCK);
    // One item after another, so that two exports give the same sums.
    for (const scheduled of plan
      .itemsIn(time, time + BLOCK + OVERLAP / SAMPLE_RATE)
      .filter(isHeard))
      await mixItem(await resources.of(scheduled), mixed, first);
    resources.releaseUpTo(time + BLOCK);
    overlap?.forEach((samples, side) =>
      samples.forEach(
        (sample, i) => (mixed[side][i] = sample + ((mixed[side][i] - sample) * i) / OVERLAP),
      ),
    );
    overlap = mixed.map((samples) => samples.slice(length));
    const block = mixed.map((samples) => samples.subarray(0, length));
    await encoding;
    encoding = worker.reply(
      worker.remote.encodeAudio(
        transfer(
          block,
          block.map(({ buffer }) => buffer),
        ),
      ),
      signal,
    );
    encoding.catch(() => {});
  }
  await encoding;
}

async function openItem(
  { plan, library }: ExportJob,
  scheduled: ScheduledItem,
  closed: AbortSignal,
): Promise<MixedItem> {
  const { asset, item, start, end } = scheduled;
  const file = asset && (await openUntil(asset.src, library, closed));
  const { audio }: AudioSource = file ?? audioSourceOf(srcOf(scheduled), library, closed);
  const clipOf = (each: ScheduledItem): MediaRange =>
    file ? rangeOf(each, file.timeline) : WHOLE_FILE;

  /** Whether another item has the same audio on the other side of an edge, as after a split. */
  const runsOn = (time: number, edge: 'start' | 'end'): boolean =>
    plan.items.some((other) => {
      if (
        other[edge] !== time ||
        !other.asset !== !asset ||
        !isHeard(other) ||
        srcOf(other) !== srcOf(scheduled)
      )
        return false;
      const [own, its] = [scheduled, other].map(
        (each) => clipOf(each).start + clipTimeAt(each, time),
      );
      return (
        Math.abs(own - its) < 0.5 / SAMPLE_RATE &&
        volumeAt(scheduled, time) === volumeAt(other, time)
      );
    });

  const read = (from: number, to: number): Promise<Pcm> =>
    unlessAborted(audio.decode(from, to, closed), closed).catch(
      naming(`The audio of "${asset?.name ?? item.id}"`),
    );
  return {
    scheduled,
    clip: clipOf(scheduled),
    cutAtStart: !runsOn(start, 'end'),
    cutAtEnd: !runsOn(end, 'start'),
    read,
  };
}

const srcOf = ({ asset, item }: ScheduledItem): string => asset?.src ?? (item as AudioItem).src;
