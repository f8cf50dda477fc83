import { isPlainColour } from '../../colour.js';
import type { PictureTrack } from '../tracks/picture-track.js';

/** How to ask for each kind of decoder. One thread gives a single picture sooner than several do. */
export const DECODER_KINDS = {
  any: {},
  software: { hardwareAcceleration: 'prefer-software' },
  stills: { hardwareAcceleration: 'prefer-software', optimizeForLatency: true },
} as const;

export type DecoderKind = keyof typeof DECODER_KINDS;

/** The kind that a reader would like, if the track allows it. */
export function decoderKindFor(
  { software, formats }: PictureTrack,
  preferred: DecoderKind = 'any',
): DecoderKind {
  if (software === 'needed') return 'software';
  // Frames in other colours would look different from the hardware's, which pass through a canvas.
  const looksAlike = software && formats.every(({ config }) => isPlainColour(config.colorSpace));
  return looksAlike ? preferred : 'any';
}
