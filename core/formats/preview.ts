// The preview that a converted video carries after its last sample: see docs/formats.md.
// The server writes it and the decoding worker reads it.

const MAGIC = 0x66777076; // "fwpv"
export const PREVIEW_VERSION = 1;
const FIELDS = ['frames', 'gopFrames', 'width', 'height', 'avcCBytes', 'peaks'] as const;

export type PreviewHeader = Record<(typeof FIELDS)[number], number>;

export const PREVIEW_HEADER_BYTES = 4 * (2 + FIELDS.length);
export const PEAKS_PER_SECOND = 100;
/** About one frame for each pixel of a timeline. */
const MAX_COARSE_FRAMES = 1024;

/** The header and the table of sizes are both lists of big-endian 32-bit numbers. */
export function writeNumbers(numbers: readonly number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(4 * numbers.length));
  numbers.forEach((number, i) => view.setUint32(4 * i, number));
  return new Uint8Array(view.buffer);
}

export function readNumbers(bytes: Uint8Array): Uint32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return new Uint32Array(bytes.length >> 2).map((_, i) => view.getUint32(4 * i));
}

export function writePreviewHeader(header: PreviewHeader): Uint8Array {
  return writeNumbers([MAGIC, PREVIEW_VERSION, ...FIELDS.map((field) => header[field])]);
}

/** Undefined unless `bytes` start with a header of this version. */
export function readPreviewHeader(bytes: Uint8Array): PreviewHeader | undefined {
  const [magic, version, ...values] = readNumbers(bytes.subarray(0, PREVIEW_HEADER_BYTES));
  if (magic !== MAGIC || version !== PREVIEW_VERSION || values.length < FIELDS.length)
    return undefined;
  return Object.fromEntries(FIELDS.map((field, i) => [field, values[i]])) as PreviewHeader;
}

/**
 * The order in which the frames are stored. `coarse` lists keyframes in rounds, and each round halves the gaps between
 * the keyframes so far. Any prefix of the list is therefore spread over the whole video.
 */
export function storedOrder({ frames, gopFrames }: Pick<PreviewHeader, 'frames' | 'gopFrames'>): {
  coarse: number[];
  rest: number[];
} {
  const coarse = [0];
  let gap = gopFrames;
  while (gap < frames) gap *= 2;
  for (; gap > gopFrames && (2 * frames) / gap <= MAX_COARSE_FRAMES; gap /= 2) {
    for (let frame = gap / 2; frame < frames; frame += gap) coarse.push(frame);
  }
  return { coarse, rest: [...Array(frames).keys()].filter((frame) => frame % gap !== 0) };
}

/** A peak from 0 to 1 as a byte. The square root keeps quiet audio apart from silence. */
export const packPeak = (peak: number): number => Math.round(255 * Math.sqrt(Math.min(1, peak)));

export const unpackPeak = (byte: number): number => (byte / 255) ** 2;
