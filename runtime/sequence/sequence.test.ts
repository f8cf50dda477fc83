import { expect } from 'chai';
import { expectCode, fc } from '../../test/support/checks.js';
import {
  addItem,
  changeItem,
  curveFromSpeeds,
  itemTimes,
  parseSequence,
  putAsset,
} from '../index.js';
import { removeItem, sequenceDuration, splitItem, timeOnCurve, trimItem } from '../index.js';
import { layersOf } from './layers.js';
import { opacityAt, volumeAt } from './levels.js';
import { clipTimeAt, Schedule } from './schedule.js';

const facts = { width: 16, height: 9, duration: 10, frameRate: 30, hasAudio: true };
const clips = [{ id: 'c', name: 'C', start: 1, end: 5 }];
const asset = {
  version: 1,
  id: 'v',
  name: 'V',
  src: 'v.mp4',
  ...facts,
  volume: 1,
  loop: true,
  clips,
};
const clipAt = (id, at, more) => ({ id, asset: 'v', clip: 'c', at, ...more });
const of = (...items) => ({
  version: 1,
  width: 16,
  height: 9,
  frameRate: 30,
  assets: [asset],
  items,
});
const between = (min, max) => fc.double({ min, max, noNaN: true });

const speeds = fc
  .uniqueArray(
    fc.record({
      at: fc.nat(40).map((n) => n / 10),
      speed: between(-2, 4),
      ease: fc.constantFrom('step', 'linear', 'ease-in', 'ease-in-out'),
    }),
    { minLength: 1, maxLength: 4, selector: ({ at }) => at },
  )
  .map((keys) => keys.toSorted((a, b) => a.at - b.at));
const timing = fc.oneof(
  fc.constant({}),
  fc.record({ speeds, offset: between(0, 2) }),
  fc.constant({
    curve: [
      { at: 0, time: 3, ease: 'ease-out' },
      { at: 2, time: 1, ease: 'step' },
    ],
  }),
);

describe('speeds', () => {
  it('become a curve that is their integral', async () => {
    await fc.assert(
      fc.property(speeds, fc.nat(50), (keys, tenths) => {
        const asCurve = keys.map(({ at, speed, ease }) => ({ at, time: speed, ease }));
        let sum = 0;
        for (let step = 0; step < tenths * 100; step++)
          sum += timeOnCurve(asCurve, (step + 0.5) / 1000) / 1000;
        expect(timeOnCurve(curveFromSpeeds(keys), tenths / 10)).to.be.closeTo(sum, 0.001);
      }),
      { numRuns: 100 },
    );
  });

  it('make an item last until its clip has played', () => {
    const slowing = [
      { at: 1, speed: 1 },
      { at: 2, speed: 0.25 },
      { at: 4, speed: 0.25 },
      { at: 5, speed: 1 },
    ];
    // 1 + 0.625 + 0.5 + 0.625 of its 4 s have played after 5 s.
    expect(sequenceDuration(of(clipAt('a', 0, { speeds: slowing })))).to.be.closeTo(6.25, 1 / 59);
    expect(
      sequenceDuration(of(clipAt('a', 0, { speeds: [{ at: 0, speed: -2 }], offset: 4 }))),
    ).to.equal(2);
    expect(sequenceDuration(of(clipAt('a', 0, { offset: 3 })))).to.equal(1);
  });
});

