// Tab capture and the microphone, which need the user's permission. Everything is released when `signal` aborts.

import { FramewellError, messageOf } from '../../core/errors.js';
import type { Size } from '../../core/size.js';
import { calibrateTabCapture } from '../../runtime/index.js';

export interface TabCaptureOptions {
  /** Undefined for the whole tab. */
  element?: Element;
  fps: number;
  /** The size to request, so that the browser renders the page at this size instead of scaling it. */
  size: Size;
  audio: boolean;
}

/** Asks the user to share this tab. */
export async function shareTab(
  { element, fps, size, audio }: TabCaptureOptions,
  signal: AbortSignal,
): Promise<MediaStream> {
  if (element && !(element.isConnected && element.checkVisibility())) {
    throw new FramewellError('capture-failed', 'The element to record is not on show.');
  }
  const stream = await permitted('The tab', signal, () =>
    navigator.mediaDevices.getDisplayMedia({
      preferCurrentTab: true,
      video: { frameRate: fps },
      audio: audio && { autoGainControl: false, echoCancellation: false, noiseSuppression: false },
    }),
  );
  const [track] = stream.getVideoTracks();

  await calibrateTabCapture(track);
  if (element) await restrict(track, element, signal);
  await track.applyConstraints({ frameRate: fps, ...size });
  return stream;
}

export function openMicrophone(signal: AbortSignal): Promise<MediaStream> {
  return permitted('The microphone', signal, () =>
    navigator.mediaDevices.getUserMedia({ audio: true }),
  );
}

/** The nodes to record. Streams get their own AudioContext, since a game may suspend its context at any time. */
export function audioNodes(
  host: AudioNode[],
  streams: MediaStream[],
  signal: AbortSignal,
): AudioNode[] {
  const withAudio = streams.filter((stream) => stream.getAudioTracks().length > 0);
  if (withAudio.length === 0) return host;
  const context = new AudioContext();
  signal.addEventListener('abort', () => void context.close());
  return [...host, ...withAudio.map((stream) => context.createMediaStreamSource(stream))];
}

async function restrict(
  track: MediaStreamTrack,
  element: Element,
  signal: AbortSignal,
): Promise<void> {
  // Only a stacking context can be captured alone. An opacity animation creates one without changing any style.
  const { opacity } = getComputedStyle(element);
  const isolating = element.animate({ opacity }, { fill: 'forwards' });
  signal.addEventListener('abort', () => isolating.cancel());
  try {
    await track.restrictTo!(await RestrictionTarget.fromElement(element));
  } catch (cause) {
    const message = `The element cannot be recorded alone (${messageOf(cause)}). Share this tab, in a current Chrome.`;
    throw new FramewellError('capture-failed', message, { cause });
  }
}

async function permitted(
  what: string,
  signal: AbortSignal,
  ask: () => Promise<MediaStream>,
): Promise<MediaStream> {
  let stream: MediaStream;
  try {
    stream = await ask();
  } catch (cause) {
    const refused = (cause as Error).name === 'NotAllowedError';
    const reason = refused
      ? 'Allow it when the browser asks, or in the site settings.'
      : messageOf(cause);
    throw new FramewellError('capture-failed', `${what} cannot be recorded. ${reason}`, { cause });
  }
  signal.addEventListener('abort', () => stream.getTracks().forEach((track) => track.stop()));
  return stream;
}
