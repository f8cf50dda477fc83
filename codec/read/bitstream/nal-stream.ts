import type { Bitstream, SampleKind } from './bitstream.js';
import { hasStartCode, joinNals, leadingNals, splitAtStartCodes, splitNals } from './nal.js';
import { withoutPadding } from './nal.js';

/** What differs between H.264 and HEVC. */
export interface NalSyntax {
  lengthSize: number;
  /** The parameter sets in the decoder's description. */
  parameterSets: Uint8Array[];
  classify(nals: Uint8Array[]): SampleKind;
  isParameterSet(nal: Uint8Array): boolean;
  /** Returns the same unit if it needs no change. */
  repair?: (nal: Uint8Array) => Uint8Array;
}

/** A sample's NAL units, whether they have length prefixes or start codes. Empty if the sample is garbled. */
export function nalsOf(sample: Uint8Array, lengthSize: number): Uint8Array[] {
  return splitNals(sample, lengthSize) ?? (hasStartCode(sample) ? splitAtStartCodes(sample) : []);
}

export function nalStream(syntax: NalSyntax): Bitstream {
  const { lengthSize, repair = (nal) => nal } = syntax;
  const join = (nals: Uint8Array[]): Uint8Array => joinNals(nals, lengthSize);
  const joinSets = (sets: Uint8Array[]): Uint8Array => join(sets.map(withoutPadding));
  return {
    parameterSets: joinSets(syntax.parameterSets),
    read(sample) {
      const stored = splitNals(sample, lengthSize);
      const nals = (stored ?? nalsOf(sample, lengthSize)).map(repair);
      const isIntact = stored?.every((nal, i) => nal === nals[i]);
      return { data: isIntact ? sample : join(nals), kind: syntax.classify(nals) };
    },
    parameterSetsIn(head) {
      const { nals } = leadingNals(head, lengthSize);
      const isAnnexB = hasStartCode(head) && !(nals[0]?.length > 1);
      const units = isAnnexB ? splitAtStartCodes(head) : nals;
      const sets = units.filter((nal) => syntax.isParameterSet(nal));
      // A lone PPS is ignored, because it may change from one picture to the next.
      return sets.length > 1 ? joinSets(sets.map(repair)) : undefined;
    },
  };
}
