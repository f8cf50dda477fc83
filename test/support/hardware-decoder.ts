// Acts out a hardware VideoDecoder with the software one, for tests and benchmarks. Its frames live on
// the GPU, it takes nothing in for 30 ms after each flush or configure, and it holds 12 frames back until it
// is given more. As in Chrome, a configuration that prefers software gets the real thing.

const RESTART_MS = 30;
const HELD_BACK = 12;

function onGpu(frame: VideoFrame) {
  const refuse = () => {
    throw new DOMException('The frame has no format.', 'NotSupportedError');
  };
  return Object.defineProperties(frame, {
    format: { value: null },
    allocationSize: { value: refuse },
    copyTo: { value: async () => refuse() },
  });
}

/** With `rejects` it fails at the first sample, as on an interlaced stream. Without `hasSoftware` it is the only decoder, as for HEVC. */
export function simulateHardware({ rejects = false, hasSoftware = true } = {}) {
  const Software = VideoDecoder;
  const isSoftware = (config) => config.hardwareAcceleration === 'prefer-software';

  globalThis.VideoDecoder = class extends Software {
    #init: VideoDecoderInit;
    #isHardware = true;
    #held: VideoFrame[] = [];
    /** Chunks, and the resolvers of flushes. */
    #queue = [];
    #flushing;
    #restart;

    static override async isConfigSupported(config) {
      if (isSoftware(config) && !hasSoftware) return { supported: false, config };
      const hardwareAcceleration = 'no-preference';
      return Software.isConfigSupported({ ...config, hardwareAcceleration });
    }

    constructor(init: VideoDecoderInit) {
      super({
        error: (error) => (this.#discard(error), init.error(error)),
        output: (frame) => {
          if (!this.#isHardware) return init.output(frame);
          if (this.#held.push(onGpu(frame)) > HELD_BACK) init.output(this.#held.shift());
        },
      });
      this.#init = init;
    }

    override get decodeQueueSize() {
      return super.decodeQueueSize + this.#queue.filter((job) => !job.promise).length;
    }

    override configure(config: VideoDecoderConfig) {
      this.#isHardware = !isSoftware(config);
      super.configure({ ...config, hardwareAcceleration: 'prefer-software' });
      if (this.#isHardware) this.#pause();
    }

    override decode(chunk: EncodedVideoChunk) {
      if (!this.#isHardware || this.state !== 'configured') return super.decode(chunk);
      this.#queue.push(chunk);
      this.#work();
    }

    override flush() {
      if (!this.#isHardware || this.state !== 'configured') return super.flush();
      const flush = Promise.withResolvers<void>();
      this.#queue.push(flush);
      this.#work();
      return flush.promise;
    }

    override reset() {
      this.#discard(new DOMException('The decoder was reset.', 'AbortError'));
      super.reset();
    }

    override close() {
      this.#discard(new DOMException('The decoder was closed.', 'AbortError'));
      super.close();
    }

    #pause() {
      clearTimeout(this.#restart);
      this.#restart = setTimeout(() => {
        this.#restart = undefined;
        if (!rejects) return this.#work();
        super.close();
        const error = new DOMException('The stream is not supported.', 'EncodingError');
        this.#discard(error);
        this.#init.error(error);
      }, RESTART_MS);
    }

    #work() {
      while (this.#queue.length > 0 && !this.#restart && !this.#flushing) {
        const job = this.#queue.shift();
        if (job.promise) void this.#flush(job);
        else super.decode(job);
      }
    }

    async #flush(flush) {
      this.#flushing = flush;
      await super.flush().catch(() => {});
      while (this.#flushing === flush && this.#held.length > 0)
        this.#init.output(this.#held.shift());
      if (this.#flushing !== flush) return;
      this.#flushing = undefined;
      this.#pause();
      flush.resolve();
    }

    #discard(reason: DOMException) {
      clearTimeout(this.#restart);
      for (const frame of this.#held.splice(0)) frame.close();
      for (const job of [this.#flushing, ...this.#queue.splice(0)]) job?.reject?.(reason);
      this.#flushing = this.#restart = undefined;
    }
  };
}
