import type { FramewellError } from '../../core/errors.js';

export type TrackName = 'picture' | 'sound';

export interface EncodedPacket {
  track: TrackName;
  /** In seconds. The audio track starts before 0, by its encoder's delay. */
  time: number;
  duration: number;
  key: boolean;
  bytes: Uint8Array;
}

export type TrackConfig = VideoDecoderConfig | AudioDecoderConfig;

/** Receives an encoder's output. */
export interface PacketSink {
  /** Called before the track's first packet. A later call replaces the description for the whole track. */
  describe(track: TrackName, config: TrackConfig): void;
  add(packet: EncodedPacket): void;
  fail(error: FramewellError): void;
}

export function bytesOf(chunk: EncodedVideoChunk | EncodedAudioChunk): Uint8Array {
  const bytes = new Uint8Array(chunk.byteLength);
  chunk.copyTo(bytes);
  return bytes;
}

export function viewOf(source: AllowSharedBufferSource): Uint8Array {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}
