import type { Timeline } from '../../codec/read/timeline.js';
import type { Size } from '../../core/size.js';
import { findClip, type ClipId, type VideoAsset } from '../asset/asset.js';
import { ClipRange } from '../playback/clip-range.js';
import { curveOf, pictureTimeAt, type Schedule, type ScheduledItem } from '../sequence/schedule.js';
import type { VideoItem } from '../sequence/sequence.js';

/** Which frames an export has, and what each of them shows. */
export interface FramePlan extends Size {
  fps: number;
  frames: number;
  /** The ticks per second that the frames' times need, if they are not evenly spaced. */
  timescale?: number;
  items: readonly ScheduledItem[];
  /** When a frame starts. For `frames` it gives the end. */
  timeOf(frame: number): number;
  /** The items that are on at any time from `from` to `to`, in drawing order. */
  itemsIn(from: number, to?: number): readonly ScheduledItem[];
  /** The frame of its video that an item shows. */
  sourceFrame(scheduled: ScheduledItem, range: ClipRange, frame: number): number;
}

export function planSequence(schedule: Schedule): FramePlan {
  const { sequence, fps, frames, items } = schedule;
  return {
    width: sequence.width,
    height: sequence.height,
    fps,
    frames,
    items,
    timeOf: (frame) => frame / fps,
    itemsIn: (...times) => schedule.itemsIn(...times),
    sourceFrame: (scheduled, range, frame) =>
      range.frameAt(range.unrounded(pictureTimeAt(scheduled, frame / fps))),
  };
}

/** A clip keeps each of its frames and their times, even if the video's rate varies. */
export function planClip(
  given: VideoAsset,
  clip: ClipId | null,
  video: Size & { timeline: Timeline },
): FramePlan {
  const { width, height, timeline } = video;
  const asset = { ...given, width, height };
  const item: VideoItem = { id: asset.name, asset: asset.id, clip, at: 0 };
  const { first, last, start, duration } = rangeOf({ item, asset }, timeline);
  const items = [
    { item, asset, curve: curveOf({}), start: 0, end: duration, crossFadeIn: 0, crossFadeOut: 0 },
  ];
  return {
    width,
    height,
    fps: timeline.frameRate,
    frames: last - first + 1,
    timescale: timeline.timescale,
    items,
    timeOf: (frame) => timeline.startOf(first + frame) - start,
    itemsIn: () => items,
    sourceFrame: (_, __, frame) => first + frame,
  };
}

/** The frames of a video item's clip. */
export function rangeOf(
  { item, asset }: Pick<ScheduledItem, 'item' | 'asset'>,
  timeline: Timeline,
): ClipRange {
  const { clip = null } = item as VideoItem;
  return new ClipRange(timeline, clip === null ? undefined : findClip(asset!, clip), false);
}
