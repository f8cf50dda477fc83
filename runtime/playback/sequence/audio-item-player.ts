import type { AudioSource } from '../../../codec/read/audio/audio-store.js';
import type { FramewellError } from '../../../core/errors.js';
import { fileNameIn } from '../../../core/file-name.js';

import { newAsset, type VideoAsset } from '../../asset/asset.js';
import { audioSourceOf } from '../../sequence/open-audio.js';
import type { AudioItem } from '../../sequence/sequence.js';
import { WHOLE_FILE } from '../clip-range.js';
import type { PlaybackContext } from '../context.js';
import { ItemAudio } from './item-audio.js';
import type { ItemPlayer, ItemState } from './item-player.js';

export class AudioItemPlayer implements ItemPlayer {
  readonly shown = null;
  readonly exact = true;
  readonly preview = false;
  readonly waiting = false;
  readonly error = undefined;
  readonly #audio: ItemAudio;
  readonly #source: AudioSource;
  /** What the host's `output` function is given. */
  readonly #asset: VideoAsset;
  readonly #closed = new AbortController();

  constructor(context: PlaybackContext, { id, src, length }: AudioItem, changed: () => void) {
    const facts = { width: 0, height: 0, duration: length, frameRate: 0, hasAudio: true };

    this.#audio = new ItemAudio(context, changed);
    this.#source = audioSourceOf(src, context.library, this.#closed.signal);
    this.#asset = { ...newAsset(src, fileNameIn(src), facts), id };
  }

  get audioError(): FramewellError | undefined {
    return this.#audio.error;
  }

  follow(state: ItemState): void {
    this.#audio.follow(this.#source, WHOLE_FILE, this.#asset, state);
  }

  view(): undefined {}

  retry(): void {
    this.#source.audio.retry();
  }

  close(): void {
    this.#audio.close();
    // A movie has yet to write the audio of the frame before.
    this.#source.audio.whenUnused(() => this.#closed.abort());
  }
}
