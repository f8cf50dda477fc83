import { EncodedPacketSink, type EncodedPacket, type InputTrack } from 'mediabunny';
import { sameBytes } from '../../../core/bytes.js';
import type { MatroskaFile } from './elements.js';

/** A packet's offset in the file. Mediabunny promises only that these numbers rise, so package.json pins its version. */
export const offsetOf = (packet: EncodedPacket): number => packet.sequenceNumber;

/** Receives one track's packets in the order that they are stored. */
export interface TrackReader {
  readonly track: InputTrack;
  add(packet: EncodedPacket): void;
}

/** Passes the packets of several tracks to their readers in the file's order, so that it is read once. */
export async function readTogether(readers: TrackReader[]): Promise<void> {
  const cursors = await Promise.all(
    readers.map(async (reader) => {
      const sink = new EncodedPacketSink(reader.track);
      return { reader, sink, packet: await sink.getFirstPacket() };
    }),
  );
  const nextOffsetOf = ({ packet }: (typeof cursors)[number]): number =>
    packet ? offsetOf(packet) : Infinity;
  for (;;) {
    const cursor = cursors.reduce((a, b) => (nextOffsetOf(a) <= nextOffsetOf(b) ? a : b));
    if (!cursor.packet) return;
    cursor.reader.add(cursor.packet);
    cursor.packet = await cursor.sink.getNextPacket(cursor.packet);
  }
}

/** With Matroska's header stripping: the bytes that the file stores once and Mediabunny prepends to each packet. */
export async function strippedHeaderOf(
  track: InputTrack,
  file: MatroskaFile,
): Promise<Uint8Array | undefined> {
  const MAX_HEADER_BYTES = 64;
  const packet = await new EncodedPacketSink(track).getFirstPacket();
  if (!packet) return undefined;
  const { data } = packet;
  const start = offsetOf(packet);
  const stored = await file.read({ start, end: Math.min(file.size, start + data.length) });
  for (let length = 0; length < MAX_HEADER_BYTES; length++) {
    if (sameBytes(data.subarray(length), stored.subarray(0, data.length - length)))
      return length > 0 ? data.slice(0, length) : undefined;
  }
  throw new Error('The packets are not where they were expected.');
}
