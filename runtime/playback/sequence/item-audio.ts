import type { AudioSource } from '../../../codec/read/audio/audio-store.js';
import type { FramewellError } from '../../../core/errors.js';
import { clamp } from '../../../core/numbers.js';
import type { VideoAsset } from '../../asset/asset.js';
import { volumeAt } from '../../sequence/levels.js';
import { clipTimeAt, speedAt, type ScheduledItem } from '../../sequence/schedule.js';
import { MediaRange } from '../clip-range.js';
import type { PlaybackContext } from '../context.js';
import { PlayerAudio } from '../player-audio.js';
import { isAudibleRate } from '../rate-estimator.js';
import { beforeLap, type ItemState } from './item-player.js';

/** An item's audio fades out over this many seconds after its end, while the next item's fades in. */
const TAIL = 0.004;

type Following = Parameters<ItemRun['follow']>;

/** The audio of a video item or an audio item. If a loop comes back to it, its next run is scheduled beside this one. */
export class ItemAudio {
  readonly #runs: ItemRun[];
  #isLooping = false;

  constructor(context: PlaybackContext, changed: () => void) {
    this.#runs = [0, 1].map(() => new ItemRun(context, changed));
  }

  get error(): FramewellError | undefined {
    return this.#runs[0].error;
  }

  follow(...[source, clip, asset, state, fast]: Following): void {
    const [present, next] = state.cut && this.#isLooping ? this.#runs.reverse() : this.#runs;
    const { jumpsTo, lap } = state;
    present.follow(source, clip, asset, state, fast);
    this.#isLooping = jumpsTo !== undefined && lap !== undefined;
    if (this.#isLooping)
      next.follow(source, clip, asset, { ...beforeLap(state), frameTime: jumpsTo!, isOn: false });
    else next.close();
  }

  close(): void {
    for (const run of this.#runs) run.close();
  }
}

/** One pass through an item's audio. */
class ItemRun extends PlayerAudio {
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
  return new MediaRange(
    times[0],
    Math.min(times.at(-1)! + TAIL, clip.start + clip.duration) - times[0],
  );
}
