import { readAvcRecord, writeAvcRecord } from './avc-record.js';
import type { Bitstream, SampleKind } from './bitstream.js';
import { pictureOrderOf, type PictureOrder } from './h264-order.js';
import { isSps, readSps, spsWithReordering } from './h264-sps.js';
import { splitAtStartCodes, unescapeNal } from './nal.js';
import { nalsOf, nalStream } from './nal-stream.js';

const SLICE = 1;
const IDR_SLICE = 5;
const SEI = 6;
const SPS = 7;
const PPS = 8;
const RECOVERY_POINT = 6;
const BASELINE = 66;

const typeOf = (nal: Uint8Array): number => nal[0] & 0x1f;

export const isSlice = (nal: Uint8Array): boolean =>
  typeOf(nal) === SLICE || typeOf(nal) === IDR_SLICE;
export const isParameterSet = (nal: Uint8Array): boolean =>
  typeOf(nal) === SPS || typeOf(nal) === PPS;

export function h264Stream(avcC: Uint8Array, reorderDepth: number): Bitstream {
  const { lengthSize, sps, pps } = readAvcRecord(avcC);
  const stream = nalStream({
    lengthSize,
    parameterSets: [...sps, ...pps],
    classify,
    isParameterSet,
    repair: (nal) => (isSps(nal) ? spsWithReordering(nal, reorderDepth) : nal),
  });
  const facts = sps.length === 1 && sps[0][1] !== BASELINE ? readSps(sps[0]) : undefined;
  if (!facts?.orderBits || facts.reorderDepth === 0) return stream;
  const orderOf = (sample: Uint8Array): PictureOrder | undefined => {
    const nals = nalsOf(sample, lengthSize);
    const slice = nals.find(isSlice);
    return slice && pictureOrderOf(slice, facts);
  };
  return { ...stream, orderOf, statesReordering: facts.reorderDepth !== undefined };
}

/** Builds an `avcC` record from a keyframe's parameter sets, for a track whose own record has none. */
export function avcRecordFrom(keyframe: Uint8Array, avcC: Uint8Array): Uint8Array | undefined {
  const { lengthSize } = readAvcRecord(avcC);
  const nals = nalsOf(keyframe, lengthSize);
  const [sps, pps] = [SPS, PPS].map((type) => nals.filter((nal) => typeOf(nal) === type));
  if (sps.length === 0) return undefined;
  return writeAvcRecord({ lengthSize, sps: sps.slice(0, 1), pps, extension: new Uint8Array() });
}

function classify(units: Uint8Array[]): SampleKind {
  // Samsung phones store a whole picture, start codes and all, as one prefix unit.
  const nals = units.flatMap((nal) => (typeOf(nal) > IDR_SLICE ? splitAtStartCodes(nal) : [nal]));
  const ofType = (type: number): Uint8Array[] => nals.filter((nal) => typeOf(nal) === type);
  if (ofType(IDR_SLICE).length > 0) return 'key';
  const slices = ofType(SLICE);
  if (slices.length === 0) return 'damaged';
  if (ofType(SEI).some(recoversAtOnce)) return 'open-key';
  // A sample that carries parameter sets cannot be skipped, because later pictures use them.
  const needed = slices.some((nal) => nal[0] & 0x60) || ofType(SPS).length + ofType(PPS).length > 0;
  return needed ? 'reference' : 'disposable';
}

/** Whether an SEI has a recovery point at its own picture. With intra refresh, only a later picture is complete. */
function recoversAtOnce(nal: Uint8Array): boolean {
  const bytes = unescapeNal(nal);
  let at = 1;
  const readNumber = (): number => {
    let sum = 0;
    while (bytes[at] === 255) sum += bytes[at++];
    return sum + bytes[at++];
  };
  while (at + 2 < bytes.length) {
    const type = readNumber();
    const size = readNumber();
    // A leading 1 bit is a recovery_frame_cnt of 0.
    if (type === RECOVERY_POINT) return bytes[at] >= 0x80;
    at += size;
  }
  return false;
}
