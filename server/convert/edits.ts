// ffmpeg fills an empty edit in the middle of a list with the track's start, and puts B-frames that
// follow a cut up to a few frames late. So the filters apply such a list.

import { FramewellError } from '../../core/errors.js';
import type { ContainerEdit } from './container.js';
import type { ProbedHeaders, PacketTimes } from './probe.js';

/** An edit that shows something. */
export type Cut = Required<ContainerEdit>;

export const RAW_TIMES = ['-ignore_editlist', '1'];

/** Each makes the filters' text longer. */
const MOST_CUTS = 200;
/** Less than any track's tick, and more than the rounding of a time in seconds. */
const SLACK = 1e-6;

/** The empty edits after the first that shows something. */
export function gapsIn(edits: ContainerEdit[] = []): ContainerEdit[] {
  const first = edits.findIndex(({ from }) => from !== undefined);
  return edits.filter(({ from }, n) => from === undefined && n > first);
}

/** The picture's edits, unless they are left to ffmpeg. */
export function editsToApply({
  container: { pictureEdits = [] },
}: ProbedHeaders): Cut[] | undefined {
  const cuts = pictureEdits.filter(
    (edit): edit is Cut => edit.from !== undefined && edit.length > 0,
  );
  const hasGaps = gapsIn(pictureEdits).length > 0;
  if (cuts.length < (hasGaps ? 1 : 2)) return undefined;
  const goesBack = cuts.some(({ from }, n) => n > 0 && from + 0.002 < endOf(cuts[n - 1]));
  if (!goesBack && cuts.length <= MOST_CUTS) return cuts;
  if (!hasGaps) return undefined;
  throw new FramewellError(
    'conversion-failed',
    `The file's edit list has gaps, and either goes back in time or has over ${MOST_CUTS} cuts. Export it anew from the program that made it.`,
  );
}

const endOf = ({ from, length }: Cut): number => from + length;

/** A track's packets, which have their raw times, as its edits show them. */
export function editedPackets(packets: PacketTimes[], cuts: Cut[]): PacketTimes[] {
  return packets.map((packet) => {
    const { time } = packet;
    const cut = cuts.findLast((each) => time >= each.from - SLACK && time < endOf(each) - SLACK);
    return cut ? { ...packet, time: time - cut.from + cut.at } : { ...packet, hidden: true };
  });
}

/** The filters that do the same to pictures, and move `origin` to time 0. */
export function editFilters(cuts: Cut[], origin: number): string[] {
  const edge = (seconds: number): string => (seconds - SLACK).toFixed(7);
  const shown = cuts.map((cut) => `between(t,${edge(cut.from)},${edge(endOf(cut))})`);
  const shifts = cuts.map(({ at, from }) => at - from - origin);
  const steps = cuts.map(
    ({ from }, n) => `gte(T,${edge(from)})*(${(shifts[n] - (shifts[n - 1] ?? 0)).toFixed(7)})`,
  );
  return [`select='${shown.join('+')}'`, `setpts='round(PTS+(${steps.join('+')})/TB)'`];
}
