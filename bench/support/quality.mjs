import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { args } from '../../test/support/ffmpeg.mjs';

/** The one format's groups of pictures from x264's `medium` preset, as version 0.1.0 converts at CRF 20. */
export const MEDIUM = args`-c:v libx264 -preset medium -psy 0 -profile:v high
  -g 15 -keyint_min 15 -sc_threshold 0 -flags +cgop -bf 4 -b_strategy 0 -b-pyramid none
  -coder cavlc -x264-params no-deblock=1:weightp=0:aq-strength=0.5`;

export function qualityOf(path, reference) {
  const compare = args`-i ${path} -i ${reference} -an -lavfi psnr -f null -`;
  const { stderr } = spawnSync('ffmpeg', compare, { encoding: 'utf8' });
  return { bytes: statSync(path).size, psnr: Number(/average:([\d.]+)/.exec(stderr)[1]) };
}

/** Size is close to exponential in PSNR, so it is read off the line through the nearest two. */
export function bytesAt(psnr, points) {
  const [a, b] = points.toSorted((p, q) => Math.abs(p.psnr - psnr) - Math.abs(q.psnr - psnr));
  return a.bytes * (b.bytes / a.bytes) ** ((psnr - a.psnr) / (b.psnr - a.psnr));
}
