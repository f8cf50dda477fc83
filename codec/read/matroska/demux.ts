import { BlobSource, CustomSource, Input, Logging, LogLevel, MATROSKA, WEBM } from 'mediabunny';
import { FramewellError } from '../../../core/errors.js';
import { fileChanged, isReadable } from '../bytes/byte-source.js';
import { rangeOfSample, type Demuxed } from '../tracks/demuxed.js';
import { cutOff, damagedIndex, noPicture } from '../tracks/faults.js';
import { AudioReader, configOf } from './audio-reader.js';
import { isCutOff, type MatroskaFile } from './elements.js';
import { dropZeroedEnd, markLosses } from './losses.js';
import { readTogether } from './packets.js';
import { VideoReader } from './video-reader.js';

/** Reads are large, because each one is a message to another thread. */
const READ_BYTES = 512 * 1024;

const DECODABLE = /^(mp4a|opus|vorbis|mp3|flac|pcm-|[ua]law)/;

// Problems are reported as errors, and not logged to the host's console.
Logging.level = LogLevel.Silent;

/** Lists the samples of a WebM or Matroska file. The whole file is read, since its cues list only some keyframes. */
export async function demuxMatroska(file: MatroskaFile | Blob): Promise<Demuxed> {
  const buffered = withBuffer(file instanceof Blob ? fileOf(file) : file);
  const read = (start: number, end: number): Promise<Uint8Array> => buffered.read({ start, end });
  // Mediabunny streams a Blob, which is three times as quick as reading it in slices.
  const source =
    file instanceof Blob
      ? new BlobSource(file)
      : new CustomSource({ getSize: () => file.size, read });
  const input = new Input({ source, formats: [MATROSKA, WEBM] });
  try {
    return await demux(input, buffered);
  } catch (thrown) {
    if (thrown instanceof FramewellError && thrown.code !== 'no-picture') throw thrown;
    if (file instanceof Blob && !(await isReadable(file))) throw fileChanged(thrown);
    if (await isCutOff(buffered)) throw cutOff();
    throw thrown instanceof FramewellError ? thrown : damagedIndex(thrown);
  } finally {
    input.dispose();
  }
}

async function demux(input: Input, file: MatroskaFile): Promise<Demuxed> {
  const pictureTrack = await input.getPrimaryVideoTrack();
  if (!pictureTrack) throw noPicture();
  const pictures = await VideoReader.open(pictureTrack, file);
  const audio = await chooseAudio(input, file);
  await readTogether(typeof audio === 'object' ? [pictures, audio] : [pictures]);

  const video = pictures.finish();
  if (video.samples.count === 0) throw noPicture();
  const audioTrack = typeof audio === 'object' ? audio.finish() : undefined;
  const lastEnd = rangeOfSample(video.samples, video.samples.count - 1).end;
  const isDamaged = await markLosses(video, audioTrack?.samples, file);
  const loss = (await isCutOff(file, lastEnd)) ? 'cut-off' : isDamaged ? 'damaged' : undefined;
  if (loss === 'cut-off') await dropZeroedEnd(video, file);
  return { video, audio: typeof audio === 'string' ? audio : audioTrack, loss };
}

/** The default track, or else the first that the browser can decode. */
async function chooseAudio(
  input: Input,
  file: MatroskaFile,
): Promise<AudioReader | string | undefined> {
  const primary = await input.getPrimaryAudioTrack();
  if (!primary) return undefined;
  for (const track of [primary, ...(await input.getAudioTracks())]) {
    const config = await configOf(track, file);
    if (config && DECODABLE.test(config.codec)) return AudioReader.open(track, config, file);
  }
  return (await primary.getCodecParameterString()) ?? String(await primary.getInternalCodecId());
}

function fileOf(blob: Blob): MatroskaFile {
  const read: MatroskaFile['read'] = ({ start, end }) =>
    blob
      .slice(start, end)
      .bytes()
      .catch((cause: unknown) => Promise.reject(fileChanged(cause)));
  return { size: blob.size, read };
}

function withBuffer({ size, read }: MatroskaFile): MatroskaFile {
  let last = { start: 0, bytes: new Uint8Array() as Uint8Array };
  return {
    size,
    async read({ start, end }) {
      let held = last;
      if (start < held.start || end > held.start + held.bytes.length) {
        const range = { start, end: Math.min(size, Math.max(end, start + READ_BYTES)) };
        held = last = { start, bytes: await read(range) };
      }
      return held.bytes.subarray(start - held.start, end - held.start);
    },
  };
}
