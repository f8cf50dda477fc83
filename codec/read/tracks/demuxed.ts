// What a container says of its media, whether it is an MP4 or a Matroska file. It is plain data.

import type { Size } from '../../../core/size.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { Edit, EditList } from './edits.js';
import { checkSampleCount } from './faults.js';
import type { Orientation } from '../../../core/formats/orientation.js';

/** Where each sample's bytes are in the file. */
export interface SampleRanges {
  readonly offset: Float64Array;
  readonly size: Uint32Array;
}

/** A track's samples in decoding order. Times are in the track's own ticks. */
export interface Samples extends SampleRanges {
  readonly count: number;
  /** When the sample is presented, before the edit list is applied. */
  readonly time: Float64Array;
  readonly duration: Uint32Array;
  /** 1 where the file claims that decoding can start. */
  readonly sync: Uint8Array;
  /** Which of the track's formats applies, from 0. */
  readonly description: Uint8Array;
}

/** One sample description of a video track. The size is as stored, before rotation and pixel aspect. */
export interface StoredFormat extends Size {
  codec: string;
  description?: Uint8Array;
  /** A pixel's width over its height. */
  pixelAspect?: number;
  colour: VideoColorSpaceInit;
  orientation: Orientation;
}

interface MediaTrack {
  samples: Samples;
  /** Ticks per second. */
  timescale: number;
  /** The bytes to prepend to every sample, if the file uses Matroska's header stripping. */
  strippedHeader?: Uint8Array;
}

/** A second stream whose luma is the alpha of the first, sample for sample. A size of 0 means opaque. */
export interface AlphaStream extends SampleRanges {
  format: StoredFormat;
  /** Whether the first stream's colours are premultiplied by this alpha. */
  premultiplied: boolean;
}

export interface VideoTrack extends MediaTrack {
  formats: StoredFormat[];
  edits: EditList;
  alpha?: AlphaStream;
  /** Samples that only serve as references, and give no picture. */
  invisible?: Set<number>;
}

export interface AudioTrack extends MediaTrack {
  /** Uncompressed audio has one of the names in pcm.ts as its codec. */
  config: AudioDecoderConfig;
  /** The edits hide the encoder's delay and its padding. */
  edits: Edit[];
}

export interface Demuxed {
  video: VideoTrack;
  /** A string with the format's name, if WebCodecs has no such codec. */
  audio?: AudioTrack | string;
  /** Set if samples are missing, and says why. */
  loss?: 'cut-off' | 'damaged';
  /** The offset at which an embedded preview would start, if the file may be a converted video. */
  previewStart?: number;
}

export function emptySamples(count: number): Samples {
  checkSampleCount(count);
  return {
    count,
    offset: new Float64Array(count),
    size: new Uint32Array(count),
    time: new Float64Array(count),
    duration: new Uint32Array(count),
    sync: new Uint8Array(count),
    description: new Uint8Array(count),
  };
}

export function firstSamples(samples: Samples, count: number): Samples {
  return {
    count,
    offset: samples.offset.subarray(0, count),
    size: samples.size.subarray(0, count),
    time: samples.time.subarray(0, count),
    duration: samples.duration.subarray(0, count),
    sync: samples.sync.subarray(0, count),
    description: samples.description.subarray(0, count),
  };
}

export const rangeOfSample = ({ offset, size }: SampleRanges, sample: number): ByteRange => ({
  start: offset[sample],
  end: offset[sample] + size[sample],
});
