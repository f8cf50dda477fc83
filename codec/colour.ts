/**
 * Whether a colour space has BT.709 primaries and an SDR transfer curve, and so looks the same however it is drawn.
 * Wider gamuts and HDR are converted by a 2D canvas, and differently or not at all by WebGL and WebGPU.
 */
export function isSdrBt709({ primaries, transfer }: VideoColorSpaceInit = {}): boolean {
  return primaries === 'bt709' && /^(bt709|smpte170m|iec61966-2-1)$/.test(transfer ?? '');
}
