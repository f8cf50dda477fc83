import pLimit from 'p-limit';
import type { YuvColour } from '../../colour.js';
import type { EncodedPacket } from '../packets.js';
import type { PictureEncoder } from '../picture/picture-encoder.js';
import type { WritePlan } from '../plan.js';
import { Compositor, type ExportLayer } from './compositor.js';
import type { FrameTimes, JoinedTrack } from './joined-track.js';

/** After copied frames the encoder starts from nothing, and for this long needs many more bits to match them. */
const JOIN_SECONDS = 2;

/** Writes an export's video from frames to encode and packets to copy, in the order of its calls. */
export class Splicer {
  readonly #plan: WritePlan;
  readonly #encoder: PictureEncoder;
  readonly #track: JoinedTrack;
  readonly #compositor: Compositor;
  readonly #inOrder = pLimit(1);
  /** How many frames have gone to the encoder. */
  #encoded = 0;
  /** How many of them have gone to it since the last copied one. */
  #run = 0;

  constructor(
    plan: WritePlan & { colour: YuvColour },
    encoder: PictureEncoder,
    track: JoinedTrack,
    device?: GPUDevice,
  ) {
    this.#plan = plan;
    this.#encoder = encoder;
    this.#track = track;
    this.#compositor = new Compositor(plan, plan.colour, device);
  }

  /** Whether packets of the stream with this `avcC` record can be copied. */
  admits(record: Uint8Array): boolean {
    return this.#track.admit(record) !== undefined;
  }

  /** Closes the layers' frames. */
  encode(layers: ExportLayer[], times: FrameTimes): Promise<void> {
    return this.#inOrder(async () => {
      const picture = await this.#compositor.compose(layers).finally(() => {
        for (const layer of layers) if ('frame' in layer) layer.frame.close();
      });
      this.#track.encoding.push(times);
      const { bitrate, sustainedBitrate = bitrate, fps } = this.#plan;
      this.#encoder.setBitrate(this.#run < JOIN_SECONDS * fps ? bitrate : sustainedBitrate);
      const room = this.#encoder.encode(this.#encoded++, picture, this.#run++ === 0);
      picture.close();
      await room;
    });
  }

  copy(record: Uint8Array, packets: Omit<EncodedPacket, 'track'>[]): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#run > 0) await this.#encoder.flush();
      this.#run = 0;
      const stream = this.#track.admit(record)!;
      for (const packet of packets) this.#track.append(stream, { track: 'picture', ...packet });
    });
  }
}
