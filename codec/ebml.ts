/** The header of an element of a Matroska file (RFC 8794). */
export interface Element {
  id: number;
  headerSize: number;
  /** Of its body. Undefined where the file leaves that open. */
  size?: number;
}

const widthOf = (firstByte = 0): number => Math.clz32(firstByte) - 23;

export const unsignedOf = (bytes: Iterable<number>): number =>
  [...bytes].reduce((sum, byte) => sum * 256 + byte, 0);

/** The header at the start of `bytes`, if it is one. */
export function readElement(bytes: Uint8Array): Element | undefined {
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
