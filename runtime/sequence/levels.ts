// How strongly an item is seen and heard at a time of its sequence. Fades are straight lines.

import { clamp } from '../../core/numbers.js';
import type { ScheduledItem } from './schedule.js';
import type { ItemMedia, ItemPicture } from './sequence.js';

/** In a cross-fade the later item fades in on top of the earlier one, which this leaves as it is. */
export function opacityAt(scheduled: ScheduledItem, time: number): number {
  const { opacity = 1, fadeIn = 0, fadeOut = 0 } = scheduled.item as ItemPicture;
  return opacity * faded(scheduled, time, Math.max(fadeIn, scheduled.crossFadeIn), fadeOut);
}

export function volumeAt(scheduled: ScheduledItem, time: number): number {
  const { item, asset, crossFadeIn, crossFadeOut } = scheduled;
  const { volume = 1, audioFadeIn = 0, audioFadeOut = 0 } = item as ItemMedia;
  const [rise, fall] = [Math.max(audioFadeIn, crossFadeIn), Math.max(audioFadeOut, crossFadeOut)];
  return (asset?.volume ?? 1) * volume * faded(scheduled, time, rise, fall);
}

/** Whether an item has audio that is ever heard. */
export function isHeard({ item, asset }: ScheduledItem): boolean {
  const hasAudio = asset ? asset.hasAudio && asset.volume > 0 : item.kind === 'audio';
  return hasAudio && (item as ItemMedia).volume !== 0;
}

export function faded(
  { start, end }: ScheduledItem,
  time: number,
  rise: number,
  fall: number,
): number {
  // The slack keeps rounding from leaving the first frame after a fade a little short of 1.
  const part = (seconds: number, whole: number): number =>
    seconds > whole - 1e-9 || whole === 0 ? 1 : clamp(seconds / whole, 0, 1);
  return Math.min(part(time - start, rise), part(end - time, fall));
}
