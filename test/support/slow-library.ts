import { media, sleep } from './checks.js';

/** A host's library of one video, which notes the ranges that are asked for, and can delay, stall or refuse them. */
export function slowLibrary(name, delay = 0) {
  async function send(url, init) {
    const [start, last] = init.headers.range.match(/\d+/g).map(Number);
    const request = { start, end: last + 1, signal: init.signal, cache: init.cache };
    library.requests.push(request);
    await sleep(library.delay);
    while (library.stalls(request)) await sleep(10);
    return library.refuses(request) ? new Response(null, { status: 403 }) : fetch(url, init);
  }
  const library = {
    delay,
    stalls: () => false,
    refuses: () => false,
    requests: [],
    locate: async () => ({ source: media(name), fetch: send }),
  };
  return library;
}

/** Where the preview starts in a converted video. */
export async function previewStartOf(name) {
  const bytes = await (await fetch(media(name))).bytes();
  return new TextDecoder('latin1').decode(bytes).lastIndexOf('fwpv');
}
