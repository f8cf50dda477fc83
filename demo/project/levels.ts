// An item's opacity and volume at a given time. Items that overlap on a track cross-fade.

import { endOf, FPS } from './project.js';
import type { Item, MusicItem, Project, TitleItem, VideoItem } from './project.js';

/** A tolerance for comparing times: less than a frame, and more than any rounding error. */
const SLACK = 0.01 / FPS;

export const isOn = (item: Item, time: number): boolean =>
  time + SLACK >= item.at && time + SLACK < endOf(item);

/** In a cross-fade the later item fades in on top of the earlier one, so the earlier one need not fade out. */
export function opacityOf(project: Project, item: VideoItem | TitleItem, time: number): number {
  return faded(item, time, Math.max(item.fadeIn, overlapsOf(project, item).start), item.fadeOut);
}

export function volumeOf(project: Project, item: VideoItem | MusicItem, time: number): number {
  const { start, end } = overlapsOf(project, item);
  return (
    item.volume * faded(item, time, Math.max(item.soundIn, start), Math.max(item.soundOut, end))
  );
}

/** How many seconds of an item's start, and of its end, overlap another item on its track. */
export function overlapsOf({ items }: Project, item: Item): { start: number; end: number } {
  const shared = (first: Item, second: Item): number =>
    first.track === second.track && first.at < second.at && endOf(first) <= endOf(second)
      ? endOf(first) - second.at
      : 0;
  return {
    start: Math.max(0, ...items.map((other) => shared(other, item))),
    end: Math.max(0, ...items.map((other) => shared(item, other))),
  };
}

function faded(item: Item, time: number, rise: number, fall: number): number {
  const part = (seconds: number, whole: number): number =>
    whole > 0 ? Math.max(0, Math.min(1, seconds / whole)) : 1;
  return Math.min(part(time - item.at, rise), part(endOf(item) - time, fall));
}
