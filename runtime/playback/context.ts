import type { Locator } from '../library/locate.js';
import type { AudioOutput } from './audio/audio-output.js';
import type { Clock } from './clock.js';
import type { LentFrames } from './lent-frames.js';

export type PlaybackMode = 'play' | 'paused' | 'preview';

/** What all players of one `Playback` share. A movie replaces the clock and the audio output while it runs. */
export interface PlaybackContext {
  readonly library?: Locator;
  readonly lentFrames: LentFrames;
  /** How long a player with no frame is `waiting`, in seconds. */
  readonly hold: number;
  clock: Clock;
  audio: AudioOutput;
  mode: PlaybackMode;
  /** Whether a dragged player may show previews. */
  previews: boolean;
  /** While true, driven players keep their frames whatever times they are given. */
  pinned: boolean;
}
