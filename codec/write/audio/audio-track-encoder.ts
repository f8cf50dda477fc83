import { FramewellError } from '../../../core/errors.js';
import { bytesOf, type PacketSink } from '../packets.js';
import { GuardedEncoder } from '../guarded-encoder.js';
import { measureDelay } from './encoder-delay.js';
import { silence, toAudioData, type Stereo } from './stereo.js';

const CODECS = {
  aac: { codec: 'mp4a.40.2' },
  // At this bitrate a higher complexity gains little, and makes the encoder fall behind sooner on a busy CPU.
  opus: { codec: 'opus', opus: { complexity: 5 } },
} as const;
const BITRATE = 160_000;

type AudioCodecChoice = keyof typeof CODECS;

/** Encodes one unbroken run of stereo samples. */
export class AudioTrackEncoder {
  readonly codec: AudioCodecChoice;
  readonly sampleRate: number;
  readonly #delay: number;
  readonly #encoder: GuardedEncoder<AudioData>;
  #written = 0;

  static async open(sampleRate: number, sink: PacketSink): Promise<AudioTrackEncoder> {
    for (const codec of ['aac', 'opus'] as const) {
      const config = { ...CODECS[codec], sampleRate, numberOfChannels: 2, bitrate: BITRATE };
      const { supported } = await AudioEncoder.isConfigSupported(config);
      const delay = supported ? await measureDelay(config) : undefined;
      if (delay !== undefined) return new AudioTrackEncoder(codec, config, delay, sink);
    }
    const message = 'This browser can encode neither AAC nor Opus. Record without audio.';
    throw new FramewellError('encoder-failed', message);
  }

  private constructor(
    codec: AudioCodecChoice,
    config: AudioEncoderConfig,
    delay: number,
    sink: PacketSink,
  ) {
    this.codec = codec;
    this.sampleRate = config.sampleRate;
    this.#delay = delay;
    let described = false;
    const output: EncodedAudioChunkOutputCallback = (chunk, metadata) => {
      if (!described) sink.describe('sound', metadata!.decoderConfig!);
      described = true;
      const times = { time: chunk.timestamp / 1e6 - delay, duration: chunk.duration! / 1e6 };
      sink.add({ track: 'sound', ...times, key: true, bytes: bytesOf(chunk) });
    };
    const create = (error: WebCodecsErrorCallback): AudioEncoder => {
      const encoder = new AudioEncoder({ output, error });
      encoder.configure(config);
      return encoder;
    };
    this.#encoder = new GuardedEncoder(create, (error) => sink.fail(error));
  }

  encode(audio: Stereo): void {
    if (audio[0].length === 0) return;
    const data = toAudioData(audio, this.sampleRate, this.#written);
    this.#written += data.numberOfFrames;
    this.#encoder.encode(data);
    data.close();
  }

  /** Waits until at most `count` calls of `encode` are queued. */
  drainTo(count: number): Promise<void> {
    return this.#encoder.drainTo(count);
  }

  /** Pads with silence first, or the encoder's delay would cut off the end of the audio. */
  flush(): Promise<void> {
    this.encode(silence(Math.ceil(this.#delay * this.sampleRate)));
    return this.#encoder.flush();
  }

  close(): void {
    this.#encoder.close();
  }
}
