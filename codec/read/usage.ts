import { unlessAborted } from '../abort.js';
import { frameCache } from './frames/frame-cache.js';
import { WorkerLink } from './worker-link.js';

/** What all open videos hold at the moment. */
export interface Usage {
  frames: number;
  /** The size of those frames. */
  bytes: number;
  decoders: number;
}

export async function usage(): Promise<Usage> {
  const link = WorkerLink.current;
  const decoders = link && unlessAborted(link.remote.countDecoders(), link.ended).catch(() => 0);
  return { decoders: (await decoders) ?? 0, frames: frameCache.size, bytes: frameCache.bytes };
}
