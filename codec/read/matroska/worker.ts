import { expose } from 'comlink';
import { settle, unwrap, type Outcome } from '../../outcome.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { Demuxed } from '../tracks/demuxed.js';
import { demuxMatroska } from './demux.js';

export type ReadRange = (range: ByteRange) => Promise<Outcome<Uint8Array>>;
export type Demux = (size: number, read: ReadRange) => Promise<Outcome<Demuxed>>;

expose(((size, read) =>
  settle(() =>
    demuxMatroska({ size, read: async (range) => unwrap(await read(range)) }),
  )) satisfies Demux);
