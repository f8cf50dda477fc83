import { FramewellError } from '../core/errors.js';

/** The first Chrome whose VideoFrame has `rotation` and `flip`. */
const OLDEST_CHROME = 138;

const NEEDS = {
  decode: ['VideoDecoder'],
  encode: ['VideoEncoder', 'MediaStreamTrackProcessor'],
};

/** Why this page cannot decode or encode video, if it cannot. */
export function browserProblem(need: keyof typeof NEEDS): FramewellError | undefined {
  if (globalThis.isSecureContext === false) {
    const message = `Video can only be ${need}d on a secure page. Serve it over https or from localhost.`;
    return new FramewellError('insecure-page', message);
  }
  const missing = NEEDS[need].find((name) => !(name in globalThis));
  if (missing) {
    const message = `This browser cannot ${need} video frame by frame: it has no ${missing}. Use a current Chrome.`;
    return new FramewellError('unsupported-browser', message);
  }
  // Without `rotation`, a frame cannot be shown upright, and a copy has its width and height swapped.
  if ('rotation' in VideoFrame.prototype) return undefined;
  const message = `This browser is too old for frame-exact video. Use Chrome ${OLDEST_CHROME} or later.`;
  return new FramewellError('unsupported-browser', message);
}

export function checkBrowser(need: keyof typeof NEEDS): void {
  const problem = browserProblem(need);
  if (problem) throw problem;
}
