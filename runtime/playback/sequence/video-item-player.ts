import type { FramewellError } from '../../../core/errors.js';
import { isHeard } from '../../sequence/levels.js';
import { pictureTimeAt, speedAt } from '../../sequence/schedule.js';
import type { VideoItem } from '../../sequence/sequence.js';
import { ClipPlayer } from '../clip-player.js';
import type { PlaybackContext } from '../context.js';
import { ItemAudio } from './item-audio.js';
import type { ItemPlayer, ItemState } from './item-player.js';

/** The picture moves by whole frames of the sequence while the audio runs on, so the audio has a player of its own. */
export class VideoItemPlayer extends ClipPlayer {
  readonly #audio: ItemAudio;

  constructor(context: PlaybackContext, changed: () => void) {
    super(context, changed);
    this.#audio = new ItemAudio(context, changed);
  }

  override get audioError(): FramewellError | undefined {
    return this.#audio.error;
  }

  follow(state: ItemState): void {
    const { scheduled, frameTime, isOn, cut, jumpsTo } = state;
    this.load(scheduled.asset!, (scheduled.item as VideoItem).clip ?? null, false);
    const { range, file, presenter, asset } = this;
    const timeAt = (at: number): number => range?.unrounded(pictureTimeAt(scheduled, at)) ?? 0;
    const [time, speed] = [timeAt(frameTime), speedAt(scheduled, frameTime)];
    const rate = isOn ? state.motion.rate * speed : 0;
    // An item that is coming up decodes ahead in the direction that it will play in.
    const stated = state.statedRate ?? (isOn ? undefined : state.motion.rate || 1);
    const statedRate = stated === undefined ? undefined : stated * speed;
    if (jumpsTo !== undefined && range)
      presenter!.announce(range, timeAt(jumpsTo), (stated ?? 1) * speedAt(scheduled, jumpsTo));
    const motion = { time, rate, audible: false, lasts: 0 };
    this.update({ time, motion, statedRate, cut, playing: false, volume: 0, output: null });

    if (range && file?.hasAudio && isHeard(scheduled))
      this.#audio.follow(file, range, asset, state, presenter!.fast);
    else this.#audio.close();
  }

  view(): ReturnType<ItemPlayer['view']> {
    const { asset, presenter, shown } = this;
    const source = presenter?.lend() ?? null;
    return { source, frameIndex: shown ?? undefined, size: asset, opaque: !asset.hasAlpha };
  }

  override close(): void {
    this.#audio.close();
    super.close();
  }
}
