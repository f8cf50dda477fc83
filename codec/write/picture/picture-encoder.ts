import { FramewellError } from '../../../core/errors.js';
import { sizeText } from '../../../core/size.js';
import { BT709 } from '../../colour.js';
import { bytesOf, viewOf, type PacketSink } from '../packets.js';
import { GuardedEncoder } from '../guarded-encoder.js';
import type { WritePlan } from '../plan.js';
import { candidatesFor, type Candidate, type PicturePlan } from './candidates.js';
import { descriptionWithColour, keyframeWithColour } from './h264-colour.js';
import { i420Frame } from './i420.js';

/** Takes and movies go on to be edited. An export is for watching, where fewer keyframes give a better picture. */
const KEYFRAME_SECONDS = { take: 2, movie: 2, export: 5 };
/** Frames left in the encoder's queue. Waiting for each before sending the next would leave the encoder idle. */
const QUEUED = 2;

/** Encodes I420 frames, which are numbered from 0 and may have gaps. */
export class PictureEncoder {
  readonly candidate: Candidate;
  readonly #fps: number;
  readonly #gopFrames: number;
  readonly #encoder: GuardedEncoder<VideoFrame, VideoEncoderEncodeOptions>;
  #config?: VideoDecoderConfig;
  #newRecord?: Uint8Array;
  /** Undefined while the test frame is being encoded. */
  #sink?: PacketSink;
  #gop = -1;

  /** Opens the best encoder that works. A hardware encoder may report support and then fail, so each is tested. */
  static async open(plan: WritePlan, sink: PacketSink): Promise<PictureEncoder> {
    for (const candidate of candidatesFor(plan)) {
      if (!(await VideoEncoder.isConfigSupported(candidate.config)).supported) continue;
      const encoder = new PictureEncoder(candidate, plan);
      if (await encoder.#test(plan, sink)) return encoder;
      encoder.close();
    }
    const message = `This browser cannot encode ${sizeText(plan)} as H.264 or VP9. Try a smaller size.`;
    throw new FramewellError('encoder-failed', message);
  }

  private constructor(candidate: Candidate, { fps, kind }: WritePlan) {
    this.candidate = candidate;
    this.#fps = fps;
    this.#gopFrames = Math.max(1, Math.round(KEYFRAME_SECONDS[kind] * fps));
    this.#encoder = new GuardedEncoder(
      (error) => {
        const encoder = new VideoEncoder({ output: this.#output, error });
        encoder.configure(candidate.config);
        return encoder;
      },
      (error) => this.#sink?.fail(error),
    );
  }

  /** Resolves when the encoder has room for the next frame. The caller closes the picture. */
  encode(index: number, picture: VideoFrame, keyFrame = false): Promise<void> {
    const gop = Math.floor(index / this.#gopFrames);
    // The test frame had timestamp 0, so every other frame is stamped one frame later.
    const frame = new VideoFrame(picture, {
      timestamp: Math.round(((index + 1) / this.#fps) * 1e6),
    });
    this.#encoder.encode(frame, { keyFrame: keyFrame || gop !== this.#gop });
    frame.close();
    this.#gop = gop;
    return this.#encoder.drainTo(QUEUED);
  }

  setBitrate(bitrate: number): void {
    const { config } = this.candidate;
    if (bitrate !== config.bitrate) this.#encoder.configure(Object.assign(config, { bitrate }));
  }

  flush(): Promise<void> {
    return this.#encoder.flush();
  }

  close(): void {
    this.#encoder.close();
  }

  /** Encodes a test frame and discards it. This also gets the encoder's slow start out of the way. */
  async #test(plan: PicturePlan, sink: PacketSink): Promise<boolean> {
    const frame = i420Frame(new Uint8Array(plan.width * plan.height * 1.5), plan);
    this.#encoder.encode(frame, { keyFrame: true });
    frame.close();
    await this.flush();
    if (!this.#config) return false;

    const { codec, description: record } = this.#config;
    const isH264 = this.candidate.codec === 'h264';
    const description = isH264 ? descriptionWithColour(viewOf(record!)) : undefined;
    const size = { codedWidth: plan.width, codedHeight: plan.height };
    sink.describe('picture', { codec, description, ...size, colorSpace: BT709 });
    this.#sink = sink;
    return true;
  }

  readonly #output: EncodedVideoChunkOutputCallback = (chunk, metadata) => {
    const { decoderConfig } = metadata ?? {};
    if (this.#config && decoderConfig?.description)
      this.#newRecord = viewOf(decoderConfig.description);
    this.#config ??= decoderConfig;
    const key = chunk.type === 'key';
    const bytes = bytesOf(chunk);
    this.#sink?.add({
      track: 'picture',
      time: (Math.round((chunk.timestamp / 1e6) * this.#fps) - 1) / this.#fps,
      duration: 1 / this.#fps,
      key,
      bytes:
        key && this.candidate.codec === 'h264' ? keyframeWithColour(bytes, this.#newRecord) : bytes,
    });
  };
}
