import { isSdrBt709 } from '../../colour.js';
import type { PictureTrack } from '../tracks/picture-track.js';
import type { DecodeOrder } from './order.js';

/** The configuration for each kind of decoder. `optimizeForLatency` uses one thread, which outputs a picture sooner. */
export const DECODER_KINDS = {
  any: {},
  software: { hardwareAcceleration: 'prefer-software' },
  stills: { hardwareAcceleration: 'prefer-software', optimizeForLatency: true },
} as const;

export type DecoderKind = keyof typeof DECODER_KINDS;

/** The `preferred` kind, if the track allows it. */
export function decoderKindFor(
  { software, formats }: PictureTrack,
  preferred: DecodeOrder['decoder'],
): DecoderKind {
  if (software === 'needed' || (software && preferred === 'planar')) return 'software';
  // In other colour spaces, software frames would look different from hardware frames, which go through a canvas.
  const looksAlike = software && formats.every(({ config }) => isSdrBt709(config.colorSpace));
  return looksAlike && preferred && preferred !== 'planar' ? preferred : 'any';
}
