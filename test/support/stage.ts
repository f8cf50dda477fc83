// What a test's page records: `window.stage`.

import { createRenderer, renderMovie } from '../../runtime/index.js';
import { paint } from './paint.js';
import { numberDrawnIn } from './pictures.js';

/** Each returns a function that puts a 2D canvas's picture onto `canvas`. */
const COPIERS = {
  webgl(canvas) {
    const gl = canvas.getContext('webgl2', { antialias: false });
    const { width, height } = canvas;
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
    const texture = gl.getParameter(gl.TEXTURE_BINDING_2D);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return (source) => {
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
      gl.blitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    };
  },
  async webgpu(canvas) {
    const renderer = await createRenderer(canvas);
    return (source) => renderer.draw([{ source }]);
  },
};

export const stage = {
  numberDrawnIn,
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),

  /** Keeps the page's thread busy. */
  block(ms) {
    for (const end = performance.now() + ms; performance.now() < end;);
  },

  /** Covers all of a 2D canvas but its frame number with noise, which is new at each call. */
  speckle(canvas) {
    const tile = new OffscreenCanvas(128, 128);
    const image = new ImageData(128, 128);
    crypto.getRandomValues(image.data);
    tile.getContext('2d').putImageData(image, 0, 0);
    const context = canvas.getContext('2d');
    context.fillStyle = context.createPattern(tile, 'repeat');
    context.fillRect(0, canvas.height / 4, canvas.width, canvas.height);
  },

  /** A canvas, and a function that draws a numbered frame on it. */
  async scene(kind = '2d', width = 320, height = 180) {
    const canvas =
      kind === 'offscreen'
        ? new OffscreenCanvas(width, height)
        : document.body.appendChild(
            Object.assign(document.createElement('canvas'), { width, height }),
          );
    const copy = await COPIERS[kind]?.(canvas);
    const context = (copy ? new OffscreenCanvas(width, height) : canvas).getContext('2d');
    return { canvas, draw: (number) => (paint(context, number), copy?.(context.canvas)) };
  },

  /** Calls `step` in each animation frame, with how many came before, for `seconds`. */
  async loop(seconds, step) {
    const start = await new Promise(requestAnimationFrame);
    for (let count = 0, now = start; now - start < seconds * 1000 - 8; count++) {
      step(count, (now - start) / 1000);
      now = await new Promise(requestAnimationFrame);
    }
  },

  /** A running mixer, and a function that makes a click in it now. */
  async mixer(options) {
    const context = new AudioContext(options);
    const node = new GainNode(context);
    node.connect(context.destination);
    while (context.currentTime < 0.1) await stage.sleep(10);
    function click() {
      const tone = new OscillatorNode(context, { frequency: 1000 });
      tone.connect(node);
      tone.start();
      tone.stop(context.currentTime + 0.05);
    }
    return { node, click };
  },

  /** A running mixer that plays 1 kHz. */
  async tone({ gain = 1, ...options } = {}) {
    const { node } = await stage.mixer(options);
    const oscillator = new OscillatorNode(node.context, { frequency: 1000 });
    node.gain.value = gain / 2;
    oscillator.connect(node);
    oscillator.start();
    return node;
  },

  /** Puts a file where ffmpeg can read it, and gives its path. */
  async save(file) {
    const name = `saved${/\.\w+$/.exec(file.name)}`;
    return (await fetch(`/${name}`, { method: 'PUT', body: file })).text();
  },

  /** Renders a movie, and gives its summary and its files' paths. */
  async movie(options) {
    const { files, discard, ...summary } = await renderMovie(options);
    const paths = await Promise.all(files.map(stage.save));
    await discard();
    return { ...summary, video: undefined, paths, names: files.map(({ name }) => name) };
  },

  /** Renders a movie, and gives each frame's first pixel. */
  async pixels(options, output = {}) {
    const pixels = [];
    const onFrame = (bytes) =>
      pixels.push([...(output.depth === 16 ? new Uint16Array(bytes.buffer) : bytes).slice(0, 4)]);
    await renderMovie({ ...options, outputs: [{ format: 'raw', onFrame, ...output }] });
    return pixels;
  },

  /** Stops a take, and gives all that a test asks about it. */
  async finish(take) {
    const { file, frames, missed, duration, error, discard } = await take.stop();
    const path = await stage.save(file);
    await discard();
    return { path, name: file.name, frames, missed, duration, error: error?.code, ...take.format };
  },
};
