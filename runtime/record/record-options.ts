import type { Container, Processor } from '../../codec/write/plan.js';
import type { Size } from '../../core/size.js';
import type { Resolution } from '../../core/take-size.js';
import type { MovieOptions } from '../movie/render-movie.js';
import type { Scene } from '../movie/scene.js';
import type { Playback } from '../playback/playback.js';

export interface RecordOptions {
  /** `false` makes a stepped take, which has the options of `SteppedOptions`. Default: `true`. */
  realTime?: true;
  /** The file's name, which is made safe for any file system. Default: "Recording" with the date and time. */
  name?: string;
  /** Frames a second. Default: `60`. */
  fps?: 30 | 60;
  /** The take's height. Its width follows the source's shape. Default: `'source'`. */
  resolution?: Resolution;
  /** The file's container. Default: `'mp4'`. */
  format?: Container;
  /** In bits a second. Default: 10 million at 1080p60, in proportion to the area, and two thirds of that at 30 fps. */
  bitrate?: number;
  /** The node whose output is recorded. Several nodes, of any contexts, are mixed. Default: no audio. */
  audio?: AudioNode | AudioNode[] | null;
  /** Draws the mouse pointer into the take of a canvas. Default: `false`. */
  pointer?: boolean;
  /** The take ends before its file would be larger. Default: no limit. */
  maxBytes?: number;
  /** The host's players. The time that they spend `waiting`, up to 3 s at once, is left out of the take. */
  playback?: Playback;
  /** Asks the host to draw its canvas at the take's size. At the end it gets null, for the host's own size again. */
  drawAt?: (size: Size | null) => unknown;
  /** Runs one step of the host's loop. It is called at the take's rate while the page gets no animation frames. */
  tick?: () => void;
  /** Where pixels are converted. Default: the GPU, unless it is a software one. */
  processor?: Processor;
}

export interface SteppedOptions
  extends
    Pick<RecordOptions, 'resolution' | 'format' | 'maxBytes' | 'drawAt' | 'processor'>,
    Pick<
      MovieOptions,
      | 'name'
      | 'bitrate'
      | 'playback'
      | 'shutter'
      | 'shutterPhase'
      | 'shutterSamples'
      | 'settings'
      | 'timeout'
    > {
  /** Selects a stepped take. */
  realTime: false;
  /** Frames a second, from 1 to 120. Default: `60`. */
  fps?: number;
  /** How many sub-frames of a scene are averaged for each frame. Default: `1`. */
  samples?: number;
  /** The take ends by itself after this many seconds. Default: `600`. */
  maxDuration?: number;
  /** For a source that is a canvas: builds the host's mixer, as a scene's `sound` does. */
  sound?: Scene['sound'];
}
