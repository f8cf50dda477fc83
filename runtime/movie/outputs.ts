import type { Container, Processor } from '../../codec/write/plan.js';
import { badArgument } from '../../core/errors.js';
import { oneOf, refuse, within } from '../../core/option-checks.js';
import { sizeText, type Size } from '../../core/size.js';
import { SHORTEST_SIDE } from '../../core/take-size.js';

export type MovieOutput = { format: Container } | PngOutput | RawOutput;

/** A sequence of PNG files. */
export interface PngOutput {
  /** Selects this kind of output. */
  format: 'png';
  /** Keeps transparency. Default: `false`. */
  alpha?: boolean;
  /** The folder to write into. Default: the browser's own storage. */
  directory?: FileSystemDirectoryHandle;
}

/** Pixels and audio samples for a host's own encoder. The render waits for what the functions return. */
export interface RawOutput {
  /** Selects this kind of output. */
  format: 'raw';
  /** Keeps transparency. Default: `false`. */
  alpha?: boolean;
  /** Bits for each channel. `'auto'` is 16, except for a frame that is one opaque 8-bit sample. Default: `8`. */
  depth?: 8 | 16 | 'auto';
  /** Gets each frame as RGBA from the top row down, little-endian and not premultiplied. */
  onFrame: (pixels: Uint8Array<ArrayBuffer>, frame: number) => unknown;
  /** Gets the next left and right samples, at 48 kHz. */
  onSound?(audio: Float32Array[]): unknown;
}

export interface OutputOptions {
  /** What to write. A string such as `'mp4'` is short for `{ format: 'mp4' }`. Default: `['mp4']`. */
  outputs?: (MovieOutput | Container | 'png')[];
  /** The files' name, which is made safe for any file system. Default: "Movie" with the date and time. */
  name?: string;
  /** In bits a second. Default: twice the default of a real-time take. */
  bitrate?: number;
  /** The render fails with `too-large` before a file would be larger. Default: no limit. */
  maxBytes?: number;
  /** Keeps the video stored until it is discarded, as a take is. Otherwise it is removed after a day. Default: `false`. */
  keep?: boolean;
  /** Gets a small image of the latest frame, up to ten times a second. The kit closes it afterwards. */
  onPreview?: (image: ImageBitmap) => void;
  /** Where pixels are averaged and converted. Default: the GPU, unless it is a software one. */
  processor?: Processor;
}

/** The outputs that the options ask for, each as an object. */
export function checkedOutputs(options: OutputOptions, size: Size): MovieOutput[] {
  const { outputs = ['mp4'], bitrate = 1e4 } = options;
  if (!Array.isArray(outputs) || outputs.length === 0)
    refuse('outputs', 'a list such as ["mp4"]', outputs);
  const list = outputs.map((output) => (typeof output === 'string' ? { format: output } : output));
  for (const output of list) checkOutput(output, size);
  within('bitrate', bitrate, 1e4, 1e9);
  const raw = list.filter((output) => output.format === 'raw');
  const depthsOf = (alpha: boolean): Set<unknown> =>
    new Set(raw.filter((output) => keepsAlpha(output) === alpha).map(({ depth = 8 }) => depth));
  if (depthsOf(false).size < 2 && depthsOf(true).size < 2) return list;
  throw badArgument(
    'Raw outputs with the same alpha share their pixels, so they need the same depth.',
  );
}

export const keepsAlpha = (output: MovieOutput): boolean =>
  'alpha' in output && output.alpha === true;

export const isContainer = (format: string): format is Container =>
  format === 'mp4' || format === 'mkv';

function checkOutput(output: MovieOutput, size: Size): void {
  const format = oneOf("An output's format", output?.format, ['mp4', 'mkv', 'png', 'raw']);
  if (output.format === 'raw' && typeof output.onFrame !== 'function')
    refuse('onFrame', 'a function', output.onFrame);
  if (!isContainer(format)) return;
  // Chrome's VideoEncoder does not encode alpha: https://github.com/w3c/webcodecs/issues/672
  if ('alpha' in output && output.alpha) {
    const message = 'A browser cannot encode video with alpha. Write PNG, or use framewell render.';
    throw badArgument(message);
  }
  if ([size.width, size.height].some((side) => side % 2 === 1 || side < SHORTEST_SIDE)) {
    refuse("A video's size", `even and at least ${SHORTEST_SIDE} each way`, sizeText(size));
  }
}
