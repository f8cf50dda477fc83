// ffmpeg fills an empty edit in the middle of an edit list with the track's start, and shows the B-frames after a cut
// up to a few frames late. So such a list is applied with filters instead.

import { FramewellError } from '../../core/errors.js';
import type { ContainerEdit } from './container.js';
import type { ProbedHeaders, PacketTimes } from './probe.js';

/** An edit that is not empty. */
export type Cut = Required<ContainerEdit>;

export const RAW_TIMES = ['-ignore_editlist', '1'];

/** The limit on cuts, because each one makes the filter expressions longer. */
const MAX_CUTS = 200;
/** Less than any track's tick, and more than the rounding of a time in seconds. */
const SLACK = 1e-6;

/** The empty edits that come after the first cut. */
export function gapsIn(edits: ContainerEdit[] = []): ContainerEdit[] {
  const first = edits.findIndex(({ from }) => from !== undefined);
  return edits.filter(({ from }, n) => from === undefined && n > first);
}

/** The video track's cuts, or undefined if its edit list is left for ffmpeg to apply. */
export function editsToApply({ container: { videoEdits = [] } }: ProbedHeaders): Cut[] | undefined {
  const cuts = videoEdits.filter((edit): edit is Cut => edit.from !== undefined && edit.length > 0);
  const hasGaps = gapsIn(videoEdits).length > 0;
  if (cuts.length < (hasGaps ? 1 : 2)) return undefined;
  const goesBack = cuts.some(({ from }, n) => n > 0 && from + 0.002 < endOf(cuts[n - 1]));
  if (!goesBack && cuts.length <= MAX_CUTS) return cuts;
  if (!hasGaps) return undefined;
  throw new FramewellError(
    'conversion-failed',
    `The file's edit list has gaps, and either goes back in time or has over ${MAX_CUTS} cuts. Export it anew from the program that made it.`,
  );
}

const endOf = ({ from, length }: Cut): number => from + length;

/** Applies cuts to packets with raw times: each packet is moved to its edited time, or marked as hidden. */
export function editedPackets(packets: PacketTimes[], cuts: Cut[]): PacketTimes[] {
  return packets.map((packet) => {
    const { time } = packet;
    const cut = cuts.findLast((each) => time >= each.from - SLACK && time < endOf(each) - SLACK);
    return cut ? { ...packet, time: time - cut.from + cut.at } : { ...packet, hidden: true };
  });
}

/** Filters that apply the cuts to decoded frames, and move `origin` to time 0. */
export function editFilters(cuts: Cut[], origin: number): string[] {
  const edge = (seconds: number): string => (seconds - SLACK).toFixed(7);
  const shown = cuts.map((cut) => `between(t,${edge(cut.from)},${edge(endOf(cut))})`);
  const shifts = cuts.map(({ at, from }) => at - from - origin);
  const steps = cuts.map(
    ({ from }, n) => `gte(T,${edge(from)})*(${(shifts[n] - (shifts[n - 1] ?? 0)).toFixed(7)})`,
  );
  return [`select='${shown.join('+')}'`, `setpts='round(PTS+(${steps.join('+')})/TB)'`];
}
