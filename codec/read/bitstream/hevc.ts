import type { Bitstream, SampleKind } from './bitstream.js';
import { nalStream } from './nal-stream.js';

// NAL unit types, from ITU-T H.265, table 7-1.
const LAST_SUB_LAYER_NON_REFERENCE = 14;
const FIRST_RANDOM_ACCESS = 16;
const IDR = [19, 20];
const FIRST_NON_PICTURE = 32;
const PARAMETER_SETS = [32, 33, 34];

const typeOf = (nal: Uint8Array): number => (nal[0] >> 1) & 0x3f;

export function hevcStream(hvcC: Uint8Array): Bitstream {
  return nalStream({
    lengthSize: ((hvcC[21] ?? 3) & 3) + 1,
    parameterSets: unitsIn(hvcC).filter(isParameterSet),
    classify: (nals) => classify(nals, hvcC),
    isParameterSet,
  });
}

const isParameterSet = (nal: Uint8Array): boolean => PARAMETER_SETS.includes(typeOf(nal));

/** The NAL units in an `hvcC` record, which ends in arrays of them, each with a type and a count. */
function unitsIn(hvcC: Uint8Array): Uint8Array[] {
  const units = [];
  let at = 23;
  const readNumber = (): number => hvcC[at++] * 256 + hvcC[at++];
  for (let lists = hvcC[22]; lists > 0; lists--) {
    at++;
    for (let left = readNumber(); left > 0 && at < hvcC.length; left--) {
      const length = readNumber();
      units.push(hvcC.subarray(at, (at += length)));
    }
  }
  return units;
}

function classify(nals: Uint8Array[], hvcC: Uint8Array): SampleKind {
  const slice = nals.find((nal) => typeOf(nal) < FIRST_NON_PICTURE);
  if (!slice) return 'damaged';
  const type = typeOf(slice);
  if (type >= FIRST_RANDOM_ACCESS) return IDR.includes(type) ? 'key' : 'open-key';

  // "Non-reference" applies only within a temporal layer, so only pictures in the top layer can be skipped.
  const inTopLayer = (slice[1] & 7) === ((hvcC[21] >> 3) & 7);
  const unreferenced = type <= LAST_SUB_LAYER_NON_REFERENCE && type % 2 === 0 && inTopLayer;
  return unreferenced && !nals.some(isParameterSet) ? 'disposable' : 'reference';
}
