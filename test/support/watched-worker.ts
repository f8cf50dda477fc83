// The decoding worker with a wrapper round VideoDecoder. The wrapper counts what happens and acts
// out the faults of hardware decoders, which a machine with only software ones cannot show.

import '../../codec/read/worker/worker.js';
import { simulateHardware } from './hardware-decoder.js';

const query = new URLSearchParams(location.search);
const stallsAt = Number(query.get('stallsAt') ?? Infinity);
if (query.has('hardware')) simulateHardware(JSON.parse(query.get('hardware')));
const page = new BroadcastChannel(query.get('channel'));
const counts = {
  decoders: 0,
  mostDecoders: 0,
  configured: 0,
  flushed: 0,
  decoded: 0,
  copies: 0,
  frames: 0,
};
const report = () => page.postMessage(counts);

const decoders = new Set<WatchedDecoder>();
/** The decoder's frames that are open in this worker. */
const held = new Map<VideoFrame, { decoder: WatchedDecoder; timestamp: number }>();
/** Those that went to the page, which reports when it has let go. */
let lent: { decoder: WatchedDecoder; timestamp: number }[] = [];

const { close, copyTo } = VideoFrame.prototype;
VideoFrame.prototype.close = function () {
  const loan = held.get(this);
  held.delete(this);
  close.call(this);
  counts.frames = held.size;
  report();
  queueMicrotask(() => loan?.decoder.drain());
};
VideoFrame.prototype.copyTo = function (...args) {
  counts.copies++;
  return copyTo.apply(this, args);
};
const { postMessage } = self;
self.postMessage = function (message, options) {
  for (const frame of options?.transfer ?? []) {
    if (!held.has(frame)) continue;
    lent.push(held.get(frame));
    held.delete(frame);
    counts.frames = held.size;
    report();
  }
  postMessage.call(self, message, options);
};

page.onmessage = ({ data }) => {
  if ('released' in data) {
    const loan = lent.find(({ timestamp }) => timestamp === data.released);
    lent = lent.filter((other) => other !== loan);
    loan?.decoder.drain();
  }
  if (data.reclaim) for (const decoder of [...decoders]) decoder.reclaim();
  if (data.freeze) for (const decoder of decoders) decoder.frozen = true;
  if (data.crash) throw new Error('crashed on request');
};

class WatchedDecoder extends VideoDecoder {
  frozen = false;
  #init: VideoDecoderInit;
  #waiting: VideoFrame[] = [];
  #emptied = () => {};

  constructor(init: VideoDecoderInit) {
    super({
      error: (error) => (this.#gone(), init.error(error)),
      output: (frame) => (this.#waiting.push(frame), this.drain()),
    });
    this.#init = init;
    decoders.add(this);
    counts.decoders = decoders.size;
    counts.mostDecoders = Math.max(counts.mostDecoders, decoders.size);
    report();
  }

  get #stalled() {
    const mine = [...held.values(), ...lent].filter(({ decoder }) => decoder === this);
    return this.frozen || mine.length >= stallsAt;
  }

  /** A stalled decoder takes nothing in either. */
  override get decodeQueueSize() {
    return super.decodeQueueSize + this.#waiting.length;
  }

  drain() {
    while (this.#waiting.length > 0 && !this.#stalled) {
      const frame = this.#waiting.shift();
      if (query.has('opaque')) Object.defineProperty(frame, 'format', { value: null });
      held.set(frame, { decoder: this, timestamp: frame.timestamp });
      counts.frames = held.size;
      this.#init.output(frame);
    }
    if (this.#waiting.length === 0) this.#emptied();
    report();
  }

  reclaim() {
    this.close();
    this.#init.error(new DOMException('Codec reclaimed due to inactivity.', 'QuotaExceededError'));
  }

  override configure(config: VideoDecoderConfig) {
    counts.configured++;
    super.configure(config);
  }

  override decode(chunk: EncodedVideoChunk) {
    counts.decoded++;
    report();
    super.decode(chunk);
  }

  override async flush() {
    counts.flushed++;
    await super.flush();
    if (this.#waiting.length > 0) await new Promise<void>((resolve) => (this.#emptied = resolve));
  }

  override reset() {
    this.#discard();
    super.reset();
  }

  override close() {
    this.#gone();
    super.close();
  }

  #discard() {
    for (const frame of this.#waiting.splice(0)) close.call(frame);
  }

  #gone() {
    this.#discard();
    decoders.delete(this);
    counts.decoders = decoders.size;
    report();
  }
}

globalThis.VideoDecoder = WatchedDecoder;
