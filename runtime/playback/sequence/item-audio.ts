import type { AudioSource } from '../../../codec/read/audio/audio-store.js';
import { clamp } from '../../../core/numbers.js';
import type { VideoAsset } from '../../asset/asset.js';
import { volumeAt } from '../../sequence/levels.js';
import { clipTimeAt, speedAt, type ScheduledItem } from '../../sequence/schedule.js';
import { MediaRange } from '../clip-range.js';
import { PlayerAudio } from '../player-audio.js';
import { isAudibleRate } from '../rate-estimator.js';
import type { ItemState } from './item-player.js';

/** The audio of a video item or an audio item. */
export class ItemAudio extends PlayerAudio {
  #played?: { scheduled: ScheduledItem; clip: MediaRange; range: MediaRange };

  /** `clip` is the part of the file that the item's times count in. */
  follow(
    source: AudioSource,
    clip: MediaRange,
    asset: VideoAsset,
    state: ItemState,
    fast = false,
  ): void {
    const { scheduled, motion, isOn, output } = state;
    if (this.#played?.scheduled !== scheduled || this.#played.clip !== clip)
      this.#played = { scheduled, clip, range: rangePlayed(scheduled, clip) };
    const { range } = this.#played;

    // Before the item, its time runs up to the range from below. That is silent, and lets it start on its first sample.
    const timeAt = (time: number): number => {
      const outside = time - clamp(time, scheduled.start, scheduled.end);
      return (
        clip.start + clipTimeAt(scheduled, time) + outside * speedAt(scheduled, time) - range.start
      );
    };
    const isDue = isOn || (state.time < scheduled.start && timeAt(scheduled.start) < 1e-6);
    const playing = state.playing && isDue;
    const speed = speedAt(scheduled, motion.time);
    const rate = motion.rate * speed;
    const audible = playing && (speed === 1 ? motion.audible : isAudibleRate(rate));
    this.update(source, {
      asset,
      range,
      output,
      playing,
      fast,
      time: timeAt(state.time),
      motion: { ...motion, time: timeAt(isDue ? motion.time : state.frameTime), rate, audible },
      level: state.volume * volumeAt(scheduled, Math.max(state.time, scheduled.start)),
      beforeFirstDraw: state.statedRate === undefined,
      announced: [],
    });
  }
}

/** The part of its file that an item passes through. No audio outside it is scheduled. */
function rangePlayed(scheduled: ScheduledItem, clip: MediaRange): MediaRange {
  const { start, end, curve } = scheduled;
  const times = [start, end, ...curve.map(({ at }) => start + at)]
    .map((time) => clip.videoTime(clipTimeAt(scheduled, time)))
    .sort((a, b) => a - b);
  return new MediaRange(times[0], times.at(-1)! - times[0]);
}
