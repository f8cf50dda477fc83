import pLimit from 'p-limit';
import type { YuvColour } from '../../colour.js';
import type { EncodedPacket } from '../packets.js';
import type { PictureEncoder } from '../picture/picture-encoder.js';
import type { WritePlan } from '../plan.js';
import { Compositor, type ExportLayer } from './compositor.js';
import type { FrameTimes, JoinedTrack } from './joined-track.js';

/** Writes an export's video from frames to encode and packets to copy, in the order of its calls. */
export class Splicer {
  readonly #encoder: PictureEncoder;
  readonly #track: JoinedTrack;
  readonly #compositor: Compositor;
  readonly #inOrder = pLimit(1);
  /** How many frames have gone to the encoder. */
  #encoded = 0;
  #isEncoding = false;

  constructor(
    plan: WritePlan & { colour: YuvColour },
    encoder: PictureEncoder,
    track: JoinedTrack,
    device?: GPUDevice,
  ) {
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
      const room = this.#encoder.encode(this.#encoded++, picture, !this.#isEncoding);
      this.#isEncoding = true;
      picture.close();
      await room;
    });
  }

  copy(record: Uint8Array, packets: Omit<EncodedPacket, 'track'>[]): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#isEncoding) await this.#encoder.flush();
      this.#isEncoding = false;
      const stream = this.#track.admit(record)!;
      for (const packet of packets) this.#track.append(stream, { track: 'picture', ...packet });
    });
  }
}
