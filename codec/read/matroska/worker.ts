import { wrap } from 'comlink';
import { exposeCalls } from '../../workers/expose-calls.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { WorkerCalls } from '../protocol.js';
import type { Demuxed } from '../tracks/demuxed.js';
import { demuxMatroska } from './demux.js';

const calls = {
  /** Takes a Blob, or the size of a `video` whose bytes the decoding worker gives through `port`. */
  demux(file: Blob | number, video: number, port: MessagePort): Promise<Demuxed> {
    const decodeWorker = wrap<WorkerCalls>(port);
    const read = (range: ByteRange): Promise<Uint8Array> => decodeWorker.bytes(video, range);
    return demuxMatroska(file instanceof Blob ? file : { size: file, read });
  },
};

export type MatroskaCalls = typeof calls;

exposeCalls(calls);
