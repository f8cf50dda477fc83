import { media } from './checks.js';

/** A host's library of one video, whose addresses can expire and whose network can be cut. */
export function signingLibrary(name) {
  let signature = 1;
  const whileOnline = (work) =>
    library.online ? work() : (library.failed++, Promise.reject(library.failure));
  const send = (url, init) =>
    whileOnline(async () =>
      url.endsWith(`=${signature}`) ? fetch(url, init) : new Response(null, { status: 403 }),
    );
  const library = {
    online: true,
    failure: new TypeError('Failed to fetch'),
    located: 0,
    failed: 0,
    expire: () => signature++,
    locate: () =>
      whileOnline(async () => {
        library.located++;
        return { source: media(`${name}?signature=${signature}`), fetch: send };
      }),
  };
  return library;
}
