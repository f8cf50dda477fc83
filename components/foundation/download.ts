import { FramewellError } from '../../core/errors.js';
import type { VideoLocation } from '../../runtime/index.js';

/** The browser reads a Blob only after the user has chosen where to save it, and never says when it is done. */
const REVOKE_AFTER_MS = 600_000;

const EXTENSIONS: Partial<Record<string, string>> = {
  'video/quicktime': '.mov',
  'video/webm': '.webm',
  'video/matroska': '.mkv',
  'video/x-matroska': '.mkv',
};

/** Saves a video under `name`, with its file's own extension. */
export async function download(location: VideoLocation, name: string): Promise<void> {
  const { source, headers, fetch: send } = location;
  // A plain link streams to disk, but cannot send headers, and its `download` is ignored for another origin.
  const linkable =
    !(source instanceof Blob) &&
    !headers &&
    !send &&
    new URL(source, document.baseURI).origin === origin;
  const blob = source instanceof Blob ? source : linkable ? undefined : await fetchBlob(location);
  const href = blob ? URL.createObjectURL(blob) : (source as string | URL).toString();

  const known = /\.[a-z\d]{2,4}$/i.exec(location.name ?? '')?.[0];
  const extension = known ?? EXTENSIONS[blob?.type.split(';')[0] ?? ''] ?? '.mp4';
  const hasExtension = name.toLowerCase().endsWith(extension.toLowerCase());
  const file = hasExtension ? name : (name || 'video') + extension;
  Object.assign(document.createElement('a'), { href, download: file }).click();
  if (blob) setTimeout(() => URL.revokeObjectURL(href), REVOKE_AFTER_MS);
}

async function fetchBlob({ source, headers, fetch: send = fetch }: VideoLocation): Promise<Blob> {
  try {
    const init = { headers: Object.fromEntries(new Headers(headers)) };
    const response = await send((source as string | URL).toString(), init);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.blob();
  } catch (cause) {
    const message = 'The video could not be downloaded. Check the connection and try again.';
    throw new FramewellError('network', message, { cause });
  }
}
