import { cache } from './cache.js';
import { DecodeWorker } from './decode-worker.js';

/** What all open videos hold at the moment. */
export interface Usage {
  /** How many decoded frames are cached. */
  frames: number;
  /** The size of those frames, and of decoded audio. */
  bytes: number;
  /** How many video decoders exist. */
  decoders: number;
}

/** Reports the memory and decoders in use, to compare with the limits of `configure`. */
export async function usage(): Promise<Usage> {
  const worker = DecodeWorker.current;
  const decoders = worker?.reply(worker.remote.countDecoders()).catch(() => 0);
  return { decoders: (await decoders) ?? 0, frames: cache.frameCount, bytes: cache.bytes };
}
