import { transfer } from 'comlink';
import { FramewellError } from '../../codec/errors.js';
import type { SoundTap } from '../../codec/write/sound/live-sound.js';
import type { WriterLink } from '../../codec/write/writer-link.js';

/** Five seconds of a context's usual buffers, for while the worker is busy. */
const BUFFERS = 500;

/** The nodes that the `audio` option names. */
export function soundNodesIn(audio: AudioNode | AudioNode[] | null | undefined): AudioNode[] {
  const nodes = [audio ?? []].flat();
  if (!nodes.every((node) => node.numberOfOutputs > 0 && 'baseLatency' in node.context)) {
    const message =
      "audio must be a node of a live AudioContext that has an output. To record a destination's " +
      'sound, send it through a GainNode and pass that.';
    throw new FramewellError('bad-argument', message);
  }
  if (new Set(nodes.map(({ context }) => context.sampleRate)).size > 1) {
    throw new FramewellError(
      'bad-argument',
      "The contexts of a take's nodes must have one sample rate.",
    );
  }
  return nodes;
}

/** Sends what the nodes play to the worker, past the page's thread, for as long as that lives. */
export async function tapSound(nodes: AudioNode[], link: WriterLink): Promise<void> {
  const clockOffset = await link.clockOffset();
  const taps = nodes.map((node) => tap(node, link.ended));
  await link.answer(
    link.remote.listen(
      transfer(
        taps,
        taps.map(({ stream }) => stream),
      ),
      clockOffset,
    ),
  );
}

function tap(node: AudioNode, signal: AbortSignal): SoundTap {
  const context = node.context as AudioContext;
  const outlet = new MediaStreamAudioDestinationNode(context);
  const [track] = outlet.stream.getAudioTracks();
  node.connect(outlet);
  signal.addEventListener('abort', () => {
    track.stop();
    // Connecting again is harmless, and lets this work if the host has disconnected its node.
    node.disconnect(node.connect(outlet));
  });
  const { readable } = new MediaStreamTrackProcessor<AudioData>({ track, maxBufferSize: BUFFERS });
  return { stream: readable, buffer: context.baseLatency };
}
