import type { AudioSampleEntry } from 'mp4box';
import type { Boxes, Trak } from './boxes.js';
import { readEdits, type Edit } from './edits.js';
import { countSamples, readSamples, type Samples } from './samples.js';

export interface SoundTrack {
  config: AudioDecoderConfig;
  samples: Samples;
  /** Ticks per second, in `samples` and `edits`. */
  timescale: number;
  /** They hide the encoder's delay and its padding. */
  edits: Edit[];
}

/** A file's sound, or the name of its format where that is none that WebCodecs has. */
export function readSoundTrack(boxes: Boxes): SoundTrack | string | undefined {
  const ENABLED = 1;
  const traks = boxes.moov.traks
    .filter((trak) => trak.mdia.hdlr.handler === 'soun' && countSamples(boxes, trak) > 0)
    .sort((a, b) => (b.tkhd.flags & ENABLED) - (a.tkhd.flags & ENABLED));
  if (traks.length === 0) return undefined;

  for (const trak of traks) {
    try {
      const format = formatOf(boxes, entryOf(trak));
      if (!format) continue;
      const { config, delay = 0 } = format;
      const { timescale } = trak.mdia.mdhd;
      // Opus states its delay itself, for files that have no edit list to do so.
      const edits = readEdits(boxes.moov, trak).edits.map((edit) =>
        edit.from === 0 ? { ...edit, from: delay * timescale } : edit,
      );
      return { config, samples: readSamples(boxes, trak), timescale, edits };
    } catch {
      // Damaged sound is reported when it is played, and leaves the picture alone.
    }
  }
  return entryOf(traks[0])?.type ?? 'unknown';
}

const entryOf = (trak: Trak): AudioSampleEntry =>
  trak.mdia.minf.stbl.stsd.entries[0] as AudioSampleEntry;

function formatOf(
  boxes: Boxes,
  entry: AudioSampleEntry,
): { config: AudioDecoderConfig; delay?: number } | undefined {
  // QuickTime wraps the codec's own box in another.
  const children = entry.boxes?.flatMap((box) => [box, ...(box.boxes ?? [])]) ?? [];
  const bodyOf = (type: string): Uint8Array =>
    boxes.bodyOf(children.find((box) => box.type === type)!);
  // Only a hint: these formats state the true figures in their own headers.
  const shape = {
    sampleRate: entry.samplerate > 1 ? entry.samplerate : 48_000,
    numberOfChannels: entry.channel_count,
  };

  if (entry.type === '.mp3' || /^mp4a\.6[9b]/i.test(entry.getCodec())) {
    return { config: { codec: 'mp3', ...shape } };
  }
  if (entry.type === 'mp4a') {
    const DECODER_CONFIG = 4;
    const SPECIFIC_INFO = 5;
    const { esd } = children.find((box) => box.type === 'esds') as unknown as { esd: Descriptor };
    const description = esd.findDescriptor(DECODER_CONFIG).findDescriptor(SPECIFIC_INFO).data;
    return { config: { codec: 'mp4a.40.2', ...shape, description: description.slice() } };
  }
  if (entry.type === 'fLaC') {
    const description = Uint8Array.of(
      ...new TextEncoder().encode('fLaC'),
      ...bodyOf('dfLa').subarray(4),
    );
    return { config: { codec: 'flac', ...shape, description } };
  }
  if (entry.type !== 'Opus') return undefined;
  const dOps = bodyOf('dOps');
  return {
    config: {
      codec: 'opus',
      sampleRate: 48_000,
      numberOfChannels: dOps[1],
      description: opusHead(dOps),
    },
    delay: (dOps[2] * 256 + dOps[3]) / 48_000,
  };
}

interface Descriptor {
  data: Uint8Array;
  findDescriptor(tag: number): Descriptor;
}

/** Ogg's header for MP4's. It states no delay, or the decoder would trim every piece's start. */
function opusHead(dOps: Uint8Array): Uint8Array {
  const littleEndian = (start: number, end: number): Uint8Array => dOps.slice(start, end).reverse();
  // prettier-ignore
  return Uint8Array.of(
    ...new TextEncoder().encode('OpusHead'), 1, dOps[1], 0, 0,
    ...littleEndian(4, 8), ...littleEndian(8, 10), ...dOps.subarray(10),
  );
}
