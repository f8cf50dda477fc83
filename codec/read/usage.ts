import { unlessAborted } from '../abort.js';
import { cache } from './cache.js';
import { WorkerLink } from './worker-link.js';

/** What all open videos hold at the moment. */
export interface Usage {
  frames: number;
  /** The size of those frames, and of decoded sound and thumbnails. */
  bytes: number;
  decoders: number;
}

export async function usage(): Promise<Usage> {
  const link = WorkerLink.current;
  const decoders = link && unlessAborted(link.remote.countDecoders(), link.ended).catch(() => 0);
  return { decoders: (await decoders) ?? 0, frames: cache.frameCount, bytes: cache.bytes };
}
