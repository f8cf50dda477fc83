import type { Bucket, Listed } from './bucket.js';
import { RECORD, type Key, type StoredVideo } from '../store/store.js';

/** Files that have had no record for this long are orphans, and not an upload in progress. */
const ORPHANED_MS = 86_400_000;

/**
 * The size of a user's videos. A server that is killed while it adds or deletes one leaves files
 * with no record. Those do not count, and are removed once they are old.
 */
export async function bytesInUse(
  bucket: Bucket,
  owner: string,
  get: (key: Key) => Promise<StoredVideo | undefined>,
): Promise<number> {
  const root = `users/${owner}/`;
  const recorded = new Set<string>();
  /** By a video's id, and then by the time at which it was added. */
  const videos = new Map<string, Map<string, Listed[]>>();
  for await (const file of bucket.list(root)) {
    const [id, added] = file.name.split('/');
    const copies = videos.get(id) ?? new Map<string, Listed[]>();
    if (added === RECORD) recorded.add(id);
    else videos.set(id, copies.set(added, [...(copies.get(added) ?? []), file]));
  }

  let bytes = 0;
  for (const [id, copies] of videos) {
    const isPlain = recorded.has(id) && copies.size === 1;
    const current = isPlain ? undefined : (await get({ owner, id }))?.added;
    // If the record is damaged, the current copy is unknown, so every copy is kept.
    const keepsAll = recorded.has(id) && current === undefined;
    for (const [added, files] of copies) {
      if (keepsAll || Number(added) === current) {
        for (const { size } of files) bytes += size;
      } else if (files.every(({ modified }) => modified < Date.now() - ORPHANED_MS)) {
        await bucket.deleteUnder(`${root}${id}/${added}/`);
      }
    }
  }
  return bytes;
}
