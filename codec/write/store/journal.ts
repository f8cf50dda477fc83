// Until it is finished, a take is stored as a journal: one file of encoded packets, and one with an entry for each
// packet. Both are only appended to, so a crash at any point leaves a valid journal.

import { FramewellError } from '../../../core/errors.js';
import { viewOf, type EncodedPacket, type TrackConfig, type TrackName } from '../packets.js';
import { isDurable, type WritePlan } from '../plan.js';
import { AppendedFile } from './appended-file.js';
import type { TakeFolder } from './take-folder.js';

export const JOURNAL_FILES = ['packets', 'entries'] as const;
export const ENTRY_BYTES = 20;
/** An entry's kind. 0 is not used, because a power cut may leave zeros in the file. */
export const KINDS = { keyframe: 1, picture: 2, sound: 3, config: 4, end: 5 } as const;

/** Flushing guards against a power cut. If only the page crashes, the operating system already has the data. */
const FLUSH_MS = 1000;
/** Upper bounds on the bytes that a container adds, for each packet and for the whole file. */
const OVERHEAD = { packet: 64, file: 8192 };
/** Audio is written up to 2 s after its video, so video stops this many bytes short of the size limit. */
const LATE_AUDIO_BYTES = 48_000;

export class Journal {
  readonly #packets: AppendedFile;
  readonly #entries: AppendedFile;
  readonly #maxBytes: number;
  readonly #timer = setInterval(
    () => [this.#packets, this.#entries].forEach((file) => file.flush()),
    FLUSH_MS,
  );

  /** The caller closes it. */
  static async open(folder: TakeFolder, plan: WritePlan): Promise<Journal> {
    const open = async (name: string): Promise<AppendedFile> =>
      new AppendedFile(await folder.open(name), isDurable(plan));
    const [packets, entries] = await Promise.all(JOURNAL_FILES.map(open));
    return new Journal(packets, entries, plan.maxBytes ?? Infinity);
  }

  private constructor(packets: AppendedFile, entries: AppendedFile, maxBytes: number) {
    this.#packets = packets;
    this.#entries = entries;
    this.#maxBytes = maxBytes;
  }

  describe(track: TrackName, config: TrackConfig): void {
    const description = config.description && [...viewOf(config.description)];
    const text = JSON.stringify({ track, ...config, description });
    this.#append(KINDS.config, new TextEncoder().encode(text), 0, 0);
  }

  add({ track, key, bytes, time, duration }: EncodedPacket): void {
    const count = this.#entries.size / ENTRY_BYTES;
    const size = this.#packets.size + bytes.length + count * OVERHEAD.packet + OVERHEAD.file;
    if (size + (track === 'picture' ? LATE_AUDIO_BYTES : 0) > this.#maxBytes) {
      const limit = Number((this.#maxBytes / 2 ** 20).toPrecision(4));
      throw new FramewellError('too-large', `The take has reached its limit of ${limit} MB.`);
    }
    this.#append(KINDS[key && track === 'picture' ? 'keyframe' : track], bytes, time, duration);
  }

  /** Records the take's length, in seconds. */
  end(time: number): void {
    this.#append(KINDS.end, new Uint8Array(), time, 0);
    this.#packets.writeBuffer();
    this.#entries.writeBuffer();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#packets.close();
    this.#entries.close();
  }

  #append(kind: number, bytes: Uint8Array, time: number, duration: number): void {
    const entry = new DataView(new ArrayBuffer(ENTRY_BYTES));
    entry.setUint32(0, kind);
    entry.setUint32(4, bytes.length);
    entry.setFloat64(8, time);
    entry.setFloat32(16, duration);
    this.#packets.append(bytes);
    this.#entries.append(viewOf(entry));
  }
}
