import type { Size } from '../../../core/size.js';
import type { Presentation } from '../base-player.js';
import type { ItemView } from '../../sequence/layers.js';
import type { ScheduledItem } from '../../sequence/schedule.js';
import type { PlayState } from '../clip-player.js';

/** Where an item stands. Its `time` and `motion` are the sequence's. */
export interface ItemState extends Omit<PlayState, 'cut'> {
  scheduled: ScheduledItem;
  /** The sequence's size. */
  size: Size;
  /** The start of the sequence's frame that the item shows, or will show first. */
  frameTime: number;
  isOn: boolean;
  /** True if it has just come on, or the sequence has looped. */
  cut: boolean;
  /** The frame that the sequence is about to jump to, if the item is on there as well as here. */
  jumpsTo?: number;
  /** How many seconds that jump goes back, if it is the end of a loop and so comes at a known moment. */
  lap?: number;
}

/** The state as the next lap of a loop counts it, in which the present is before time 0. */
export function beforeLap<State extends Pick<ItemState, 'time' | 'motion' | 'lap'>>(
  state: State,
): State {
  const { time, motion, lap = 0 } = state;
  return { ...state, time: time - lap, motion: { ...motion, time: motion.time - lap } };
}

/** Plays one item of a sequence, from shortly before it is on. */
export interface ItemPlayer extends Omit<Presentation, 'duration'> {
  follow(state: ItemState): void;
  /** Undefined for an item with no picture. `scale` is the canvas's pixels for each of the sequence's. */
  view(scale: number): Omit<ItemView, 'scheduled'> | undefined;
  close(): void;
}
