import { FrameWrap } from 'ccapture.js';
import { BufferTarget, CanvasSource, Mp4OutputFormat, Output } from 'mediabunny';
import { openVideo, renderMovie } from '../../runtime/index.js';
import { stage } from '../../test/support/stage.js';
import { createGame } from '../support/game.js';

const FPS = 60;
const BITRATE = 20e6;

/** Each makes so many frames of the game, and gives the file if there is one. */
const RENDERERS = {
  async framewell({ canvas, draw }, frames, samples) {
    const scene = { canvas, draw: ({ frame, time }) => draw(frame, time) };
    const options = { fps: FPS, duration: frames / FPS, samples, shutter: samples > 1 ? 1 : 0 };
    return (await renderMovie({ scene, bitrate: BITRATE, ...options })).files[0];
  },

  async Mediabunny({ canvas, draw }, frames) {
    const output = new Output({ format: new Mp4OutputFormat(), target: new BufferTarget() });
    const source = new CanvasSource(canvas, { codec: 'avc', bitrate: BITRATE });
    output.addVideoTrack(source, { frameRate: FPS });
    await output.start();
    for (let frame = 0; frame < frames; frame++) {
      draw(frame, frame / FPS);
      await source.add(frame / FPS, 1 / FPS);
    }
    await output.finalize();
    return output.target.buffer;
  },

  async CCapture({ canvas, draw }, frames, samples) {
    const capturer = new FrameWrap({
      format: 'mp4',
      framerate: FPS,
      bitrate: BITRATE,
      motionBlurFrames: samples,
    });
    await capturer.start();
    for (let sample = 0; sample < frames * samples; sample++) {
      draw(Math.floor(sample / samples), sample / samples / FPS);
      await capturer.capture(canvas);
    }
    await capturer.stop();
    return capturer.save(() => {});
  },

  /** On frames that are ready, with the game's first second played forwards and backwards. */
  async bare({ pictures }, frames) {
    const encoder = new VideoEncoder({ output() {}, error: reportError });
    encoder.configure({
      codec: 'avc1.64002a',
      width: 1920,
      height: 1080,
      bitrate: BITRATE,
      framerate: FPS,
    });
    for (let index = 0; index < frames; index++) {
      const frame = new VideoFrame(pictures[Math.abs(((index + 59) % 118) - 59)], {
        timestamp: (index * 1e6) / FPS,
      });
      encoder.encode(frame, { keyFrame: index % 120 === 0 });
      frame.close();
      while (encoder.encodeQueueSize > 2) await new Promise((go) => (encoder.ondequeue = go));
    }
    await encoder.flush();
  },

  drawing({ canvas, draw }, frames) {
    for (let frame = 0; frame < frames; frame++) {
      draw(frame, frame / FPS);
      new VideoFrame(canvas, { timestamp: 0 }).close();
    }
  },
};

async function decodedPictures(game) {
  const video = await openVideo(await RENDERERS.framewell(game, 60, 1));
  const pictures = [];
  for (let index = 0; index < 60; index++) pictures.push(await video.frameAt(index / FPS));
  return pictures;
}

export async function time(name, frames, samples, [width, height] = [1920, 1080]) {
  const game = createGame(width, height);
  const pictures = name === 'bare' ? await decodedPictures(game) : undefined;
  const start = performance.now();
  const file = await RENDERERS[name]({ ...game, pictures }, frames, samples);
  return {
    ms: performance.now() - start,
    path: file && (await stage.save(new File([file], 'movie.mp4'))),
  };
}
