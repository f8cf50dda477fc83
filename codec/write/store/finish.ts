import { FramewellError } from '../../../core/errors.js';
import { isDurable, type Container } from '../plan.js';
import { JOURNAL_FILES } from './journal.js';
import { mp4Head } from './mp4-head.js';
import { muxMatroska } from './mux-matroska.js';
import { readJournal, trimToEnd, type JournalContents } from './read-journal.js';
import {
  namedFile,
  PARTS,
  writeAll,
  type Finished,
  type Header,
  type TakeFolder,
} from './take-folder.js';

/** Writes what a container adds to the journal. `write` mostly appends, and may go back to fill something in. */
type Mux = (write: (bytes: Uint8Array<ArrayBuffer>, at: number) => void) => void | Promise<void>;

/**
 * Makes a take's files from its journal, after a stop or a crash alike. The journal is kept until the files are complete,
 * so it is safe to interrupt this too. Returns undefined if the take has no frames.
 */
export async function finish(folder: TakeFolder, header: Header): Promise<Finished | undefined> {
  const [packets, index] = await Promise.all(JOURNAL_FILES.map((name) => folder.file(name)));
  const whole = packets && index && (await readJournal(packets, index));
  const tickRate = header.timescale ?? header.fps;
  const trimmed = whole && trimToEnd(whole, tickRate);
  if (!trimmed) return undefined;
  const journal: JournalContents = { ...whole, entries: trimmed.entries, end: trimmed.duration };
  const frames = journal.entries.filter(({ track }) => track === 'picture').length;
  const totals = { frames, duration: trimmed.duration };
  const muxers: Record<Container, Mux> = {
    mp4: (write) => write(mp4Head(journal, tickRate, packets.size), 0),
    mkv: (write) => muxMatroska(journal, tickRate, write),
  };

  const { containers } = header;
  try {
    for (const container of containers)
      await muxToDisk(folder, header, container, muxers[container]);
    await folder.writeJson('totals', totals);
  } catch (error) {
    for (const container of containers) await folder.removeFile(PARTS[container][0]);
    if (!(error instanceof FramewellError && error.code === 'disk-full')) throw error;
    // The disk is full, so what would have been written is made as Blobs, and the journal is kept as the stored copy.
    const files = [];
    for (const container of containers) {
      const made = await muxToBlob(muxers[container]);
      files.push(namedFile(container === 'mp4' ? [made, packets] : [made], header, container));
    }
    return { ...totals, files };
  }
  const parts = containers.flatMap((container) => PARTS[container]);
  for (const name of JOURNAL_FILES) if (!parts.includes(name)) await folder.removeFile(name);
  return folder.finished(header);
}

async function muxToDisk(
  folder: TakeFolder,
  header: Header,
  container: Container,
  mux: Mux,
): Promise<void> {
  const file = await folder.open(PARTS[container][0]);
  try {
    await mux((bytes, at) => writeAll(file, bytes, at));
    if (isDurable(header)) file.flush();
  } finally {
    file.close();
  }
}

/** Blobs count towards no quota, and Chrome keeps them in memory where it cannot page them out. */
async function muxToBlob(mux: Mux): Promise<Blob> {
  let blob = new Blob();
  await mux((bytes, at) => {
    const gap = new Uint8Array(Math.max(0, at - blob.size));
    blob = new Blob([blob.slice(0, at), gap, bytes, blob.slice(at + bytes.length)]);
  });
  return blob;
}
