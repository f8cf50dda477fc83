// The page's side of watched-worker.ts: counts workers and frames, and tells the wrapped decoder
// when one of its frames has been let go.

import { DecodeWorker } from '../../codec/read/decode-worker.js';
import { configure } from '../../codec/settings.js';
import { sleep, until } from './checks.js';

const real = { Worker, VideoFrame, close: VideoFrame.prototype.close };

/** Watches every worker that starts during a test. Call `watch` before opening a video. */
export function watching() {
  let stop;
  afterEach(async () => {
    await stop?.();
    stop = undefined;
  });

  return function watch(faults = {}) {
    // An earlier test's createAsset may be keeping its worker for a moment.
    DecodeWorker.current = undefined;
    const name = crypto.randomUUID();
    const channel = new BroadcastChannel(name);
    const workers = new Set();
    /** Each open frame on the page, and the frame from the worker that it is a handle on. */
    const origins = new Map();
    const watcher = {
      counts: undefined,
      mostLent: 0,
      workers,
      get openFrames() {
        return origins.size;
      },
      send: (command) => channel.postMessage(command),
      /** The worker's counts, once they have stopped changing. */
      async settled() {
        for (let last; last !== watcher.counts; await sleep(150)) last = watcher.counts;
        return watcher.counts;
      },
    };
    channel.onmessage = ({ data }) => (watcher.counts = data);

    function arrive({ data }) {
      const [, , frame, origin] = data.args ?? [];
      if (!(frame instanceof real.VideoFrame)) return;
      origins.set(frame, { lent: origin?.copied === false, timestamp: frame.timestamp });
      const lent = new Set([...origins.values()].filter((origin) => origin.lent));
      watcher.mostLent = Math.max(watcher.mostLent, lent.size);
    }

    globalThis.Worker = class extends real.Worker {
      constructor(...args) {
        super(...args);
        workers.add(this);
        this.addEventListener('message', arrive);
      }
      terminate() {
        workers.delete(this);
        super.terminate();
      }
    };
    globalThis.VideoFrame = new Proxy(real.VideoFrame, {
      construct(target, args) {
        const frame = new target(...args);
        origins.set(frame, origins.get(args[0]) ?? {});
        return frame;
      },
    });
    real.VideoFrame.prototype.close = function () {
      const origin = origins.get(this);
      origins.delete(this);
      real.close.call(this);
      const last = origin?.lent && ![...origins.values()].includes(origin);
      if (last) channel.postMessage({ released: origin.timestamp });
    };

    const query = new URLSearchParams({ script: '', channel: name, ...faults });
    configure({ workerUrl: `/test/support/watched-worker.ts?${query}` });
    stop = async () => {
      const { close, ...globals } = real;
      Object.assign(globalThis, globals);
      VideoFrame.prototype.close = close;
      configure({ workerUrl: undefined, memory: 256e6, decoders: 12 });
      channel.close();
      await until(() => workers.size === 0);
    };
    return watcher;
  };
}
