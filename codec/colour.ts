/**
 * Whether colours are BT.709's with an ordinary curve, which every way of drawing a frame shows alike.
 * Wider gamuts and HDR are converted by a 2D canvas, and differently or not at all by WebGL and WebGPU.
 */
export function isPlainColour({ primaries, transfer }: VideoColorSpaceInit = {}): boolean {
  return primaries === 'bt709' && /^(bt709|smpte170m|iec61966-2-1)$/.test(transfer ?? '');
}
