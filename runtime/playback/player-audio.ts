import type { AudioChunk, AudioSource } from '../../codec/read/audio/audio-store.js';
import { FramewellError, isUnavailable, messageOf } from '../../core/errors.js';
import type { AudioOutput, AudioState, ClipAudio } from './audio/audio-output.js';
import type { PlaybackContext } from './context.js';

/** Sends one file's audio to whichever output its `Playback` has at the moment, and keeps what goes wrong. */
export class PlayerAudio {
  error?: FramewellError;
  readonly #context: PlaybackContext;
  readonly #changed: () => void;
  #open?: { output: AudioOutput; source: AudioSource; clip: ClipAudio };

  /** `changed` asks for another call of `update`. */
  constructor(context: PlaybackContext, changed: () => void) {
    this.#context = context;
    this.#changed = changed;
  }

  update(source: AudioSource, state: AudioState): void {
    const { audio: output } = this.#context;
    if (this.#open?.output !== output || this.#open.source !== source) {
      this.close();
      this.#open = {
        output,
        source,
        clip: output.open(source, { chunkLoaded: this.#chunkLoaded }),
      };
    }
    try {
      this.#open.clip.update(state);
    } catch (cause) {
      // The host's `output` has thrown, or has given something that is not a node.
      const message = `The audio has no output: ${messageOf(cause)}`;
      this.error ??= new FramewellError('bad-argument', message, { cause });
    }
  }

  /** Drops the audio that is scheduled, because the time will not go on as it was going. */
  stop(): void {
    this.#open?.clip.stop();
  }

  /** The next `update` opens it again. */
  close(): void {
    this.#open?.clip.close();
    this.#open = undefined;
  }

  readonly #chunkLoaded = ({ failure }: AudioChunk): void => {
    if (!this.error || isUnavailable(this.error)) this.error = failure;
    this.#changed();
  };
}
