import type { EncodedPacket, InputVideoTrack } from 'mediabunny';
import { orientationOf } from '../../../core/formats/orientation.js';
import type { Bitstream } from '../bitstream/bitstream.js';
import { bitstreamOf } from '../bitstream/bitstream-of.js';
import { showsPicture } from '../bitstream/vpx.js';
import type { AlphaStream, Samples, StoredFormat, VideoTrack } from '../tracks/demuxed.js';
import { WHOLE_TRACK } from '../tracks/edits.js';
import { unsupportedCodec } from '../tracks/faults.js';
import type { MatroskaFile } from './elements.js';
import { offsetOf, strippedHeaderOf, type TrackReader } from './packets.js';
import { SampleList } from './sample-list.js';

type VideoSetup = Pick<VideoTrack, 'timescale' | 'strippedHeader'> & { format: StoredFormat };

/** Lists a video track's samples, and those of the alpha that VP8 and VP9 keep beside them. */
export class VideoReader implements TrackReader {
  readonly track: InputVideoTrack;
  readonly #setup: VideoSetup;
  readonly #bitstream: Bitstream;
  readonly #colour = new SampleList();
  /** Only the samples that have alpha. Here `time` holds the number of the colour sample. */
  readonly #alpha = new SampleList();
  readonly #invisible = new Set<number>();

  static async open(track: InputVideoTrack, file: MatroskaFile): Promise<VideoReader> {
    const config = await track.getDecoderConfig();
    if (!config) throw unsupportedCodec(String(await track.getInternalCodecId()));
    const { codec, codedWidth: width = 0, codedHeight: height = 0 } = config;
    const { displayAspectWidth, displayAspectHeight = 0 } = config;
    const format = {
      codec,
      description: (config.description as Uint8Array | undefined)?.slice(),
      width,
      height,
      pixelAspect:
        displayAspectWidth && (displayAspectWidth / displayAspectHeight) * (height / width),
      colour: config.colorSpace ?? {},
      orientation: orientationOf((await track.getTransformationMatrix()).map(Math.round)),
    };
    const timescale = await track.getTimeResolution();
    const strippedHeader = await strippedHeaderOf(track, file);
    return new VideoReader(track, { format, timescale, strippedHeader });
  }

  private constructor(track: InputVideoTrack, setup: VideoSetup) {
    this.track = track;
    this.#setup = setup;
    this.#bitstream = bitstreamOf(setup.format.codec, setup.format.description);
  }

  add(packet: EncodedPacket): void {
    const { data, sideData } = packet;
    const { format, timescale, strippedHeader } = this.#setup;
    const sample = this.#colour.count;
    const offset = offsetOf(packet);
    this.#colour.add({
      offset,
      size: data.length - (strippedHeader?.length ?? 0),
      time: Math.round(packet.timestamp * timescale),
      duration: Math.round(packet.duration * timescale),
      sync: Number(packet.type === 'key'),
    });
    if (!showsPicture(format.codec, data)) this.#invisible.add(sample);
    if (!sideData.alpha?.length || sideData.alpha.buffer !== data.buffer) return;
    this.#alpha.add({
      // `data` and `sideData.alpha` are both views of their cluster's bytes.
      offset: offset + sideData.alpha.byteOffset - data.byteOffset,
      size: sideData.alpha.length,
      time: sample,
      duration: 0,
      sync: Number(this.#bitstream.read(sideData.alpha).kind === 'key'),
    });
  }

  finish(): VideoTrack {
    const { format, ...setup } = this.#setup;
    const { samples } = this.#colour;
    return {
      ...setup,
      samples,
      formats: [format],
      edits: { edits: [WHOLE_TRACK], precision: 1 },
      invisible: this.#invisible,
      alpha: this.#alpha.count > 0 ? this.#alphaOf(samples) : undefined,
    };
  }

  /** Colour and alpha have independent keyframes. This clears `sync` wherever only the colour has one. */
  #alphaOf({ count, sync }: Samples): AlphaStream {
    const listed = this.#alpha.samples;
    const [offset, size] = [new Float64Array(count), new Uint32Array(count)];
    listed.time.forEach((sample, n) => {
      offset[sample] = listed.offset[n];
      size[sample] = listed.size[n];
      if (n > 0 && !listed.sync[n]) sync.fill(0, listed.time[n - 1] + 1, sample + 1);
    });
    return { offset, size, format: this.#setup.format, premultiplied: false };
  }
}
