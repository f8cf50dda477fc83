// HDR and wide gamuts are converted with a lookup table for ffmpeg's `lut3d` filter. Every build has that filter,
// unlike `zscale`, and every release gives the same result with it.

import type { ProbedStream } from './probed-stream.js';

type RgbTriple = [number, number, number];

/** Points along each side of the table. */
const SIDE = 49;
/** Chrome shows HDR's reference white, 203 nits, as white. Highlights up to 1000 nits keep their detail. */
const [WHITE_NITS, PEAK_NITS] = [203, 1000];
/** Tone mapping leaves light below this fraction of white unchanged. */
const KNEE = 0.3;

/** From linear light in each gamut to BT.709's: ITU-R BT.2087 and SMPTE RP 177, with Bradford's adaptation of DCI's white. */
// prettier-ignore
const TO_BT709: Partial<Record<string, RgbTriple[]>> = {
  bt2020: [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]],
  smpte432: [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]],
  smpte431: [[1.1575, -0.155, -0.0025], [-0.0415, 1.0456, -0.0041], [-0.0181, -0.0786, 1.0967]],
};
// prettier-ignore
const SAME_GAMUT: RgbTriple[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** Each HDR transfer function, from a signal to linear light in which 1 is reference white (ITU-R BT.2100). */
const HDR_CURVES: Partial<Record<string, (signal: number) => number>> = {
  smpte2084(signal) {
    const root = signal ** (32 / 2523);
    const share =
      (Math.max(0, root - 107 / 128) / (2413 / 128 - (2392 / 128) * root)) ** (8192 / 1305);
    return (10_000 * share) / WHITE_NITS;
  },
  'arib-std-b67'(signal) {
    const scene =
      signal <= 0.5
        ? signal ** 2 / 3
        : (Math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return (PEAK_NITS * scene ** 1.2) / WHITE_NITS;
  },
};

// Chrome shows all other video with sRGB's curve.
const fromSrgb = (signal: number): number =>
  signal <= 0.04045 ? signal / 12.92 : ((signal + 0.055) / 1.055) ** 2.4;

/** The curve extends beyond 0 and 1, so that the table stays smooth where colours leave the gamut. */
const toSrgb = (light: number): number =>
  Math.abs(light) <= 0.0031308
    ? light * 12.92
    : Math.sign(light) * (1.055 * Math.abs(light) ** (1 / 2.4) - 0.055);

/** A Möbius curve that leaves the knee at a slope of 1, and reaches white at the peak. */
function toneMapped(light: number): number {
  const [over, room, range] = [light - KNEE, 1 - KNEE, PEAK_NITS / WHITE_NITS - KNEE];
  return over <= 0 ? light : KNEE + over / (1 + over * (1 / room - 1 / range));
}

export const needsColourTable = ({
  color_transfer = '',
  color_primaries = '',
}: ProbedStream): boolean => color_transfer in HDR_CURVES || color_primaries in TO_BT709;

/** The text of a `.cube` file that turns a stream's RGB into BT.709's, if it needs one. */
export function colourTableOf(stream: ProbedStream): string | undefined {
  if (!needsColourTable(stream)) return undefined;
  const { color_transfer: transfer = '', color_primaries: primaries = '' } = stream;
  const curve = HDR_CURVES[transfer];
  const matrix = TO_BT709[primaries] ?? (primaries === 'bt709' ? SAME_GAMUT : TO_BT709.bt2020!);
  const lights = Array.from({ length: SIDE }, (_, n) => (curve ?? fromSrgb)(n / (SIDE - 1)));

  const lines = [`LUT_3D_SIZE ${SIDE}`];
  for (const blue of lights) {
    for (const green of lights) {
      for (const red of lights) {
        const light = matrix.map(([r, g, b]) => r * red + g * green + b * blue);
        // The brightest channel sets one factor for all, which keeps the hue.
        const brightest = Math.max(...light);
        const factor = curve && brightest > 0 ? toneMapped(brightest) / brightest : 1;
        lines.push(light.map((each) => toSrgb(each * factor).toFixed(4)).join(' '));
      }
    }
  }
  return `${lines.join('\n')}\n`;
}
