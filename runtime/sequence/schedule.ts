import { clamp } from '../../core/numbers.js';
import { DAY, exactRate, TOLERANCE } from '../../core/time.js';
import { findClip, type VideoAsset } from '../asset/asset.js';
import { timeOnCurve, type Curve } from '../asset/curve.js';
import { lengthShown } from '../asset/edges.js';
import { curveFromSpeeds } from '../asset/speeds.js';
import { parseSequence } from './parse-sequence.js';
import { isVideo } from './sequence.js';
import type { ItemMedia, Sequence, SequenceItem, VideoItem } from './sequence.js';

/** When an item is on, in seconds that are whole frames of its sequence. */
export interface ItemTimes {
  /** When its first frame starts. */
  readonly start: number;
  /** When its last frame ends. */
  readonly end: number;
  /** How long its start overlaps an earlier item of its track. */
  readonly crossFadeIn: number;
  /** How long its end overlaps a later item of its track. */
  readonly crossFadeOut: number;
}

/** An item with its defaults worked out. */
export interface ScheduledItem extends ItemTimes {
  readonly item: SequenceItem;
  /** Set for a video item. */
  readonly asset?: VideoAsset;
  /** Seconds into the item to seconds into its clip or file, with the offset added. */
  readonly curve: Curve;
  /** The item that it cross-fades into. */
  readonly next?: ScheduledItem;
}

type Unlinked = { -readonly [Field in keyof ScheduledItem]: ScheduledItem[Field] };

/** `itemsIn` looks this many seconds ahead, so that most calls search a short list. */
const WINDOW = 4;
/** A speed is measured over this many seconds, which is less than any frame. */
const SPEED_STEP = 0.004;

/** A valid sequence, laid out in time. */
export class Schedule {
  readonly sequence: Sequence;
  readonly fps: number;
  readonly frames: number;
  readonly duration: number;
  /** In drawing order. */
  readonly items: readonly ScheduledItem[];
  #window = { from: 0, to: 0, items: [] as ScheduledItem[] };

  constructor(json: Sequence | string) {
    const { assets, items, frameRate } = (this.sequence = parseSequence(json));
    const fps = (this.fps = exactRate(frameRate));
    const byId = new Map(assets.map((asset) => [asset.id, asset]));
    const scheduled = items
      .map((item) => place(item, isVideo(item) ? byId.get(item.asset) : undefined, fps))
      .sort((a, b) => depthOf(a.item) - depthOf(b.item) || a.start - b.start);
    const tracks = Map.groupBy(scheduled, ({ item }) => depthOf(item));
    for (const track of tracks.values()) linkCrossFades(track);
    this.items = scheduled;
    this.duration = scheduled.reduce((latest, { end }) => Math.max(latest, end), 0);
    this.frames = Math.round(this.duration * fps);
  }

  /** When the frame that is on screen at `time` starts. Outside the sequence, that is the first or the last frame. */
  frameTime(time: number): number {
    return clamp(Math.floor((time + TOLERANCE) * this.fps), 0, this.frames - 1) / this.fps;
  }

