import { FramewellError } from './errors.js';

/** Throws unless this page can decode or encode video. */
export function checkBrowser(need: 'decode' | 'encode'): void {
  if (globalThis.isSecureContext === false) {
    const message = `Video can only be ${need}d on a secure page. Serve it over https or from localhost.`;
    throw new FramewellError('insecure-page', message);
  }
  if (!((need === 'decode' ? 'VideoDecoder' : 'VideoEncoder') in globalThis)) {
    const message = `This browser cannot ${need} video frame by frame (WebCodecs). Use a current Chrome.`;
    throw new FramewellError('unsupported-browser', message);
  }
}
