import { WorkerHandle } from '../workers/worker-handle.js';
import type { WriterCalls } from './worker.js';

/** The page's end of a worker that writes a take or a movie, or mixes a take's audio. */
export class WriteWorker extends WorkerHandle<WriterCalls> {
  /** Loads the worker's code on demand, so a page that never writes does not fetch it. The caller closes the worker. */
  static async open(): Promise<WriteWorker> {
    return new WriteWorker('write', (await import('./worker-source.js')).default);
  }

  /** The page's clock minus the worker's, in seconds. It is measured, as `timeOrigin` drifts when a machine sleeps. */
  async clockOffset(): Promise<number> {
    let offset = Infinity;
    for (let round = 0; round < 5; round++) {
      const theirs = await this.reply(this.remote.now());
      offset = Math.min(offset, performance.now() - theirs);
    }
    return offset / 1000;
  }
}
