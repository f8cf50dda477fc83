// Writes Matroska files that ffmpeg would not.

import { readFile, writeFile } from 'node:fs/promises';
import { ffprobe } from './ffmpeg.mjs';

/** An element with its body. Its size takes eight bytes. */
export function element(id, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = Buffer.alloc(8);
  size.writeBigUInt64BE((1n << 56n) | BigInt(body.length));
  return Buffer.concat([Buffer.from(id, 'hex'), size, body]);
}
export const number = (id, value) => element(id, [value >> 24, value >> 16, value >> 8, value]);

/** A block's own header, for track 1. */
export function blockHeader({ pts_time }, flags = 0) {
  const ms = Math.round(pts_time * 1000);
  return [0x81, ms >> 8, ms, flags];
}

/** One video track and one cluster. */
export function writeMatroska(path, { codec, width, height, video = [], track = [], blocks }) {
  const entry = [number('d7', 1), number('73c5', 1), number('83', 1), element('86', codec)];
  const picture = element('e0', number('b0', width), number('ba', height), ...video);
  return writeFile(path, [
    element('1a45dfa3', element('4282', 'matroska'), number('4287', 2), number('4285', 2)),
    element(
      '18538067',
      element('1549a966', number('2ad7b1', 1e6)),
      element('1654ae6b', element('ae', ...entry, picture, ...track)),
      element('1f43b675', number('e7', 0), ...blocks),
    ),
  ]);
}

/** The packets of an MP4, each with its `data`. */
export async function packetsIn(path) {
  const [bytes, { packets }] = [await readFile(path), await ffprobe`-show_packets ${path}`];
  return packets.map((packet) => ({
    ...packet,
    isKey: packet.flags.includes('K'),
    data: bytes.subarray(Number(packet.pos)).subarray(0, Number(packet.size)),
  }));
}
