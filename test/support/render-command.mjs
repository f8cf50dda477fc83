import assert from 'node:assert/strict';
import { writeFileSync, mkdirSync } from 'node:fs';
import { join, resolve, dirname } from 'node:path';
import { framewell, newFolder } from './server.mjs';

/** Draws each frame's number, has a transparent corner and a tone at 0.2 s, and throws on the frame `failAt`. */
export const NUMBERS_SCENE = `
    import { paint } from ${JSON.stringify(resolve('test/support/paint.ts'))};
    export default ({ width, height, settings }) => {
      const context = new OffscreenCanvas(width, height).getContext('2d');
      return {
        canvas: context.canvas,
        draw({ frame, jitter }): void {
          if (frame === settings.failAt) throw new Error('boom');
          paint(context, frame);
          context.clearRect(jitter.x, height - 32, 32, 32);
        },
        sound(audio) {
          const tone = new OscillatorNode(audio, { frequency: 1000 });
          tone.connect(audio.destination);
          tone.start(0.2);
          tone.stop(0.25);
        },
      };
    };`;

export const SMALL = '--width 320 --height 192 --samples 2';

/** A new folder with `files`, given as contents by path, and functions that run the built `framewell render` in it. */
export function renderFolder(files) {
  const folder = newFolder();
  const at = (name) => join(folder, name);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), contents);
  }

  const start = (line, ...more) =>
    framewell(['render', ...line.split(' '), ...more], { built: true, cwd: folder });

  async function render(line, ...more) {
    const child = start(line, ...more);
    return { status: await child.status, text: child.text };
  }

  async function rendered(...args) {
    const { status, text } = await render(...args);
    assert.equal(status, 0, text);
    return text;
  }

  return { folder, at, start, render, rendered };
}
