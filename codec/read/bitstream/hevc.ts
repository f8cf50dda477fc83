import { splitNals } from './nal.js';
import type { SampleKind } from './sample-kind.js';

// NAL unit types, from ITU-T H.265, table 7-1.
const LAST_SUB_LAYER_NON_REFERENCE = 14;
const FIRST_RANDOM_ACCESS = 16;
const IDR = [19, 20];
const FIRST_NON_PICTURE = 32;
const PARAMETER_SETS = [32, 33, 34];

const typeOf = (nal: Uint8Array): number => (nal[0] >> 1) & 0x3f;

export function classifyHevc(sample: Uint8Array, hvcC: Uint8Array): SampleKind {
  const nals = splitNals(sample, (hvcC[21] & 3) + 1) ?? [];
  const slice = nals.find((nal) => typeOf(nal) < FIRST_NON_PICTURE);
  if (!slice) return 'damaged';
  const type = typeOf(slice);
  if (type >= FIRST_RANDOM_ACCESS) return IDR.includes(type) ? 'key' : 'open-key';

  // "Non-reference" holds within a temporal layer only, so it is safe in the top one alone.
  const inTopLayer = (slice[1] & 7) === ((hvcC[21] >> 3) & 7);
  const unreferenced = type <= LAST_SUB_LAYER_NON_REFERENCE && type % 2 === 0 && inTopLayer;
  const carriesSetup = nals.some((nal) => PARAMETER_SETS.includes(typeOf(nal)));
  return unreferenced && !carriesSetup ? 'disposable' : 'reference';
}