  /** The items that are on at any time from `from` to `to`, both included. */
  itemsIn(from: number, to = from): ScheduledItem[] {
    if (!(from >= this.#window.from && to < this.#window.to)) {
      const wider = { from: from - WINDOW, to: to + WINDOW };
      this.#window = { ...wider, items: overlapping(this.items, wider.from, wider.to) };
    }
    return overlapping(this.#window.items, from, to);
  }
}

/** Seconds into an item's clip or file at the sequence's `time`. */
export function clipTimeAt({ curve, start, end }: ScheduledItem, time: number): number {
  return timeOnCurve(curve, clamp(time, start, end) - start);
}

/** The time to look an item's frame up by. Backward speeds show the frame that ends there, so that a clip reverses whole. */
export function pictureTimeAt(scheduled: ScheduledItem, time: number): number {
  const isBackward = (scheduled.item as VideoItem).speeds && speedAt(scheduled, time) < 0;
  return clipTimeAt(scheduled, time) - (isBackward ? 2 * TOLERANCE : 0);
}

/** How fast an item moves through its clip at the sequence's `time`. Outside the item, as at its nearer end. */
export function speedAt(scheduled: ScheduledItem, time: number): number {
  const from = clamp(time, scheduled.start, scheduled.end - SPEED_STEP);
  const speed =
    (clipTimeAt(scheduled, from + SPEED_STEP) - clipTimeAt(scheduled, from)) / SPEED_STEP;
  return Math.round(speed * 1e4) / 1e4;
}

/** The length of a sequence in seconds, which is where its last item ends. */
export function sequenceDuration(sequence: Sequence): number {
  return new Schedule(sequence).duration;
}

/** When each item is on and cross-fades, by its id. */
export function itemTimes(sequence: Sequence): Map<string, ItemTimes> {
  return new Map(
    new Schedule(sequence).items.map(({ item, start, end, crossFadeIn, crossFadeOut }) => [
      item.id,
      { start, end, crossFadeIn, crossFadeOut },
    ]),
  );
}

/**
 * Orders items from back to front. Only those of one depth cross-fade, so that music and titles can share a track with
 * the clips.
 */
export const depthOf = ({ track = 0, kind }: Pick<SequenceItem, 'track' | 'kind'>): number =>
  3 * track + (kind === 'audio' ? 0 : kind === 'drawn' ? 2 : 1);

const overlapping = (items: readonly ScheduledItem[], from: number, to: number): ScheduledItem[] =>
  items.filter(({ start, end }) => start <= to && end > from);

function place(item: SequenceItem, asset: VideoAsset | undefined, fps: number): Unlinked {
  const clipLength =
    asset &&
    lengthShown(
      asset,
      isVideo(item) && item.clip ? findClip(asset, item.clip) : { start: 0, end: 0 },
    );
  const { curve: stated, speeds, offset } = item as ItemMedia;
  const curve =
    asset || item.kind === 'audio'
      ? curveOf({
          curve: stated,
          speeds,
          offset: offset ?? (speeds && speeds[0].speed < 0 ? clipLength : 0),
        })
      : curveOf({ offset: item.kind === 'drawn' ? offset : 0 });
  const first = Math.round(item.at * fps);
  // A given length is rounded by its end, so that items which meet in seconds also meet in frames.
  const end =
    item.length === undefined
      ? first + Math.round(playingTime(item as VideoItem, clipLength!, curve) * fps)
      : Math.round((item.at + item.length) * fps);
  const times = { start: first / fps, end: Math.max(first + 1, end) / fps };
  return { item, asset, curve, ...times, crossFadeIn: 0, crossFadeOut: 0 };
}

export function curveOf({ curve, speeds = [{ at: 0, speed: 1 }], offset = 0 }: ItemMedia): Curve {
  return (curve ?? curveFromSpeeds(speeds)).map((key) => ({ ...key, time: key.time + offset }));
}

/** The length of a video item that states none. */
function playingTime(item: VideoItem, length: number, curve: Curve): number {
  const lastKey = (item.curve ?? item.speeds)?.at(-1)!.at ?? 0;
  const beyond = item.curve
    ? -1
    : curve.findIndex(({ time }, i) => i > 0 && (time < 0 || time > length));
  if (beyond < 0) return lastKey > 0 ? lastKey : length;
  const [from, to] = [curve[beyond - 1], curve[beyond]];
  const part = (clamp(to.time, 0, length) - from.time) / (to.time - from.time);
  return clamp(from.at + (to.at - from.at) * part || 0, 0, DAY);
}

/** An item that starts inside an earlier one, and ends after it, cross-fades with it. */
function linkCrossFades(byStart: Unlinked[]): void {
  let running: Unlinked[] = [];
  for (const later of byStart) {
    running = running.filter(({ end }) => end > later.start);
    for (const earlier of running) {
      if (earlier.start === later.start || earlier.end >= later.end) continue;
      const overlap = earlier.end - later.start;
      later.crossFadeIn = Math.max(later.crossFadeIn, overlap);
      if (!earlier.next) Object.assign(earlier, { next: later, crossFadeOut: overlap });
    }
    running.push(later);
  }
}