describe('a sequence', () => {
  it('cross-fades items that overlap on one track, and no others', () => {
    const music = { id: 'm', kind: 'audio', src: 'm.mp3', at: 1, length: 9 };
    const title = { id: 't', kind: 'drawn', at: 6, length: 2 };
    const sequence = of(
      clipAt('a', 0),
      clipAt('b', 3),
      clipAt('over', 5, { track: 1 }),
      music,
      title,
    );
    expect(Object.fromEntries(itemTimes(sequence))).to.eql({
      a: { start: 0, end: 4, crossFadeIn: 0, crossFadeOut: 1 },
      b: { start: 3, end: 7, crossFadeIn: 1, crossFadeOut: 0 },
      over: { start: 5, end: 9, crossFadeIn: 0, crossFadeOut: 0 },
      t: { start: 6, end: 8, crossFadeIn: 0, crossFadeOut: 0 },
      m: { start: 1, end: 10, crossFadeIn: 0, crossFadeOut: 0 },
    });
    const videos = new Schedule(sequence).itemsIn(3.25).filter(({ asset }) => asset);
    expect(videos.map((each) => [opacityAt(each, 3.25), volumeAt(each, 3.25)])).to.eql([
      [1, 0.75],
      [0.25, 0.25],
    ]);
  });

  it('keeps the mix of two translucent pictures even through their cross-fade', () => {
    const schedule = new Schedule(
      of(clipAt('a', 0, { opacity: 0.8 }), clipAt('b', 3, { opacity: 0.8 })),
    );
    const views = schedule.items.map((scheduled) => ({ scheduled, size: asset, opaque: true }));
    for (const part of [0, 0.3, 0.9]) {
      const [below, above] = layersOf(views, 3 + part, asset).map(({ alpha }) => alpha);
      expect(below * (1 - above)).to.be.closeTo(0.8 * (1 - part), 1e-9);
      expect(above).to.be.closeTo(0.8 * part, 1e-9);
    }
  });

  it("keeps an animated title's time through a split", () => {
    const title = { id: 't', kind: 'drawn', animated: true, at: 1, length: 2 };
    expect(clipTimeAt(new Schedule(splitItem(of(title), 't', 2)).items[1], 2.5)).to.equal(1.5);
  });

  it('has no gap and no overlap between items that meet, at any rate', async () => {
    await fc.assert(
      fc.property(
        fc.array(between(0.1, 3), { minLength: 1 }),
        fc.constantFrom(23.976, 25, 29.97, 60),
        (lengths, frameRate) => {
          let at = 0;
          const stated = of(
            ...lengths.map((length, i) => clipAt(`${i}`, (at += lengths[i - 1] ?? 0), { length })),
          );
          const added = lengths.reduce((so) => addItem(so, { asset: 'v', clip: 'c' }), {
            ...of(),
            frameRate,
          });
          for (const sequence of [{ ...stated, frameRate }, added]) {
            const times = [...itemTimes(sequence).values()];
            expect(times.slice(1).map(({ start }) => start)).to.eql(
              times.slice(0, -1).map(({ end }) => end),
            );
          }
        },
      ),
      { numRuns: 100 },
    );
  });

  it('shows the same frames at the same times after any trims and splits, and reads back as it was saved', async () => {
    const edit = fc.tuple(fc.constantFrom('start', 'end', 'split'), between(0, 7), fc.nat());
    await fc.assert(
      fc.property(timing, fc.array(edit, { maxLength: 5 }), (fields, edits) => {
        const original = of(clipAt('a', 2, { length: 4, note: 'kept', ...fields }));
        const edited = edits.reduce((so, [how, time, which]) => {
          const { id } = so.items[which % so.items.length];
          const { start, end } = itemTimes(so).get(id);
          if (how !== 'split') return trimItem(so, id, { [how]: time });
          const on = [...itemTimes(so).values()].filter(
            (each) => time > each.start - 0.04 && time < each.end + 0.04,
          );
          return time > start + 0.04 && time < end - 0.04 && on.length === 1
            ? splitItem(so, id, time)
            : so;
        }, original);
        expect(parseSequence(JSON.stringify(edited))).to.eql(JSON.parse(JSON.stringify(edited)));
        const [whole] = new Schedule(original).items;
        for (const part of new Schedule(edited).items) {
          const [from, to] = [Math.max(2, part.start), Math.min(6, part.end)];
          expect(part.item.note).to.equal('kept');
          for (const time of from < to ? [from, (from + to) / 2, to] : [])
            expect(clipTimeAt(part, time)).to.be.closeTo(clipTimeAt(whole, time), 0.001);
        }
      }),
    );
  });

  it('is never changed in place, and stays the same object through an edit that changes nothing', () => {
    const sequence = Object.freeze(of(Object.freeze(clipAt('a', 0, { fadeIn: 1, fadeOut: 1 }))));
    expect(changeItem(sequence, 'a', { at: 0 })).to.equal(sequence);
    expect(trimItem(sequence, 'a', { end: 4 })).to.equal(sequence);
    expect(changeItem(sequence, 'a', { at: 2, fadeIn: undefined }).items).to.eql([
      clipAt('a', 2, { fadeOut: 1 }),
    ]);
    expect(splitItem(sequence, 'a', 1, 'b').items).to.eql([
      clipAt('a', 0, { length: 1, fadeIn: 1 }),
      clipAt('b', 1, { length: 3, offset: 1, fadeOut: 1 }),
    ]);
    expect(removeItem(sequence, 'a').items).to.eql([]);
    expect(
      sequenceDuration(putAsset(sequence, { ...asset, clips: [{ ...clips[0], end: 2 }] })),
    ).to.equal(1);
  });

  it('names the field that is wrong', async () => {
    const cases = [
      ['{', /not JSON/],
      [{ ...of(), version: 2 }, /version must be 1/],
      [{ ...of(), assets: [{ ...asset, width: '16' }] }, /assets\[0\]\.width/],
      [of(clipAt('a', 0), clipAt('a', 5)), /items\[1\]\.id/],
      [of(clipAt('a', -1)), /items\[0\]\.at .* but is -1/],
      [of(clipAt('a', 0, { asset: 'w' })), /items\[0\]\.asset/],
      [of(clipAt('a', 0, { fade_in: 1 })), /fade_in must be called fadeIn/],
      [of(clipAt('a', 0, { speed: 2 })), /called speeds/],
      [of({ id: 'a', src: 'a.png', at: 0 }), /kind must be audio or image/],
      [of(clipAt('a', 0, { clip: 'd' })), /a clip of "V"/],
      [of(clipAt('a', 0, { tint: '#fff' })), /tint must be three numbers/],
      [of(clipAt('a', 0, { position: { x: 0, y: 0, width: 4 } })), /position\.height .* missing/],
      [
        of(
          clipAt('a', 0, {
            speeds: [
              { at: 1, speed: 1 },
              { at: 0, speed: 2 },
            ],
          }),
        ),
        /speeds\[1\]\.at/,
      ],
      [of({ id: 'a', kind: 'audio', src: 'blob:x', at: 0, length: 1 }), /src/],
      [of({ id: 'a', kind: 'title', at: 0 }), /one of video, audio, image, drawn/],
    ];
    for (const [json, message] of cases)
      await expectCode(() => parseSequence(json), 'bad-sequence', message);
    await expectCode(() => putAsset(of(clipAt('a', 0)), { ...asset, clips: [] }), 'bad-sequence');
    await expectCode(() => splitItem(of(clipAt('a', 0)), 'a', 4), 'bad-argument');
    await expectCode(
      () => splitItem(of(clipAt('a', 0, { fadeIn: 2 })), 'a', 1),
      'bad-argument',
      /fades/,
    );
    await expectCode(
      () => splitItem(of(clipAt('a', 0), clipAt('b', 3)), 'b', 3.5),
      'bad-argument',
      /overlaps/,
    );
  });

  it('is either refused or laid out in finite times, whatever a field holds', async () => {
    const field = fc.constantFrom(
      ...'kind at track length clip offset curve speeds position tint shader fadeIn volume'.split(
        ' ',
      ),
    );
    await fc.assert(
      fc.property(field, fc.jsonValue(), (name, value) => {
        let duration = 1;
        try {
          duration = sequenceDuration(of(clipAt('a', 0, { [name]: value })));
        } catch (error) {
          expect(error.code, error.message).to.equal('bad-sequence');
        }
        expect(duration).to.be.within(1 / 30, 2 * 86_400);
      }),
      { numRuns: 2000 },
    );
  });
});
