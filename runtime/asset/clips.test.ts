import { expect } from 'chai';
import { expectCode, fc, upTo } from '../../test/support/checks.js';
import { clipEnd, newAsset } from './asset.js';
import { addClip, moveClip, removeClip, renameClip, splitClip, trimClip } from './clips.js';
import { parseAsset } from './parse-asset.js';

const assetOf = (frameRate, frames) =>
  newAsset('a.mp4', 'A', {
    width: 16,
    height: 9,
    duration: frames / frameRate,
    frameRate,
    hasAudio: false,
  });
const withClip = (start, end) => addClip(assetOf(30, 300), { id: 'c', start, end });
const edges = ({ clips }) => clips.map(({ start, end }) => [start, end]);

describe('clip edits', () => {
  it('add a clip with a free name, from edges in any order', () => {
    const { clips } = addClip(withClip(2.00049, 1), { start: 9, end: 99 });
    expect(clips[0]).to.eql({ id: 'c', name: 'Clip 1', start: 1, end: 2 });
    expect(clips[1]).to.include({ name: 'Clip 2', start: 9, end: 0 });
  });

  it('stop a move at either end of the video', () => {
    expect(edges(moveClip(withClip(1, 3), 'c', -5))).to.eql([[0, 2]]);
    expect(edges(moveClip(withClip(1, 3), 'c', 50))).to.eql([[8, 0]]);
  });

  it('stop an edge a frame from the other', () => {
    expect(edges(trimClip(withClip(1, 3), 'c', { start: 7 }))).to.eql([[2.967, 3]]);
    expect(edges(trimClip(withClip(1, 3), 'c', { end: 0.5 }))).to.eql([[1, 1.033]]);
  });

  it('split into two that meet, and refuse to leave less than a frame', async () => {
    const { clips } = splitClip(withClip(1, 0), 'c', 2.5, { id: 'd' });
    expect(clips.map(({ id, start, end }) => [id, start, end])).to.eql([
      ['c', 1, 2.5],
      ['d', 2.5, 0],
    ]);
    await expectCode(
      () => splitClip(withClip(1, 3), 'c', 1.01),
      'bad-argument',
      /at least a frame/,
    );
  });

  it('return the same asset when nothing changes', () => {
    const asset = withClip(0, 3);
    expect(moveClip(asset, 'c', -1)).to.equal(asset);
    expect(renameClip(asset, 'c', 'Clip 1')).to.equal(asset);
  });

  it('refuse an unknown clip, a taken id and NaN', async () => {
    await expectCode(() => removeClip(withClip(1, 2), 'x'), 'no-clip');
    await expectCode(() => addClip(withClip(1, 2), { id: 'c' }), 'bad-argument');
    await expectCode(() => trimClip(withClip(1, 2), 'c', { end: NaN }), 'bad-argument');
  });

  for (const rate of [24_000 / 1001, 25, 30_000 / 1001, 60_000 / 1001]) {
    const frameAt = (time) => Math.floor((time + 0.0005001) * rate);

    it(`keep every rule through any edits at ${rate.toFixed(3)} fps`, async () => {
      const time = fc.oneof(
        fc.double({ min: -1, max: 4, noNaN: true }),
        fc.nat(4000).map((ms) => ms / 1000),
      );
      const edit = fc.tuple(fc.nat(6), fc.nat(), time, time);
      const property = fc.property(
        fc.integer({ min: 1, max: 90 }),
        fc.array(edit, { maxLength: 30, size: 'max' }),
        (frames, edits) => {
          let asset = assetOf(rate, frames);
          for (const [kind, which, a, b] of edits) {
            const before = structuredClone(asset);
            const id = asset.clips[which % asset.clips.length]?.id;
            let after = asset;
            try {
              after = [
                () => addClip(asset, { start: a, end: b }),
                () => moveClip(asset, id, a - b),
                () => trimClip(asset, id, { start: a }),
                () => trimClip(asset, id, { end: b }),
                () => trimClip(asset, id, { start: a, end: b }),
                () => splitClip(asset, id, a),
                () => removeClip(asset, id),
              ][id ? kind : 0]();
            } catch (error) {
              expect(error.message).to.match(/cannot be split/);
            }
            expect(asset).to.eql(before);
            if (kind !== 6)
              expect(after.clips.map((c) => c.id)).to.include.members(asset.clips.map((c) => c.id));
            asset = after;
            for (const clip of asset.clips) {
              const end = clipEnd(asset, clip);
              expect([clip.start, clip.end]).to.eql(
                [clip.start, clip.end].map((t) => Number(t.toFixed(3))),
              );
              expect(clip.start).to.be.at.least(0);
              expect(end).to.be.within(clip.start + 1 / rate - 0.00101, asset.duration);
              expect(frameAt(end)).to.be.above(frameAt(clip.start));
            }
            expect(parseAsset(JSON.stringify(asset))).to.eql(asset);
          }
        },
      );
      await fc.assert(property);
    });

    it(`move a clip frame by frame without drift at ${rate.toFixed(3)} fps`, () => {
      let asset = addClip(assetOf(rate, 1010), { id: 'c', start: 0, end: 7 / rate });
      for (const frame of upTo(1000)) {
        expect(edges(asset)[0].map(frameAt)).to.eql([frame, frame + 7]);
        asset = moveClip(asset, 'c', 1 / rate);
      }
    });
  }
});
