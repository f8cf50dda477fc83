import type { ByteRange } from '../bytes/byte-source.js';
import type { CachedFile } from '../bytes/cached-file.js';
import { DecodeSession } from '../decode/decode-session.js';
import type { DecoderPool } from '../decode/decoder-pool.js';
import { SampleReader } from '../decode/sample-reader.js';
import type { PictureTrack } from '../tracks/picture-track.js';
import type { IndexedVideo } from '../tracks/read-pictures.js';

/** A source of single pictures for previews and thumbnails. Frame numbers are those of the video. */
export interface StillSource {
  readonly track: PictureTrack;
  readonly reader: SampleReader;
  readonly keyFrames: Uint32Array;
  /** The bytes of an embedded preview's coarse keyframes. If set, every frame is cheap to decode, not only keyframes. */
  readonly coarse?: ByteRange;
  pictureOf(frame: number): number;
  /** The byte ranges needed to decode a keyframe, or any frame of an embedded preview. */
  rangesOf(frame: number): ByteRange[];
}

export function keyframeSource(
  reader: SampleReader,
  { track, timeline }: IndexedVideo,
): StillSource {
  const { pictures, keyFrames } = timeline;
  return {
    track,
    reader,
    keyFrames: keyFrames.length > 0 ? keyFrames : Uint32Array.from(pictures.keys()),
    pictureOf: (frame) => pictures[frame],
    rangesOf: (frame) => [reader.rangeOf(track.sampleOf[pictures[frame]])],
  };
}

/** `track` has one picture for each frame of the video. `coarse` holds its keyframes, the coarsest first. */
export function embeddedSource(
  file: CachedFile,
  track: PictureTrack,
  coarse: ByteRange,
): StillSource {
  const reader = new SampleReader(file, track);
  return {
    track,
    reader,
    coarse,
    keyFrames: track.sampleOf.filter((frame) => track.sync[frame] === 1),
    pictureOf: (frame) => frame,
    rangesOf(frame) {
      const key = Math.max(0, track.sync.lastIndexOf(1, frame));
      if (key === frame) return [reader.rangeOf(key)];
      // One request for the whole GOP serves its other frames too.
      const next = track.sync.indexOf(1, frame);
      return [reader.rangeOf(key), reader.rangeOf(key + 1, (next < 0 ? track.count : next) - 1)];
    },
  };
}

/** Decodes one picture of a source at a time. */
export class StillDecoder {
  readonly #source: StillSource;
  readonly #session: DecodeSession;
  #waiting?: PromiseWithResolvers<VideoFrame>;

  constructor(source: StillSource, pool: DecoderPool) {
    this.#source = source;
    this.#session = new DecodeSession(source.track, source.reader, pool, {
      frame: (_, frame) => (this.#waiting ? this.#waiting.resolve(frame) : frame.close()),
      failure: (_, error) => this.#waiting?.reject(error),
    });
  }

  /** The caller closes the frame. */
  decode(frame: number): Promise<VideoFrame> {
    const picture = this.#source.pictureOf(frame);
    this.#waiting = Promise.withResolvers();
    this.#session.order({
      pictures: [picture],
      added: [[picture, false]],
      urgent: true,
      forwards: false,
      playing: false,
      decoder: 'stills',
    });
    return this.#waiting.promise;
  }

  /** A call that still waits is rejected. */
  close(): void {
    this.#session.close();
    this.#waiting?.reject(new DOMException('The decoder is closed.', 'AbortError'));
    this.#waiting = undefined;
  }
}
