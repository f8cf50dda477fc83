import type { DecoderPacket } from '../bitstream/bitstream.js';

/** What a packet decodes to. */
export class DecodedPicture {
  readonly frame: VideoFrame;
  /** For a transparent video: a second frame, whose luma is the alpha of `frame`. */
  readonly alpha?: VideoFrame;

  constructor(frame: VideoFrame, alpha?: VideoFrame) {
    this.frame = frame;
    this.alpha = alpha;
  }

  close(): void {
    this.frame.close();
    this.alpha?.close();
  }
}

export interface PacketDecoderEvents {
  /** The receiver closes the picture. */
  output: (picture: DecodedPicture) => void;
  dequeue: () => void;
  error: (error: DOMException) => void;
}

/** A VideoDecoder, and for a transparent video a second one that decodes the alpha in step with it. */
export class PacketDecoder {
  /** The colour decoder, and then the alpha decoder if there is one. */
  readonly #decoders: VideoDecoder[];
  /** By timestamp: the colour and alpha frames of a packet, kept until both have been output. */
  readonly #halves = new Map<number, VideoFrame[]>();
  #isAlphaStarted = false;

  constructor(hasAlpha: boolean, { output, dequeue, error }: PacketDecoderEvents) {
    this.#decoders = (hasAlpha ? [0, 1] : [0]).map((stream) => {
      const receive = (frame: VideoFrame): void => {
        const halves = this.#halves.get(frame.timestamp);
        if (!halves) return stream === 0 ? output(new DecodedPicture(frame)) : frame.close();
        halves[stream]?.close();
        halves[stream] = frame;
        if (!halves[1 - stream]) return;
        this.#halves.delete(frame.timestamp);
        output(new DecodedPicture(halves[0], halves[1]));
      };
      return Object.assign(new VideoDecoder({ output: receive, error }), { ondequeue: dequeue });
    });
  }

  /** How many packets are queued in the decoder. */
  get queueSize(): number {
    return Math.max(...this.#decoders.map((decoder) => decoder.decodeQueueSize));
  }

  configure(colour: VideoDecoderConfig, alpha?: VideoDecoderConfig): void {
    this.#decoders.forEach((decoder, stream) => decoder.configure(stream === 0 ? colour : alpha!));
    this.#isAlphaStarted = false;
  }

  decode({ data, alpha }: DecoderPacket, type: EncodedVideoChunkType, timestamp: number): void {
    this.#decoders[0].decode(new EncodedVideoChunk({ type, timestamp, data }));
    if (!alpha) return;
    if (!this.#halves.has(timestamp)) this.#halves.set(timestamp, []);
    // The alpha stream may start later than the colour stream, and its first chunk must be marked as a keyframe.
    const chunk = { type: this.#isAlphaStarted ? type : 'key', timestamp, data: alpha };
    this.#decoders[1].decode(new EncodedVideoChunk(chunk));
    this.#isAlphaStarted = true;
  }

  async flush(): Promise<void> {
    this.#isAlphaStarted = false;
    await Promise.all(this.#decoders.map((decoder) => decoder.flush()));
  }

  reset(): void {
    for (const decoder of this.#decoders) decoder.reset();
    this.#dropHalves();
  }

  close(): void {
    for (const decoder of this.#decoders) {
      decoder.ondequeue = null;
      if (decoder.state !== 'closed') decoder.close();
    }
    this.#dropHalves();
  }

  #dropHalves(): void {
    for (const frame of [...this.#halves.values()].flat()) frame.close();
    this.#halves.clear();
  }
}
