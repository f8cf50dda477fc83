import { badArgument } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import { randomId } from '../../core/random-id.js';
import { checkTime } from '../../core/time.js';
import type { VideoAsset } from '../asset/asset.js';
import { timeOnCurve } from '../asset/curve.js';
import { parseSequence } from './parse-sequence.js';
import { curveOf, Schedule, type ScheduledItem } from './schedule.js';
import { isVideo, type ItemMedia, type Sequence, type SequenceItem } from './sequence.js';

/** An item whose `id` and `at` may be left out. */
export type NewItem<Item = SequenceItem> = Item extends SequenceItem
  ? { [Field in keyof Item as Exclude<Field, 'id' | 'at'>]: Item[Field] } & {
      id?: string;
      at?: number;
    }
  : never;

/** Adds an asset, or replaces the one that has the same id. */
export function putAsset(sequence: Sequence, asset: VideoAsset): Sequence {
  const index = sequence.assets.findIndex(({ id }) => id === asset.id);
  const assets = index < 0 ? [...sequence.assets, asset] : sequence.assets.with(index, asset);
  return validated({ ...sequence, assets });
}

/** Appends an item to `items`. Without `at`, it starts where the last item of its track ends. */
export function addItem(sequence: Sequence, item: NewItem): Sequence {
  const follows = ({ item: other }: ScheduledItem): boolean =>
    (other.track ?? 0) === (item.track ?? 0) &&
    (other.kind === 'audio') === (item.kind === 'audio');
  const endOfTrack = (): number =>
    new Schedule(sequence).items.filter(follows).reduce((last, { end }) => Math.max(last, end), 0);
  const added = { ...item, id: item.id ?? randomId(), at: item.at ?? endOfTrack() };
  return validated({ ...sequence, items: [...sequence.items, added] });
}

/** Sets fields of an item, such as `at` to move it. A field that is set to undefined is removed. */
export function changeItem(
  sequence: Sequence,
  id: string,
  changes: Partial<SequenceItem>,
): Sequence {
  const item = findItem(sequence, id);
  const next = changed(item, changes);
  // An edit that changes nothing returns the same sequence, so that it need not become an undo step.
  return JSON.stringify(next) === JSON.stringify(item)
    ? sequence
    : replaced(sequence, item, [next]);
}

/** Moves an item's start or end to a time in the sequence. What stays of it shows the same frames at the same times. */
export function trimItem(
  sequence: Sequence,
  id: string,
  edges: { start?: number; end?: number },
): Sequence {
  const { scheduled, frame, toFrame } = find(sequence, id);
  const { start: from = scheduled.start, end: to = scheduled.end } = edges;
  const latest = edges.end === undefined ? scheduled.end - frame : Infinity;
  const start = toFrame(clamp(toFrame(from), 0, latest));
  const end = toFrame(Math.max(start + frame, toFrame(to)));
  if (start === scheduled.start && end === scheduled.end) return sequence;
  return replaced(sequence, scheduled.item, [partOf(scheduled, start, end)]);
}

/** Splits an item at a time in the sequence. The first part keeps the id; the second follows it in `items`. */
export function splitItem(
  sequence: Sequence,
  id: string,
  seconds: number,
  secondId: string = randomId(),
): Sequence {
  const { scheduled, toFrame } = find(sequence, id);
  const { item, start, end } = scheduled;
  const at = toFrame(seconds);
  if (at <= start || at >= end)
    throw badArgument(
      `The item "${id}" cannot be split at ${seconds} s: each part needs at least a frame.`,
    );
  return replaced(sequence, item, [
    changed(partOf(scheduled, start, at), { fadeOut: undefined, audioFadeOut: undefined }),
    changed(partOf(scheduled, at, end), {
      id: secondId,
      fadeIn: undefined,
      audioFadeIn: undefined,
    }),
  ]);
}

/** Removes an item. Its asset stays. */
export function removeItem(sequence: Sequence, id: string): Sequence {
  return replaced(sequence, findItem(sequence, id), []);
}

function partOf(
  { item, start: oldStart }: ScheduledItem,
  start: number,
  end: number,
): SequenceItem {
  const movesOn = start !== oldStart && (isVideo(item) || item.kind === 'audio');
  return changed(item, {
    at: start,
    length: end - start,
    ...(movesOn && later(item, start - oldStart)),
  });
}

/** The timing that goes on from `seconds` into an item. If that is negative, it extends the item's first speed. */
function later(item: ItemMedia, seconds: number): ItemMedia {
  const shifted = <Key extends { at: number }>(keys?: readonly Key[]): Key[] | undefined =>
    keys?.map((key) => ({ ...key, at: key.at - seconds }));
  if (item.curve) return { curve: shifted(item.curve) };
  const speeds = shifted(item.speeds);
  const moved =
    seconds > 0
      ? timeOnCurve(curveOf({ speeds: item.speeds }), seconds)
      : -timeOnCurve(curveOf({ speeds }), -seconds);
  return { speeds, offset: (item.offset ?? 0) + moved };
}

function find(
  sequence: Sequence,
  id: string,
): { scheduled: ScheduledItem; frame: number; toFrame: (seconds: number) => number } {
  const item = findItem(sequence, id);
  const { items, fps } = new Schedule(sequence);
  const toFrame = (seconds: number): number => (
    checkTime(seconds),
    Math.round(seconds * fps) / fps
  );
  return { scheduled: items.find((each) => each.item === item)!, frame: 1 / fps, toFrame };
}

function findItem({ items }: Sequence, id: string): SequenceItem {
  const item = items.find((other) => other.id === id);
  if (item) return item;
  throw badArgument(`The sequence has no item "${id}". It may have been removed.`);
}

function changed(item: SequenceItem, changes: object): SequenceItem {
  const fields = Object.entries({ ...item, ...changes }).filter(([, value]) => value !== undefined);
  return Object.fromEntries(fields) as SequenceItem;
}

function replaced(sequence: Sequence, item: SequenceItem, parts: SequenceItem[]): Sequence {
  return validated({
    ...sequence,
    items: sequence.items.flatMap((other) => (other === item ? parts : other)),
  });
}

function validated(sequence: object): Sequence {
  parseSequence(sequence);
  return sequence as Sequence;
}
