import { FramewellError } from '../../../core/errors.js';
import type { Container } from '../plan.js';
import { JOURNAL_FILES } from './journal.js';
import { mux } from './mux.js';
import { readJournal, trimToEnd, type JournalContents } from './read-journal.js';
import { namedFile, writeAll, type Finished, type Header, type TakeFolder } from './take-folder.js';

/**
 * Makes a take's files from its journal, after a stop or a crash alike. The journal is removed only once the files are
 * complete, so it is safe to interrupt this too. Returns undefined if the take has no frames.
 */
export async function finish(folder: TakeFolder, header: Header): Promise<Finished | undefined> {
  const [packets, index] = await Promise.all(JOURNAL_FILES.map((name) => folder.file(name)));
  const whole = packets && index && (await readJournal(packets, index));
  const tickRate = header.timescale ?? header.fps;
  const trimmed = whole && trimToEnd(whole, tickRate);
  if (!trimmed) return undefined;
  const journal = { ...whole, entries: trimmed.entries, end: trimmed.duration };
  const frames = journal.entries.filter(({ track }) => track === 'picture').length;
  const totals = { frames, duration: trimmed.duration };

  try {
    for (const container of header.containers)
      await muxToDisk(folder, journal, container, tickRate);
    await folder.writeJson('totals', totals);
  } catch (error) {
    for (const container of header.containers) await folder.removeFile(`video.${container}`);
    if (!(error instanceof FramewellError && error.code === 'disk-full')) throw error;
    // The disk is full, so the files are made as Blobs, and the journal is kept as the stored copy.
    const files = [];
    for (const container of header.containers) {
      files.push(namedFile(await muxToBlob(journal, container, tickRate), header, container));
    }
    return { ...totals, files };
  }
  for (const name of JOURNAL_FILES) await folder.removeFile(name);
  return folder.finished(header);
}

async function muxToDisk(
  folder: TakeFolder,
  journal: JournalContents,
  container: Container,
  fps: number,
): Promise<void> {
  const file = await folder.open(`video.${container}`);
  try {
    await mux(journal, container, fps, (bytes, at) => writeAll(file, bytes, at));
    file.flush();
  } finally {
    file.close();
  }
}

/** Blobs count towards no quota, and Chrome keeps them in memory where it cannot page them out. */
async function muxToBlob(
  journal: JournalContents,
  container: Container,
  fps: number,
): Promise<Blob> {
  let blob = new Blob();
  await mux(journal, container, fps, (bytes, at) => {
    const gap = new Uint8Array(Math.max(0, at - blob.size));
    blob = new Blob([blob.slice(0, at), gap, bytes, blob.slice(at + bytes.length)]);
  });
  return blob;
}
