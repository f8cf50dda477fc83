import type { EncodedPacket, TrackConfig, TrackName } from '../packets.js';
import { ENTRY_BYTES, KINDS } from './journal.js';

const BLOCK_BYTES = 8 * 2 ** 20;

/** A packet, and where its bytes are. */
export interface JournalEntry extends Omit<EncodedPacket, 'bytes'> {
  at: number;
  size: number;
}

export interface JournalContents {
  configs: Partial<Record<TrackName, TrackConfig>>;
  entries: JournalEntry[];
  /** Undefined if the take was cut off. */
  end?: number;
  /** Reads a packet's bytes. Ask for entries in their stored order, because the file is read in large blocks. */
  bytesOf(entry: JournalEntry): Promise<Uint8Array>;
}

/** Reads a journal, up to the last entry that is complete in both of its files. */
export async function readJournal(packets: Blob, index: Blob): Promise<JournalContents> {
  let block = { at: 0, bytes: new Uint8Array() };
  const contents: JournalContents = {
    configs: {},
    entries: [],
    async bytesOf({ at, size }) {
      if (at < block.at || at + size > block.at + block.bytes.length) {
        const piece = packets.slice(at, at + Math.max(size, BLOCK_BYTES));
        block = { at, bytes: new Uint8Array(await piece.arrayBuffer()) };
      }
      return block.bytes.subarray(at - block.at, at - block.at + size);
    },
  };

  const view = new DataView(await index.arrayBuffer());
  for (let offset = 0, at = 0; offset + ENTRY_BYTES <= view.byteLength; offset += ENTRY_BYTES) {
    const [kind, size] = [view.getUint32(offset), view.getUint32(offset + 4)];
    const [time, duration] = [view.getFloat64(offset + 8), view.getFloat32(offset + 16)];
    if (kind < KINDS.keyframe || kind > KINDS.end || at + size > packets.size) break;
    if (kind === KINDS.end) {
      contents.end = time;
    } else if (kind === KINDS.config) {
      const text = await packets.slice(at, at + size).text();
      const { track, description, ...config } = JSON.parse(text) as StoredConfig;
      contents.configs[track] = {
        ...config,
        description: description && Uint8Array.from(description),
      };
    } else {
      const track = kind === KINDS.sound ? 'sound' : 'picture';
      contents.entries.push({ track, key: kind !== KINDS.picture, time, duration, at, size });
    }
    at += size;
  }
  return contents;
}

type StoredConfig = Omit<VideoDecoderConfig, 'description'> & {
  track: TrackName;
  description?: number[];
};

/** Trims the entries so that both tracks end together. Returns undefined if there are no video packets. */
export function trimToEnd(
  { entries, end }: JournalContents,
  fps: number,
): { entries: JournalEntry[]; duration: number } | undefined {
  const pictures = entries.filter(({ track }) => track === 'picture');
  if (pictures.length === 0) return undefined;
  const last = pictures.reduce((a, b) => (b.time > a.time ? b : a));
  // If the page hung before it crashed, the audio runs on past the last frame.
  const audioEnd = entries.findLast(({ track }) => track === 'sound')?.time ?? 0;
  const duration =
    Math.max(Math.round(last.time * fps) + 1, Math.round((end ?? audioEnd) * fps)) / fps;
  const ends = (entry: JournalEntry): boolean =>
    entry === last || (entry.track === 'sound' && entry.time + entry.duration > duration);
  return {
    duration,
    entries: entries
      // Timestamps are rounded to microseconds.
      .filter(({ time }) => time < duration - 2e-6)
      .map((entry) => (ends(entry) ? { ...entry, duration: duration - entry.time } : entry)),
  };
}
