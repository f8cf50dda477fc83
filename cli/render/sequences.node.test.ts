import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { before, describe, it } from 'node:test';
import { decodedFrames } from '../../test/support/ffmpeg.mjs';
import { assertNear, clicksIn, numbersIn, streamsIn, upTo } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { renderFolder } from '../../test/support/render-command.mjs';
import { SOAK } from '../../test/support/soak.js';

const facts = { width: 320, height: 180, duration: 10, frameRate: 30, hasAudio: true };
const clips = [
  { id: 'a', name: 'A', start: 0.7, end: 1.7 },
  { id: 'b', name: 'B', start: 4.5, end: 5.5 },
];
const sequence = {
  version: 1,
  ...{ width: 320, height: 180, frameRate: 30 },
  assets: [{ version: 1, id: 'v', name: 'Blips', src: 'media/blips.mp4', ...facts, clips }],
  items: [
    { id: '1', asset: 'v', clip: 'a', at: 0 },
    { id: '2', asset: 'v', clip: 'b', at: 1 },
  ],
};
const FRAMES = [...upTo(30, 21), ...upTo(30, 135)];

describe("framewell render with a sequence's JSON", () => {
  let folder;
  before(async () => {
    const withItem = (item) =>
      JSON.stringify({ ...sequence, items: [{ id: 'x', at: 0, ...item }] });
    folder = renderFolder({
      'cut/media/blips.mp4': readFileSync(await mediaPath('blips.mp4')),
      'cut/trailer.json': Buffer.from(`\ufeff${JSON.stringify(sequence)}`, 'utf16le'),
      'wrong.json': withItem({ asset: 'w' }),
      'titled.json': withItem({ kind: 'drawn', length: 1 }),
      'elsewhere.json': JSON.stringify(sequence),
    });
  });

  it('copies into an MP4 what nothing changes, with AAC', async () => {
    await folder.rendered('cut/trailer.json -o out.mp4');
    const path = folder.at('out.mp4');
    const { sound, duration } = await streamsIn(path);
    assert.deepEqual([await numbersIn(path), sound.codec_name], [FRAMES, 'aac']);
    assertNear([duration, await clicksIn(path)], [2, 0.3, 1.5], 0.001);
    const [own, source] = await Promise.all(
      [path, await mediaPath('blips.mp4')].map(decodedFrames),
    );
    assert.equal(own[40].sum, source[145].sum);
  });

  it('renders other formats and sizes frame by frame', async () => {
    await folder.rendered('cut/trailer.json -o out.mov --width 640 --height 360');
    const path = folder.at('out.mov');
    assert.deepEqual([await numbersIn(path), (await streamsIn(path)).picture.width], [FRAMES, 640]);
    assertNear(await clicksIn(path), [0.3, 1.5], 0.001);
  });

  if (SOAK)
    it('names what is wrong, and writes nothing', async () => {
      const expected = {
        wrong: /items\[0\]\.asset/,
        titled: /"x" is drawn by a host/,
        elsewhere: /no file at .*media\/blips.mp4/,
      };
      for (const [name, message] of Object.entries(expected)) {
        const { status, text } = await folder.render(`${name}.json -o none.mp4`);
        assert.match(text, message);
        assert.deepEqual([status, existsSync(folder.at('none.mp4'))], [1, false]);
      }
    });
});
