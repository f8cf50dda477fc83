// H.264's sequence parameter set: ITU-T H.264, 7.3.2.1.1 and E.1.1.

import { BitReader } from './bit-reader.js';
import { digitsOf, golombDigits, nalFromDigits } from './digits.js';
import { unescapeNal } from './nal.js';

export interface Sps {
  hasColourPlanes: boolean;
  /** Whether the samples have 8 bits and are 4:2:0. */
  is420: boolean;
  frameNumberBits: number;
  /** The size of a slice's picture order count, if slices state one. */
  orderBits?: number;
  mayHaveFields: boolean;
  references: number;
  /** A pixel's width over its height. WebCodecs ignores it. */
  pixelAspect?: number;
  /** max_num_reorder_frames: how many pictures may precede a picture in decoding order and follow it on screen. */
  reorderDepth?: number;
  /** The primaries, transfer and matrix as code points of ITU-T H.273, if they are stated. */
  colourTags?: number[];
  fullRange?: boolean;
}

type SpsPart = 'signalType' | 'restriction';
/** The bit positions of the VUI (usability information) flag, and of the VUI's replaceable parts if there is one. */
type SpsLayout = { usabilityAt: number } & Partial<Record<SpsPart, [start: number, end: number]>>;

const PROFILES_WITH_CHROMA_FORMAT = [44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244];
const EXPLICIT_ASPECT = 255;
// Table E-1, from code 1.
// prettier-ignore
const ASPECTS = [
  1, 12 / 11, 10 / 11, 16 / 11, 40 / 33, 24 / 11, 20 / 11, 32 / 11,
  80 / 33, 18 / 11, 15 / 11, 64 / 33, 160 / 99, 4 / 3, 3 / 2, 2,
];
const MAX_BUFFERED_FRAMES = 16;
/** The longest SPS that the standard allows is about half of this. */
const MAX_SPS_BYTES = 8192;

export const isSps = (nal: Uint8Array): boolean => (nal[0] & 31) === 7;

const payloadOf = (nal: Uint8Array): Uint8Array => unescapeNal(nal.subarray(1, MAX_SPS_BYTES));

export function readSps(nal: Uint8Array): Sps & SpsLayout {
  const bits = new BitReader(payloadOf(nal));
  const profile = bits.bits(8);
  bits.bits(16); // constraints, level
  skipNumbers(bits, 1); // id
  const format = PROFILES_WITH_CHROMA_FORMAT.includes(profile)
    ? readChromaFormat(bits)
    : { hasColourPlanes: false, is420: true };
  const frameNumberBits = Math.min(16, bits.golomb() + 4);
  const orderType = bits.golomb();
  const orderBits = orderType === 0 ? Math.min(16, bits.golomb() + 4) : undefined;
  if (orderType === 1) {
    bits.flag();
    skipNumbers(bits, 2);
    skipNumbers(bits, bits.golomb());
  }
  const references = bits.golomb();
  bits.flag(); // gaps allowed
  skipNumbers(bits, 2); // size
  const mayHaveFields = !bits.flag();
  if (mayHaveFields) bits.flag();
  bits.flag(); // direct inference
  if (bits.flag()) skipNumbers(bits, 4); // cropping
  const usabilityAt = bits.position;
  const facts = { ...format, frameNumberBits, orderBits, mayHaveFields, references };
  return { ...facts, usabilityAt, ...(bits.flag() && readUsability(bits)) };
}

/** A copy of an SPS with one part of its VUI replaced by `digits`, a string of 0s and 1s. */
export function editSps(nal: Uint8Array, part: SpsPart, digits: string): Uint8Array {
  const { usabilityAt, [part]: place } = readSps(nal);
  const old = digitsOf(payloadOf(nal));
  const write = (text: string): Uint8Array => nalFromDigits(nal[0], text);
  const STOP = '1';
  if (!place) {
    // The SPS has no VUI, so one is added. Of its nine presence flags, only this part's is set.
    const flags = part === 'signalType' ? `00${digits}000000` : `00000000${digits}`;
    return write(`${old.slice(0, usabilityAt)}1${flags}${STOP}`);
  }
  const rest = part === 'restriction' ? STOP : old.slice(place[1], old.lastIndexOf(STOP) + 1);
  return write(old.slice(0, place[0]) + digits + rest);
}

