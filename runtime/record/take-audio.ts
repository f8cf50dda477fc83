import { createEndpoint, proxy, transfer } from 'comlink';
import type { Gap } from '../../codec/write/audio/audio-aligner.js';
import type { AudioTap } from '../../codec/write/audio/tap-reader.js';
import type { Codecs } from '../../codec/write/plan.js';
import { WriteWorker } from '../../codec/write/write-worker.js';
import { badArgument } from '../../core/errors.js';

/** The most buffers that Chrome queues for a stalled worker, which is ten minutes at the usual buffer size. */
const BUFFERS = 65_535;
/** A total loss of fewer seconds than this gets no warning. */
const NOTICEABLE_LOSS = 0.1;
/** A context may report `running` up to this many seconds before its audio arrives. */
const START_UP = 0.25;

/** The nodes that the `audio` option names. */
export function audioNodesIn(audio: AudioNode | AudioNode[] | null | undefined): AudioNode[] {
  const nodes = [audio ?? []].flat();
  if (nodes.every((node) => node.numberOfOutputs > 0 && 'baseLatency' in node.context))
    return nodes;
  const message =
    "audio must be a node of a live AudioContext that has an output. To record a destination's " +
    'sound, send it through a GainNode and pass that.';
  throw badArgument(message);
}

/** Chrome encodes AAC only at 44.1 and 48 kHz. Undefined for no audio. */
export function sampleRateFor(nodes: AudioNode[]): number | undefined {
  if (nodes.length === 0) return undefined;
  return nodes.every(({ context }) => context.sampleRate === 44_100) ? 44_100 : 48_000;
}

/** Sends the nodes' audio to a take's writer without passing through the main thread, and counts what is lost. */
export class TakeAudio {
  codec: Codecs['sound'] = null;
  /** Called once, when enough has been lost to be heard. */
  onLoss?: () => void;
  readonly #mixer: WriteWorker;
  readonly #writer: WriteWorker;
  readonly #contexts: ContextLoss[];

  /** Resolves once the audio is flowing. It ends with the `writer`. */
  static async open(nodes: AudioNode[], writer: WriteWorker): Promise<TakeAudio> {
    const mixer = await WriteWorker.open();
    writer.ended.addEventListener('abort', () => mixer.close());
    if (writer.ended.aborted) mixer.close(writer.ended.reason);
    const audio = new TakeAudio(nodes, mixer, writer);
    const clockOffset = await mixer.clockOffset();
    const port = await writer.reply(writer.remote[createEndpoint]());
    const taps = nodes.map((node) => tap(node, mixer.ended));
    const streams = taps.map(({ stream }) => stream);
    const running = [...nodes.keys()].filter((index) => nodes[index].context.state === 'running');
    audio.codec = await mixer.reply(
      mixer.remote.startMixing(
        transfer({ taps, running, clockOffset, sampleRate: sampleRateFor(nodes)! }, streams),
        transfer(port, [port]),
        proxy((index, gap) => audio.#noteGap(index, gap)),
      ),
    );
    return audio;
  }

  private constructor(nodes: AudioNode[], mixer: WriteWorker, writer: WriteWorker) {
    this.#mixer = mixer;
    this.#writer = writer;
    this.#contexts = nodes.map(({ context }) => new ContextLoss(context, writer.ended));
    mixer.ended.addEventListener('abort', () => writer.ended.aborted || this.#reportLoss());
  }

  /** Starts the take's clock at page time `time`, from `from` seconds into the take. */
  run(time: number, from: number): void {
    void this.#mixer.remote.run(time, from);
  }

  /** Holds the take's clock at `at` seconds into the take. */
  hold(at: number): void {
    void this.#mixer.remote.hold(at);
  }

  /** Writes the rest of a take of this `duration`, and gives the seconds that were lost. */
  async finish(duration: number): Promise<number> {
    const [mixer, writer] = [this.#mixer, this.#writer];
    const unwritten = await mixer.reply(mixer.remote.finishMixing()).then(
      () => 0,
      async () =>
        duration - (await writer.reply(writer.remote.audioLength()).catch(() => duration)),
    );
    return this.#lost + Math.max(0, unwritten);
  }

  get #lost(): number {
    return Math.max(...this.#contexts.map(({ seconds }) => seconds));
  }

  #noteGap(tap: number, gap: Gap): void {
    this.#contexts[tap].add(gap);
    if (this.#lost >= NOTICEABLE_LOSS) this.#reportLoss();
  }

  #reportLoss(): void {
    this.onLoss?.();
    this.onLoss = undefined;
  }
}

/** Adds up the gaps in a context's audio, except those that come from its being suspended or closed. */
class ContextLoss {
  seconds = 0;
  readonly #context: BaseAudioContext;
  #changedAt = -Infinity;

  constructor(context: BaseAudioContext, signal: AbortSignal) {
    this.#context = context;
    const changed = (): number => (this.#changedAt = performance.now() / 1000);
    context.addEventListener('statechange', changed, { signal });
  }

  add({ time, duration }: Gap): void {
    if (this.#context.state === 'running' && time > this.#changedAt + START_UP)
      this.seconds += duration;
  }
}

function tap(node: AudioNode, signal: AbortSignal): AudioTap {
  const context = node.context as AudioContext;
  const destination = new MediaStreamAudioDestinationNode(context);
  const [track] = destination.stream.getAudioTracks();
  node.connect(destination);
  signal.addEventListener('abort', () => {
    track.stop();
    // Connects first, because `disconnect` throws if the host has already disconnected its node.
    node.disconnect(node.connect(destination));
  });
  const { readable } = new MediaStreamTrackProcessor<AudioData>({
    track,
    maxBufferSize: BUFFERS,
  });
  return { stream: readable, sampleRate: context.sampleRate, buffer: context.baseLatency };
}
