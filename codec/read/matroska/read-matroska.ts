import { transfer } from 'comlink';
import source from 'worker:./worker.ts';
import { WorkerHandle } from '../../workers/worker-handle.js';
import type { Demuxed } from '../tracks/demuxed.js';
import type { MatroskaCalls } from './worker.js';

/** Lists a Matroska file's samples in a worker of its own, so that a long file holds up no other video. */
export function readMatroska(
  file: Blob | number,
  video: number,
  port: MessagePort,
  signal: AbortSignal,
): Promise<Demuxed> {
  const worker = new WorkerHandle<MatroskaCalls>('matroska', source);
  const demuxing = worker.remote.demux(file, video, transfer(port, [port]));
  return worker.reply(demuxing, signal).finally(() => worker.close());
}
