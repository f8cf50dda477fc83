import type { AudioSource, ChunkListener } from '../../../codec/read/audio/audio-store.js';

import type { VideoAsset } from '../../asset/asset.js';
import type { MediaRange } from '../clip-range.js';
import type { Motion } from '../rate-estimator.js';

/** Where a player stands, as far as its audio is concerned. */
export interface AudioState {
  asset: VideoAsset;
  range: MediaRange;
  time: number;
  motion: Motion;
  /** Whether the player would be heard if its time moved at about 1x. */
  playing: boolean;
  /** Whether its time is moving many times as fast as real time. */
  fast: boolean;
  /** True while the host has yet to draw the first frame, and has stated no rate. */
  beforeFirstDraw: boolean;
  level: number;
  /** The player's own node, if it has one. */
  output: AudioNode | null;
  /** Times in the video where announced cuts will start. */
  announced: number[];
}

/** The audio of one player. */
export interface ClipAudio {
  update(state: AudioState): void;
  /** Drops the audio that is scheduled ahead. */
  stop(): void;
  close(): void;
}

/** Where the audio of a `Playback` goes: to a live context, or into a movie. */
export interface AudioOutput {
  /** The `listener` is told of decoded audio, after which the player updates again. */
  open(file: AudioSource, listener: ChunkListener): ClipAudio;
}
