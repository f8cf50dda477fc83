import { WorkerHandle } from '../workers/worker-handle.js';
import type { WriterCalls } from './worker.js';

/** The page's end of a worker that writes a take or a movie, or mixes a take's audio. */
export class WriteWorker extends WorkerHandle<WriterCalls> {
  /** The worker's code is loaded only now, so a page that never writes does without. The caller closes it. */
  static async open(): Promise<WriteWorker> {
    return new WriteWorker('write', (await import('./worker-source.js')).default);
  }

  /** The page's clock less the worker's, in seconds. Their time origins part when a machine sleeps. */
  async clockOffset(): Promise<number> {
    let offset = Infinity;
    for (let round = 0; round < 5; round++) {
      const theirs = await this.answer(this.remote.now());
      offset = Math.min(offset, performance.now() - theirs);
    }
    return offset / 1000;
  }
}
