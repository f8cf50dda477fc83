import { clamp } from '../../../core/numbers.js';
import type { Schedule, ScheduledItem } from '../../sequence/schedule.js';

/** An item that is not on, and the start of the sequence's frame that it would show first. */
export interface NearbyItem {
  scheduled: ScheduledItem;
  frameTime: number;
  isAfterJump: boolean;
}

/** How long before an item its first frames are decoded, and how long before it its file is opened, in seconds. */
export const NOTICE = { frames: 1.5, file: 6 };
/** Each waiting video holds a decoder and a few frames. */
const MAX_WAITING = 5;

/**
 * The items to have ready besides those that are on at `frameTime`, the soonest first. A sequence that stands still
 * may start, or be stepped back. `jump` is a frame that it is about to go to.
 */
export function nearbyItems(
  schedule: Schedule,
  frameTime: number,
  rate: number,
  jump?: { to: number; after: number },
): NearbyItem[] {
  const reach = NOTICE.frames * clamp(Math.abs(rate), 1, 4);
  const frame = 1 / schedule.fps;
  const around = (
    time: number,
    seconds: number,
    after: number,
    isAfterJump = false,
  ): (NearbyItem & { wait: number })[] => {
    const [from, to] =
      rate < 0
        ? [time - seconds, time]
        : [time - (rate === 0 && after === 0 ? 4 * frame : 0), time + seconds];
    return schedule.itemsIn(from, to).map((scheduled) => {
      const entry = schedule.frameTime(clamp(time, scheduled.start, scheduled.end - frame));
      return { scheduled, frameTime: entry, isAfterJump, wait: after + Math.abs(entry - time) };
    });
  };
  const seen = new Set(schedule.itemsIn(frameTime));
  let videos = 0;
  return [
    ...around(frameTime, reach, 0),
    ...(jump ? around(jump.to, Math.max(0, reach - jump.after), jump.after, true) : []),
  ]
    .sort((a, b) => a.wait - b.wait)
    .filter(
      ({ scheduled }) =>
        seen.size < seen.add(scheduled).size && (!scheduled.asset || ++videos <= MAX_WAITING),
    );
}
