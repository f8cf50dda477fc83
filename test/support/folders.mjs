import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const root = mkdtempSync(join(tmpdir(), 'framewell-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** An empty folder, which lasts as long as this process. */
export const newFolder = () => mkdtempSync(join(root, 'test-'));

/** Saves a request's body, and answers with the file's path. */
export async function saveUpload(request, response) {
  const path = join(newFolder(), basename(request.url));
  await pipeline(request, createWriteStream(path));
  response.end(path);
}
