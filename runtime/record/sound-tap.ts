import { transfer } from 'comlink';
import type { WriterLink } from '../../codec/write/writer-link.js';

/** Five seconds of a context's usual buffers, for while the worker is busy. */
const BUFFERS = 500;

/** Sends what a node plays to the worker, past the page's thread, until `signal` aborts. */
export async function tapSound(
  node: AudioNode,
  link: WriterLink,
  signal: AbortSignal,
): Promise<void> {
  const context = node.context as AudioContext;
  const clockOffset = await link.clockOffset();
  const tap = new MediaStreamAudioDestinationNode(context);
  const [track] = tap.stream.getAudioTracks();
  const stream = new MediaStreamTrackProcessor<AudioData>({ track, maxBufferSize: BUFFERS })
    .readable;
  const { sampleRate, baseLatency: buffer } = context;
  node.connect(tap);
  signal.addEventListener('abort', () => {
    track.stop();
    // Connecting again is harmless, and lets this work if the host has disconnected its node.
    node.connect(tap);
    node.disconnect(tap);
  });
  await link.answer(
    link.remote.listen(transfer({ stream, sampleRate, buffer, clockOffset }, [stream])),
  );
}
