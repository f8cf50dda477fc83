/**
 * Whether a colour space has BT.709 primaries and an SDR transfer curve, and so looks the same however it is drawn.
 * Wider gamuts and HDR are converted by a 2D canvas, and differently or not at all by WebGL and WebGPU.
 */
export function isSdrBt709({ primaries, transfer }: VideoColorSpaceInit = {}): boolean {
  return primaries === 'bt709' && /^(bt709|smpte170m|iec61966-2-1)$/.test(transfer ?? '');
}

/** An SDR YUV colour space: BT.709 or BT.601, in limited or full range. */
export interface YuvColour {
  primaries: VideoColorPrimaries;
  transfer: VideoTransferCharacteristics;
  matrix: Exclude<VideoMatrixCoefficients, 'rgb'>;
  fullRange: boolean;
}

export const BT709: YuvColour = {
  primaries: 'bt709',
  transfer: 'bt709',
  matrix: 'bt709',
  fullRange: false,
};

/**
 * Undefined for HDR, a wide gamut or another matrix. Chrome shows the rest with the same primaries and curve, so they
 * differ only in matrix and range.
 */
export function asYuvColour({
  primaries,
  transfer,
  matrix,
  fullRange,
}: VideoColorSpaceInit): YuvColour | undefined {
  const isSdr = [primaries, matrix].every((name) => /^(bt709|bt470bg|smpte170m)$/.test(name ?? ''));
  const colour = { primaries, transfer, matrix, fullRange: fullRange === true } as YuvColour;
  return isSdr && isSdrBt709({ primaries: 'bt709', transfer }) ? colour : undefined;
}

/** Whether the same numbers mean the same colours in both. */
export const sameYuv = (a: YuvColour, b: YuvColour): boolean =>
  (a.matrix === 'bt709') === (b.matrix === 'bt709') && a.fullRange === b.fullRange;
