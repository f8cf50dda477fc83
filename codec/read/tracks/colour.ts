import type { StoredFormat } from './demuxed.js';

/** Colour as containers and streams state it, in the code points of ITU-T H.273. */
export interface ColourTags {
  primaries?: number;
  transfer?: number;
  matrix?: number;
  fullRange?: boolean;
}

type ColourNames = Partial<Record<number, string>>;

const PRIMARIES: ColourNames = {
  1: 'bt709',
  5: 'bt470bg',
  6: 'smpte170m',
  9: 'bt2020',
  12: 'smpte432',
};
const MATRICES: ColourNames = {
  0: 'rgb',
  1: 'bt709',
  5: 'bt470bg',
  6: 'smpte170m',
  9: 'bt2020-ncl',
};
const TRANSFERS: ColourNames = {
  1: 'bt709',
  6: 'smpte170m',
  8: 'linear',
  13: 'iec61966-2-1',
  16: 'pq',
  18: 'hlg',
};

/** The tags under their WebCodecs names. A tag that has no such name is undefined. */
export function colourNamesOf(tags: ColourTags): VideoColorSpaceInit {
  // The DOM typings lack the wide-gamut and HDR names, which Chrome has.
  return {
    matrix: MATRICES[tags.matrix ?? -1],
    primaries: PRIMARIES[tags.primaries ?? -1],
    transfer: TRANSFERS[tags.transfer ?? -1],
    fullRange: tags.fullRange,
  } as VideoColorSpaceInit;
}

/** The code points of a colour space that has WebCodecs' names. */
export function colourTagsOf({ primaries, transfer, matrix }: VideoColorSpaceInit): number[] {
  const codeOf = (names: ColourNames, name: unknown): number =>
    Number(Object.keys(names).find((code) => names[Number(code)] === name));
  return [codeOf(PRIMARIES, primaries), codeOf(TRANSFERS, transfer), codeOf(MATRICES, matrix)];
}

/**
 * The colour space to configure a decoder with. Tags inside an H.264, HEVC or AV1 stream override it. WebCodecs assumes
 * BT.709 for all untagged video, but Chrome's `<video>` assumes BT.601 below 720 lines, and for VP9 and AV1 at any
 * size. This follows `<video>` for the matrix only, since `drawImage` treats BT.601 primaries as BT.709.
 */
export function colourSpaceOf({
  colour: stated,
  codec,
  height,
}: Pick<StoredFormat, 'colour' | 'codec' | 'height'>): VideoColorSpaceInit {
  const isHd = height >= 720 && !/^(vp09|av01)/.test(codec);
  const matrix: string = stated.matrix ?? (isHd ? 'bt709' : 'smpte170m');
  return {
    matrix,
    primaries: stated.primaries ?? (matrix === 'bt2020-ncl' ? 'bt2020' : 'bt709'),
    transfer: stated.transfer ?? 'bt709',
    fullRange: stated.fullRange ?? false,
  } as VideoColorSpaceInit;
}
