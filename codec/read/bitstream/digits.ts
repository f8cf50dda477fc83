// Headers are edited as strings of 0s and 1s, since their fields do not end on bytes.

import { escapeNal } from './nal.js';

export const digitsOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(2).padStart(8, '0')).join('');

/** An unsigned Exp-Golomb number. */
export function golombDigits(number: number): string {
  const digits = (number + 1).toString(2);
  return digits.padStart(2 * digits.length - 1, '0');
}

/** An H.264 NAL unit with these digits as its payload, padded with zeros to a whole byte. */
export function nalFromDigits(header: number, digits: string): Uint8Array {
  return escapeNal([
    header,
    ...digits.match(/.{1,8}/g)!.map((byte) => parseInt(byte.padEnd(8, '0'), 2)),
  ]);
}
