import { FramewellError, messageOf } from '../../../core/errors.js';
import { codecForDecoder, packetForDecoder, type Pcm } from '../tracks/pcm.js';

export interface AudioPacket {
  /** In seconds on its track's clock. */
  time: number;
  data: Uint8Array;
}

/** How many samples a packet of plain AAC holds. */
export const AAC_PACKET = 1024;

/** The part of a track that goes into a `Pcm`. Times are in seconds on the track's clock. */
export interface PcmWindow {
  /** The time of the `Pcm`'s first sample, and how many seconds it holds. */
  start: number;
  length: number;
  /** Only the audio from `from` up to `to` is copied into it. */
  from: number;
  to: number;
}

/**
 * How many seconds to decode before a seek point. Packets depend on earlier ones, so the first few decode wrongly. Opus
 * needs 80 ms, and an MP3 packet's data may begin seven packets before it.
 */
export const preRollOf = (codec: string): number => (codec === 'mp3' ? 0.3 : 0.1);
/** If the video starts halfway between two audio samples, this makes every chunk round the same way. */
const TIE_BREAK = 1e-3;
/** A gap or overlap between packets of up to this many seconds is ignored, because many files round their times. */
export const JITTER = 0.02;

/** Decodes consecutive packets into `pcm`, which gets its channels with the first audio. */
export async function decodeInto(
  pcm: Pcm,
  config: AudioDecoderConfig,
  packets: AudioPacket[],
  window: PcmWindow,
): Promise<void> {
  const decoderConfig = { ...config, codec: codecForDecoder(config.codec) };
  const outputs: AudioData[] = [];
  let failure: unknown;
  const decoder = new AudioDecoder({
    output: (data) => outputs.push(data),
    error: (error) => (failure = error),
  });
  try {
    decoder.configure(decoderConfig);
    for (const { time, data: packet } of packets) {
      const data = packetForDecoder(config.codec, packet);
      decoder.decode(
        new EncodedAudioChunk({ type: 'key', timestamp: Math.round(time * 1e6), data }),
      );
    }
    await decoder.flush();
    // The decoder's timestamps ignore gaps, so the file's are used. Outputs are matched to packets from the end,
    // since the first packets may give no output if their data began in earlier ones.
    let time = -Infinity;
    for (const [i, data] of outputs.entries()) {
      const stated = packets.at(i - outputs.length)?.time ?? NaN;
      if (Math.abs(stated - time) > JITTER) time = stated;
      copyInto(pcm, data, time, window);
      time += data.numberOfFrames / data.sampleRate;
    }
  } catch (thrown) {
    const support = await AudioDecoder.isConfigSupported(decoderConfig).catch(() => undefined);
    if (!support?.supported) throw unsupportedAudio(config.codec);
    throw new FramewellError(
      'damaged',
      `The sound is damaged here (${messageOf(failure ?? thrown)}).`,
    );
  } finally {
    for (const data of outputs) data.close();
    if (decoder.state !== 'closed') decoder.close();
  }
}

export function unsupportedAudio(codec: string): FramewellError {
  const message = `The video's sound is in a format (${codec}) that this browser cannot decode. Convert the video first, which makes it AAC.`;
  return new FramewellError('unsupported-codec', message);
}

/** Copies the samples of `data`, which starts at `time`, that fall inside the window. */
function copyInto(pcm: Pcm, data: AudioData, time: number, window: PcmWindow): void {
  if (pcm.channels.length === 0) {
    pcm.sampleRate = data.sampleRate;
    const length = Math.round(window.length * data.sampleRate);
    pcm.channels = Array.from({ length: data.numberOfChannels }, () => new Float32Array(length));
  }
  const [at, from, to] = [time, window.from, window.to].map((each) =>
    Math.round((each - window.start) * pcm.sampleRate + TIE_BREAK),
  );
  const start = Math.max(at, from);
  const frameCount = Math.min(at + data.numberOfFrames, to, pcm.channels[0].length) - start;
  if (!(frameCount > 0)) return;
  for (const [channel, target] of pcm.channels.entries()) {
    const planeIndex = Math.min(channel, data.numberOfChannels - 1);
    const options = {
      format: 'f32-planar',
      planeIndex,
      frameOffset: start - at,
      frameCount,
    } as const;
    data.copyTo(target.subarray(start), options);
  }
}
