import { badArgument } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import { randomId } from '../../core/random-id.js';
import { checkTime } from '../../core/time.js';
import type { VideoAsset } from '../asset/asset.js';
import { timeOnCurve } from '../asset/curve.js';
import { parseSequence } from './parse-sequence.js';
import { curveOf, depthOf, Schedule, type ScheduledItem } from './schedule.js';
import type { ItemMedia, ItemPicture, Sequence, SequenceItem } from './sequence.js';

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
  const follows = (other: ScheduledItem): boolean => depthOf(other.item) === depthOf(item);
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

/** Splits an item at a time in the sequence that is outside its fades and cross-fades. The first part keeps the id; the second follows it in `items`. */
export function splitItem(
  sequence: Sequence,
  id: string,
  seconds: number,
  secondId: string = randomId(),
): Sequence {
  const { scheduled, items, toFrame } = find(sequence, id);
  const { item, start, end } = scheduled;
  const {
    fadeIn = 0,
    fadeOut = 0,
    audioFadeIn = 0,
    audioFadeOut = 0,
  } = item as ItemPicture & ItemMedia;
  const at = toFrame(seconds);
  const refuse = (reason: string): never => {
    throw badArgument(`The item "${id}" cannot be split at ${seconds} s: ${reason}.`);
  };
  if (at <= start || at >= end) refuse('each part needs at least a frame');
  const overlaps = items.some(
    (other) =>
      other !== scheduled &&
      depthOf(other.item) === depthOf(item) &&
      other.start < at &&
      other.end > at,
  );
  const isFading =
    at < toFrame(start + Math.max(fadeIn, audioFadeIn)) ||
    at > toFrame(end - Math.max(fadeOut, audioFadeOut));
  if (overlaps || isFading)
    refuse(
      'it fades there, or overlaps another item of its track, and the parts would look different',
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

function partOf(scheduled: ScheduledItem, start: number, end: number): SequenceItem {
  const { item } = scheduled;
  const movesOn =
    start !== scheduled.start && (item.kind === 'drawn' ? item.animated : item.kind !== 'image');
  return changed(item, {
    at: start,
    length: end - start,
    ...(movesOn && later(scheduled, start - scheduled.start)),
  });
}

/** The timing that goes on from `seconds` into an item. If that is negative, it extends the item's first speed. */
function later({ item, curve }: ScheduledItem, seconds: number): ItemMedia {
  const shifted = <Key extends { at: number }>(keys?: readonly Key[]): Key[] | undefined =>
    keys?.map((key) => ({ ...key, at: key.at - seconds }));
  if (item.kind === 'drawn') return { offset: (item.offset ?? 0) + seconds };
  const timing = item as ItemMedia;
  if (timing.curve) return { curve: shifted(timing.curve) };
  const speeds = shifted(timing.speeds);
  const before = timeOnCurve(curveOf({ speeds }), Math.max(0, -seconds));
  return { speeds, offset: timeOnCurve(curve, Math.max(0, seconds)) - before };
}

function find(
  sequence: Sequence,
  id: string,
): {
  scheduled: ScheduledItem;
  items: readonly ScheduledItem[];
  frame: number;
  toFrame: (seconds: number) => number;
} {
  const item = findItem(sequence, id);
  const { items, fps } = new Schedule(sequence);
  const toFrame = (seconds: number): number => (
    checkTime(seconds),
    Math.round(seconds * fps) / fps
  );
  return { scheduled: items.find((each) => each.item === item)!, items, frame: 1 / fps, toFrame };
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
