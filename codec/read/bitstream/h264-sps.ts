import { BitReader } from './bit-reader.js';
import { unescapeNal } from './nal.js';

const PROFILES_WITH_CHROMA_FORMAT = [44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244];
export const EXPLICIT_ASPECT = 255;
// ITU-T H.264, table E-1, from code 1.
// prettier-ignore
const ASPECTS = [
  1, 12 / 11, 10 / 11, 16 / 11, 40 / 33, 24 / 11, 20 / 11, 32 / 11,
  80 / 33, 18 / 11, 15 / 11, 64 / 33, 160 / 99, 4 / 3, 3 / 2, 2,
];

/** A pixel's width over its height, if a sequence parameter set states it. WebCodecs ignores it. */
export function pixelAspectInSps(nal: Uint8Array): number | undefined {
  const sps = new BitReader(unescapeNal(nal).subarray(1));
  skipToVui(sps);
  const hasAspect = sps.flag() && sps.flag();
  if (!hasAspect) return undefined;
  const code = sps.bits(8);
  const aspect = code === EXPLICIT_ASPECT ? sps.bits(16) / sps.bits(16) : ASPECTS[code - 1];
  return aspect > 0 && aspect < Infinity ? aspect : undefined;
}

/** Reads from after the NAL header up to the flag that says whether usability information follows. */
export function skipToVui(sps: BitReader): void {
  const skipNumbers = (count: number): void => {
    for (let i = 0; i < Math.min(count, 256); i++) sps.golomb();
  };
  const profile = sps.bits(8);
  sps.bits(16); // constraints, level
  skipNumbers(1); // id
  if (PROFILES_WITH_CHROMA_FORMAT.includes(profile)) {
    const is444 = sps.golomb() === 3;
    if (is444) sps.flag(); // separate planes
    skipNumbers(2); // bit depths
    sps.flag(); // transform bypass
    if (sps.flag()) skipScalingLists(sps, is444 ? 12 : 8);
  }
  skipNumbers(1); // range of frame numbers
  const orderType = sps.golomb();
  if (orderType === 0) skipNumbers(1);
  if (orderType === 1) {
    sps.flag();
    skipNumbers(2);
    skipNumbers(sps.golomb());
  }
  skipNumbers(1); // reference frames
  sps.flag(); // gaps allowed
  skipNumbers(2); // size
  if (!sps.flag()) sps.flag(); // fields
  sps.flag(); // direct inference
  if (sps.flag()) skipNumbers(4); // cropping
}

function skipScalingLists(sps: BitReader, lists: number): void {
  for (let list = 0; list < lists; list++) {
    if (!sps.flag()) continue;
    for (let i = 0, scale = 8; i < (list < 6 ? 16 : 64) && scale !== 0; i++) {
      scale = (scale + sps.signedGolomb() + 256) % 256;
    }
  }
}
