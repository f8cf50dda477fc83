/** The header of an element of a Matroska file (RFC 8794). */
export interface EbmlElement {
  id: number;
  headerSize: number;
  /** The size of the body. Undefined if the file marks it as unknown. */
  size?: number;
}

export const SEGMENT = 0x18538067;

const widthOf = (firstByte = 0): number => Math.clz32(firstByte) - 23;

export const unsignedOf = (bytes: Iterable<number>): number =>
  [...bytes].reduce((sum, byte) => sum * 256 + byte, 0);

/** Parses the element header that `bytes` start with, if valid. */
export function readElement(bytes: Uint8Array): EbmlElement | undefined {
  const idWidth = widthOf(bytes[0]);
  const sizeWidth = widthOf(bytes[idWidth]);
  const headerSize = idWidth + sizeWidth;
  if (idWidth > 4 || sizeWidth > 8 || headerSize > bytes.length) return undefined;
  const mask = 0xff >> sizeWidth;
  const [first, ...rest] = bytes.subarray(idWidth, headerSize);
  const isOpen = (first & mask) === mask && rest.every((byte) => byte === 0xff);
  const size = isOpen ? undefined : unsignedOf([first & mask, ...rest]);
  return { id: unsignedOf(bytes.subarray(0, idWidth)), headerSize, size };
}

/** The bodies of the top-level elements in `bytes` that have this `id`. */
export function bodiesOf(bytes: Uint8Array = new Uint8Array(), id: number): Uint8Array[] {
  const bodies = [];
  for (let element; (element = readElement(bytes));) {
    const end = element.headerSize + (element.size ?? Infinity);
    if (element.id === id) bodies.push(bytes.subarray(element.headerSize, end));
    bytes = bytes.subarray(end);
  }
  return bodies;
}

/** The bodies of the TrackEntry elements, from a file's first bytes. */
export function trackEntriesIn(head: Uint8Array): Uint8Array[] {
  const [TRACKS, TRACK_ENTRY] = [0x1654ae6b, 0xae];
  return bodiesOf(bodiesOf(bodiesOf(head, SEGMENT)[0], TRACKS)[0], TRACK_ENTRY);
}
