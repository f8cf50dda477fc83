import { proxy, transfer, wrap } from 'comlink';
import source from 'worker:./worker.ts';
import { unlessAborted } from '../../abort.js';
import { unwrap, type Outcome } from '../../outcome.js';
import { startWorker } from '../../start-worker.js';
import type { Demuxed } from '../tracks/demuxed.js';
import type { Demux, ReadRange } from './worker.js';

/** Lists a Matroska file's samples in a worker of its own, so that a long file holds up no other video. */
export async function readMatroska(
  file: Blob | number,
  read: ReadRange,
  signal: AbortSignal,
): Promise<Demuxed> {
  const failure = new AbortController();
  const worker = startWorker('matroska', source, (error) => failure.abort(error));
  const passOn: ReadRange = async (range) => {
    const outcome = await read(range);
    return 'value' in outcome ? transfer(outcome, [outcome.value.buffer]) : outcome;
  };
  try {
    const demuxing: Promise<Outcome<Demuxed>> = wrap<Demux>(worker)(file, proxy(passOn));
    return unwrap(await unlessAborted(demuxing, signal, failure.signal));
  } finally {
    worker.terminate();
  }
}
