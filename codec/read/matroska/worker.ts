import { expose } from 'comlink';
import { settle, unwrap, type Outcome } from '../../outcome.js';
import type { ByteRange } from '../bytes/byte-source.js';
import type { Demuxed } from '../tracks/demuxed.js';
import { demuxMatroska } from './demux.js';

export type ReadRange = (range: ByteRange) => Promise<Outcome<Uint8Array>>;
/** Takes a Blob, or the size of a file that is got with `read`. */
export type Demux = (file: Blob | number, read: ReadRange) => Promise<Outcome<Demuxed>>;

const demux: Demux = (file, read) =>
  settle(() =>
    demuxMatroska(
      file instanceof Blob
        ? file
        : { size: file, read: async (range) => unwrap(await read(range)) },
    ),
  );

expose(demux);
