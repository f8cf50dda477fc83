import { open, type FileHandle } from 'node:fs/promises';

const LARGEST_SHORT_BOX = 2 ** 32 - 1;

export async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/**
 * Extends the `mdat` box of a file that ffmpeg wrote to the end of the file, so that it covers the preview. If the
 * preview were a box of its own after the media, players would make an extra request for it.
 */
export async function extendMediaBox(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await rewriteHeader(file).finally(() => file.close());
}

async function rewriteHeader(file: FileHandle): Promise<void> {
  const { size } = await file.stat();
  let at = 0;
  let header = await readAt(file, at, 16);
  while (header.toString('latin1', 4, 8) !== 'mdat') {
    if (header.length < 8 || header.readUInt32BE() < 8)
      throw new Error('The file has no media box.');
    header = await readAt(file, (at += header.readUInt32BE()), 16);
  }

  const isLong = header.readUInt32BE() === 1;
  if (!isLong && size - at <= LARGEST_SHORT_BOX) {
    header.writeUInt32BE(size - at);
    return void (await file.write(header, 0, 4, at));
  }
  // ffmpeg writes an empty box before a 32-bit header, to leave room for a 64-bit one.
  const start = isLong ? at : at - 8;
  header.writeUInt32BE(1);
  header.writeBigUInt64BE(BigInt(size - start), 8);
  await file.write(header, 0, 16, start);
}