/**
 * An SPS that declares a reorder depth of at least `depth`. If the SPS understates it, Chrome's software decoder drops
 * pictures until it has learnt the depth, after every start: https://github.com/Vanilagy/mediabunny/issues/488
 */
export function spsWithReordering(nal: Uint8Array, depth: number): Uint8Array {
  const { reorderDepth = 0, references } = readSps(nal);
  if (reorderDepth >= Math.min(depth, MAX_BUFFERED_FRAMES)) return nal;
  const buffers = [depth, references + depth].map((n) => Math.min(n, MAX_BUFFERED_FRAMES));
  // A bitstream restriction that lets motion vectors leave the picture, and limits neither sizes nor vector lengths.
  return editSps(nal, 'restriction', `11${[0, 0, 15, 15, ...buffers].map(golombDigits).join('')}`);
}

function skipNumbers(bits: BitReader, count: number): void {
  for (let i = 0; i < Math.min(count, 256); i++) bits.golomb();
}

function readChromaFormat(bits: BitReader): Pick<Sps, 'hasColourPlanes' | 'is420'> {
  const chromaFormat = bits.golomb();
  const is444 = chromaFormat === 3;
  const hasColourPlanes = is444 && bits.flag();
  const extraBits = bits.golomb() + bits.golomb();
  bits.flag(); // transform bypass
  const scalingLists = bits.flag() ? (is444 ? 12 : 8) : 0;
  for (let list = 0; list < scalingLists; list++) {
    if (!bits.flag()) continue;
    for (let i = 0, scale = 8; i < (list < 6 ? 16 : 64) && scale !== 0; i++) {
      scale = (scale + bits.signedGolomb() + 256) % 256;
    }
  }
  return { hasColourPlanes, is420: chromaFormat === 1 && extraBits === 0 };
}

function readUsability(bits: BitReader): Partial<Sps & SpsLayout> {
  const code = bits.flag() ? bits.bits(8) : 0;
  const aspect = code === EXPLICIT_ASPECT ? bits.bits(16) / bits.bits(16) : ASPECTS[code - 1];
  if (bits.flag()) bits.flag(); // overscan

  const signalTypeAt = bits.position;
  const colour: Partial<Sps> = {};
  if (bits.flag()) {
    bits.bits(3); // format
    colour.fullRange = bits.flag();
    if (bits.flag()) colour.colourTags = [8, 8, 8].map((count) => bits.bits(count));
  }
  const signalType: SpsLayout[SpsPart] = [signalTypeAt, bits.position];

  if (bits.flag()) skipNumbers(bits, 2); // chroma location
  if (bits.flag()) bits.bits(65); // timing
  if ([skipBuffering(bits), skipBuffering(bits)].includes(true)) bits.flag(); // low delay
  bits.flag(); // picture structure

  const restrictionAt = bits.position;
  const isRestricted = bits.flag();
  if (isRestricted) bits.flag();
  skipNumbers(bits, isRestricted ? 4 : 0);
  return {
    ...colour,
    pixelAspect: aspect > 0 && aspect < Infinity ? aspect : undefined,
    reorderDepth: isRestricted ? bits.golomb() : undefined,
    signalType,
    restriction: [restrictionAt, Infinity],
  };
}

/** Skips the parameters of a hypothetical reference decoder (HRD). Returns whether there were any. */
function skipBuffering(bits: BitReader): boolean {
  if (!bits.flag()) return false;
  const schedules = Math.min(32, bits.golomb() + 1);
  bits.bits(8); // scales
  for (let i = 0; i < schedules; i++) {
    skipNumbers(bits, 2);
    bits.flag();
  }
  bits.bits(20); // lengths of delays
  return true;
}
