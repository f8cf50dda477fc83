import type { AlphaStream, SampleRanges, Samples, VideoTrack } from './demuxed.js';
import type { ParameterSets } from './parameter-sets.js';
import type { PictureFormat } from './picture-format.js';

/**
 * What decoding needs of a video track. It is counted in three ways:
 * *samples* in the order they are stored and decoded, *pictures* in the order they come out of a
 * decoder, and *frames*, the pictures that the edit list shows.
 */
export interface PictureTrack
  extends Omit<Samples, 'time' | 'duration'>, Pick<VideoTrack, 'strippedHeader'> {
  readonly sampleOf: Uint32Array;
  readonly pictureOf: Uint32Array;
  readonly formats: PictureFormat[];
  /** Set for a transparent video. Each sample's range then covers both its colour part and its alpha part. */
  readonly parts?: {
    colour: SampleRanges;
    alpha: Omit<AlphaStream, 'format'>;
    format: PictureFormat;
  };
  /** Set if samples may carry their own parameter sets. */
  parameterSets?: ParameterSets;
  /** Whether the timestamps say that pictures are shown in the order that they are stored. */
  readonly isInOrder?: boolean;
  /** Set if the browser can decode the track in software. 'needed' if it has alpha, or the hardware rejected it. */
  software?: 'possible' | 'needed';
}
