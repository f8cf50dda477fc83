import { BufferTarget, CanvasSource, Mp4OutputFormat, Output } from 'mediabunny';
import { record } from '../../runtime/index.js';
import { stage } from '../../test/support/stage.js';
import { createGame } from '../support/game.js';

/** Each starts recording, and gives a function to call after a draw and one that ends with the file. */
const RECORDERS = {
  async framewell(canvas, fps, bitrate, audio) {
    const take = await record(canvas, { fps, bitrate, audio });
    return { capture: () => take.capture(), stop: async () => (await take.stop()).file };
  },

  async MediaRecorder(canvas, fps, videoBitsPerSecond) {
    const stream = canvas.captureStream(0);
    const recorder = new MediaRecorder(stream, {
      mimeType: 'video/mp4;codecs=avc1',
      videoBitsPerSecond,
    });
    const data = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
    recorder.start();
    return {
      capture: () => stream.getVideoTracks()[0].requestFrame(),
      stop: async () => (
        await stage.sleep(200),
        recorder.stop(),
        new File([await data], 'take.mp4')
      ),
    };
  },

  /** A game cannot wait for `add`, so it leaves frames out once as many are waiting as framewell allows. */
  async Mediabunny(canvas, fps, bitrate) {
    const output = new Output({ format: new Mp4OutputFormat(), target: new BufferTarget() });
    const source = new CanvasSource(canvas, { codec: 'avc', bitrate });
    output.addVideoTrack(source, { frameRate: fps });
    await output.start();
    const waiting = new Set();
    return {
      capture(number) {
        if (waiting.size >= fps / 2) return;
        const adding = source.add(number / fps, 1 / fps).then(() => waiting.delete(adding));
        waiting.add(adding);
      },
      async stop() {
        await Promise.all(waiting);
        await output.finalize();
        return new File([output.target.buffer], 'take.mp4');
      },
    };
  },
};

let running;

export async function start(name, { width, height, fps, bitrate, sound }) {
  const game = createGame(width, height);
  // A new page's first frames are slow, whoever records them.
  await stage.loop(1, game.draw);
  const audio = sound ? (await stage.mixer()).node : undefined;
  running = { game, fps, recorder: await RECORDERS[name](game.canvas, fps, bitrate, audio) };
}

/** Draws each frame that is due, and gives how many that were. */
export async function play(seconds) {
  const { game, fps, recorder } = running;
  let [last, drawn] = [-1, 0];
  await stage.loop(seconds, (_, time) => {
    const number = Math.floor(time * fps + 0.25);
    if (number === last) return;
    game.draw((last = number), time);
    recorder.capture(number);
    drawn++;
  });
  return drawn;
}

export async function stop() {
  const file = await running.recorder.stop();
  return file && stage.save(file);
}
