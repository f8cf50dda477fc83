/** File systems allow 255 bytes, and an extension or a counter may still be appended. */
const MAX_NAME_BYTES = 200;

/** Such as `Recording 2026-03-01 14.05.09`, in local time. */
export function datedName(word: string, date = new Date()): string {
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return `${word} ${local.toISOString().slice(0, 19).replace('T', ' ').replaceAll(':', '.')}`;
}

/** Strips the video extension and makes the name valid on any file system. Returns '' if nothing is left. */
export function safeFileName(name: string): string {
  const plain = name
    .toWellFormed()
    .replace(/\.(mp4|mkv)\s*$/i, '')
    .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ')
    .replace(/[<>:"/\\|?*]/g, '-')
    .replace(/^[ .]+/, '');
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(MAX_NAME_BYTES));
  return plain
    .slice(0, read)
    .replace(/[ .]+$/, '')
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$1_');
}

/** The last part of a URL's path. */
export function fileNameIn(url: string): string {
  if (url.startsWith('data:')) return '';
  const name = url.split(/[?#]/)[0].split('/').at(-1)!;
  // Unlike decodeURIComponent, this lets a stray % stand.
  return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name')!;
}
