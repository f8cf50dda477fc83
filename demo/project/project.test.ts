import { expect } from 'chai';
import { timeOnCurve } from 'framewell';
import { fc } from '../../test/support/checks.js';
import { moved, newMusic, newTitle, newVideoItem, SPEEDS, trimmed, withItem } from './edits.js';

import { parseProject } from './parse.js';
import { EMPTY, endOf } from './project.js';

const facts = { width: 16, height: 9, duration: 4, frameRate: 30, hasAudio: true };
const asset = {
  version: 1,
  id: 'a',
  name: 'A',
  src: 'a.mp4',
  ...facts,
  volume: 1,
  loop: true,
  clips: [],
};
const first = newVideoItem(EMPTY, asset, null);
const second = moved(newVideoItem(EMPTY, asset, null), 3);
const project = {
  ...EMPTY,
  assets: [asset],
  items: [first, second, newTitle(1), newMusic('M', 'm.ogg', 5)],
};

describe("the demo's project", () => {
  it('keeps the pictures where they are when a start is trimmed', async () => {
    await fc.assert(
      fc.property(fc.double({ min: -9, max: 9, noNaN: true }), (seconds) => {
        const item = trimmed(second, 'start', seconds);
        expect([endOf(item), item.at >= 0, item.length > 0.03]).to.eql([7, true, true]);
        expect(timeOnCurve(item.curve, 6.99 - item.at)).to.be.closeTo(3.99, 1e-6);
      }),
    );
  });

  it('keeps a trim, and the rate, through the speed buttons', () => {
    const press = (item, name) => ({ ...item, curve: SPEEDS[name](item, 119 / 30) });
    const framesIn = (item) => [0, 1].map((at) => Math.round(timeOnCurve(item.curve, at) * 30));
    const cut = trimmed(trimmed(first, 'start', 0.5), 'end', -1.5);
    expect(framesIn(press(cut, 'Ramp'))[0]).to.equal(15);
    expect(framesIn(press(press(cut, 'Still'), 'Reverse'))).to.eql([74, 44]);
    expect(framesIn(press(press(cut, 'Reverse'), 'Normal'))).to.eql([15, 45]);
    expect(framesIn(press(trimmed(first, 'end', 6), 'Reverse'))).to.eql([119, 89]);
  });

  it('reads back as it was saved, after any edits', async () => {
    const edit = fc.tuple(
      fc.nat(3),
      fc.constantFrom('move', 'start', 'end'),
      fc.double({ min: -9, max: 9, noNaN: true }),
      fc.nat(4),
    );
    await fc.assert(
      fc.property(fc.array(edit), (edits) => {
        const edited = edits.reduce(
          (so, [n, how, by, track]) =>
            withItem(
              so,
              how === 'move' ? moved(so.items[n], by, track) : trimmed(so.items[n], how, by),
            ),
          project,
        );
        expect(JSON.stringify(parseProject(JSON.stringify(edited)))).to.equal(
          JSON.stringify(edited),
        );
      }),
    );
  });

  it('names what is wrong with a file', () => {
    const withFirst = (changes) => ({ items: [{ ...first, ...changes }, second] });
    const cases = [
      [{ version: 2 }, /newer/],
      [withFirst({ at: '1' }), /items\[0\].at is "1"/],
      [withFirst({ asset: 'b' }), /asset/],
      [withFirst({ track: 2 }), /track/],
      [withFirst({ id: second.id }), /items\[1\].id/],
    ];
    for (const [changes, message] of cases)
      expect(() => parseProject(JSON.stringify({ ...project, ...changes }))).to.throw(message);
  });
});
