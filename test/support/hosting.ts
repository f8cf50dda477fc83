import { addClip, createAsset, Playback } from '../../runtime/index.js';
import { media, nextDraw } from './checks.js';

/** An asset with the clips `a` (frames 10 to 19) and `b` (frames 50 to 79) at 30 fps. */
export async function assetOf(name, fields = {}) {
  const asset = await createAsset(media(name));
  const frame = 1 / asset.frameRate;
  const withA = addClip(asset, { id: 'a', start: 10 * frame, end: 20 * frame });
  return { ...addClip(withA, { id: 'b', start: 50 * frame, end: 80 * frame }), ...fields };
}

export const silentPlayback = (options) =>
  new Playback({ output: () => new OfflineAudioContext(1, 1, 48_000).destination, ...options });

/** A host's loop: calls `draw` with the seconds since it began, for `seconds`. */
export async function drawFor(playback, seconds, draw = () => {}) {
  const start = performance.now();
  for (let elapsed = 0; elapsed < seconds; elapsed = (performance.now() - start) / 1000) {
    playback.update();
    draw(elapsed);
    await nextDraw();
  }
}

// Chrome leaves `currentFrame` behind while the page changes the graph, so a batch must not overlap the last.
const TAP = `registerProcessor('tap', class extends AudioWorkletProcessor {
  batch = new Float32Array(2048);
  filled = 0;
  frame = 0;
  process([[samples]]) {
    if (samples) this.batch.set(samples, this.filled);
    if ((this.filled += 128) < this.batch.length) return true;
    this.frame = Math.max(this.frame, currentFrame + 128 - this.filled);
    this.port.postMessage([this.frame, this.batch]);
    this.frame += this.filled;
    this.batch.fill(0);
    this.filled = 0;
    return true;
  }
})`;

/** A bus that records the samples which reach it, at their times on its context's clock. */
export async function listeningBus(seconds = 30) {
  const context = new AudioContext({ sampleRate: 48_000 });
  await context.audioWorklet.addModule(
    URL.createObjectURL(new Blob([TAP], { type: 'text/javascript' })),
  );
  const node = new AudioWorkletNode(context, 'tap', {
    channelCount: 1,
    channelCountMode: 'explicit',
  });
  node.connect(context.destination);
  await context.resume();
  const samples = new Float32Array(seconds * 48_000);
  let recorded = 0;
  node.port.onmessage = ({ data: [frame, batch] }) => {
    samples.set(batch, frame);
    recorded = (frame + batch.length) / 48_000;
  };
  return {
    context,
    node,
    /** The samples between two times, once they are in. */
    async between(start, end = context.currentTime) {
      while (recorded < end) await new Promise((resolve) => setTimeout(resolve, 10));
      return samples.subarray(Math.round(start * 48_000), Math.round(end * 48_000));
    },
    close: () => context.close(),
  };
}

export const peakOf = (samples) =>
  samples.reduce((peak, value) => Math.max(peak, Math.abs(value)), 0);

/** When each sound begins after at least 0.1 s of quiet, in seconds. */
export function onsetsIn(samples, sampleRate = 48_000) {
  const onsets = [];
  let lastLoud = -Infinity;
  samples.forEach((value, i) => {
    if (Math.abs(value) < 0.1) return;
    if (i - lastLoud > sampleRate / 10) onsets.push(i / sampleRate);
    lastLoud = i;
  });
  return onsets;
}

/**
 * Plays `blips*.mp4` on a host's clock that drifts from the page's. Returns how long after the
 * picture reached each whole second that second's blip came out of the bus.
 */
export async function soundDelays(playback, player, bus, seconds) {
  const reached = [];
  await drawFor(playback, seconds, (elapsed) => {
    player.time = 0.5 + elapsed * 1.002;
    if (player.time >= reached.length + 1)
      reached.push(bus.context.currentTime - (player.time % 1));
  });
  const onsets = onsetsIn(await bus.between(0, bus.context.currentTime + 0.1));
  return reached.map((at) =>
    onsets.map((onset) => onset - at).reduce((a, b) => (Math.abs(b) < Math.abs(a) ? b : a)),
  );
}
