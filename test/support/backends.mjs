import { createHash } from 'node:crypto';
import { newFolder } from './folders.mjs';

/** Where a server can keep its videos. Each function gives the options for a new, empty place. */
export const placesWith = (s3) => ({ 'a folder': () => ({ data: newFolder() }), S3: s3.newStore });

/** A server's options as arguments of the command. */
export const flagsOf = (options) =>
  Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);

/** The id that a server gives to a file of these bytes. */
export const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');

export const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());

/** What a ServerLibrary sends in one request of a resumable upload. */
export const CHUNK = 16 * 2 ** 20;
