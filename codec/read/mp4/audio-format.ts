import { boxesIn, headerOf, type RawBox } from '../../../core/formats/boxes.js';
import { viewOf } from '../../../core/bytes.js';
import { pcmCodec } from '../tracks/pcm.js';

export interface AudioFormat {
  config: AudioDecoderConfig;
  /** The encoder's delay in seconds, if the format states it. */
  delay?: number;
}

/** The size of an audio sample entry's fixed fields, and the bytes that QuickTime's versions 1 and 2 add. */
const FIELD_BYTES = 28;
const QUICKTIME_BYTES = [0, 16, 36];

/** Undefined if WebCodecs has no such codec. */
export function readAudioFormat(
  { type, body }: RawBox,
  timescale: number,
): AudioFormat | undefined {
  const fields = viewOf(body);
  // Unlike QuickTime's, ISO's version 1 adds no fields. The brand is unreliable, so this looks for a child box.
  const version = headerOf(body.subarray(FIELD_BYTES), 0) ? 0 : fields.getUint16(8);
  const children = boxesIn(body.subarray(FIELD_BYTES + (QUICKTIME_BYTES[version] ?? 0)))
    // QuickTime wraps the codec's own box in another.
    .flatMap((box) => (box.type === 'wave' ? boxesIn(box.body) : [box]));
  const child = (name: string): Uint8Array | undefined =>
    children.find((box) => box.type === name)?.body;

  // For compressed audio these are only hints: the true values are in the codec's own headers.
  const rate = version === 2 ? fields.getFloat64(32) : fields.getUint16(24);
  const shape = {
    // The 16-bit field overflows at 96 kHz, and then the timescale gives the rate.
    sampleRate: rate > 1 && rate !== timescale % 65_536 ? Math.round(rate) : timescale,
    numberOfChannels: version === 2 ? fields.getUint32(40) : fields.getUint16(16),
  };

  if (type === '.mp3') return { config: { codec: 'mp3', ...shape } };
  if (type === 'mp4a') {
    const setup = readElementaryStream(child('esds')!);
    return setup && { config: { ...setup, ...shape } };
  }
  if (type === 'fLaC') {
    const description = Uint8Array.of(...ascii('fLaC'), ...child('dfLa')!.subarray(4, 42));
    // Marks STREAMINFO as the last metadata block, since the others are left out.
    description[4] |= 0x80;
    return { config: { codec: 'flac', ...shape, description } };
  }
  if (type === 'Opus') return opusFormat(child('dOps')!);
  const codec = pcmCodecOf(type, fields, child);
  return codec ? { config: { codec, ...shape } } : undefined;
}

const ascii = (text: string): Uint8Array => new TextEncoder().encode(text);

/** ISO/IEC 14496-1, 7.2.6: three descriptors, one inside the other. */
function readElementaryStream(
  esds: Uint8Array,
): { codec: string; description?: Uint8Array } | undefined {
  let at = 4;
  const enter = (): number => {
    let length = 0;
    do length = length * 128 + (esds[++at] & 0x7f);
    while (esds[at] & 0x80);
    at++;
    return length;
  };
  enter();
  const flags = esds[at + 2];
  at += flags & 0x80 ? 5 : 3;
  if (flags & 0x40) at += 1 + esds[at];
  if (flags & 0x20) at += 2;
  enter();
  const objectType = esds[at];
  if (objectType === 0x69 || objectType === 0x6b) return { codec: 'mp3' };
  at += 13;
  const length = enter();
  const description = esds.slice(at, at + length);
  if (objectType === 0xdd) return { codec: 'vorbis', description };
  const isAac = [0x40, 0x66, 0x67, 0x68].includes(objectType);
  return isAac ? { codec: 'mp4a.40.2', description: length ? description : undefined } : undefined;
}

/** Converts MP4's `dOps` to Ogg's OpusHead. The pre-skip is 0, or the decoder would trim every chunk's start. */
function opusFormat(dOps: Uint8Array): AudioFormat {
  const littleEndian = (start: number, end: number): Uint8Array => dOps.slice(start, end).reverse();
  // prettier-ignore
  const description = Uint8Array.of(
    ...ascii('OpusHead'), 1, dOps[1], 0, 0,
    ...littleEndian(4, 8), ...littleEndian(8, 10), ...dOps.subarray(10, 268),
  );
  return {
    config: { codec: 'opus', sampleRate: 48_000, numberOfChannels: dOps[1], description },
    delay: viewOf(dOps).getUint16(2) / 48_000,
  };
}

function pcmCodecOf(
  type: string,
  fields: DataView,
  child: (name: string) => Uint8Array | undefined,
): string | undefined {
  const [, letters, digits] = /^(in|fl)(24|32|64)$/.exec(type) ?? [];
  if (letters) return pcmCodec(letters === 'fl' ? 'f' : 's', Number(digits), !child('enda')?.[1]);
  if (type === 'ulaw' || type === 'alaw') return type;
  if (type === 'raw ') return pcmCodec('u', 8, false);
  if (type === 'sowt' || type === 'twos')
    return pcmCodec('s', fields.getUint16(18), type === 'twos');
  if (type === 'ipcm' || type === 'fpcm') {
    const [, , , , isLittleEndian, bits] = child('pcmC')!;
    return pcmCodec(type === 'fpcm' ? 'f' : 's', bits, !(isLittleEndian & 1));
  }
  if (type !== 'lpcm') return undefined;
  const flags = fields.getUint32(52);
  return pcmCodec(flags & 1 ? 'f' : flags & 4 ? 's' : 'u', fields.getUint32(48), (flags & 2) > 0);
}
