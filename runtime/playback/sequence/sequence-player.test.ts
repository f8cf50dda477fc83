import { expect } from 'chai';
import { closing, expectCode, sleep, until, upTo } from '../../../test/support/checks.js';
import { exporting } from '../../../test/support/exports.js';
import {
  drawFor,
  listeningBus,
  onsetsIn,
  peakOf,
  silentPlayback,
} from '../../../test/support/hosting.js';
import { manualClock } from '../../../test/support/manual-clock.js';
import { expectColours, numberDrawnIn, pixelsOf } from '../../../test/support/pictures.js';
import { watching } from '../../../test/support/watch.js';
import { changeItem, createRenderer, Playback, usage } from '../../index.js';

const watch = watching();
const keep = closing();
const { sequence: sequenceOf, draw } = exporting;
const numbersIn = ({ layers }) => layers.map(({ source }) => source && numberDrawnIn(source));

/** Cuts of 10 frames from all over two videos. */
async function manyCuts(count) {
  const firstOf = (i) => (i * 37) % 80;
  const sequence = await sequenceOf([{ asset: 'plain.mp4' }, { asset: 'vp9.mp4' }]);
  const items = upTo(count).map((i) => ({
    id: `${i}`,
    asset: sequence.assets[i % 2].id,
    at: i / 3,
    length: 1 / 3,
    offset: firstOf(i) / 30,
  }));
  return {
    sequence: { ...sequence, items },
    numberAt: (frame) => firstOf(Math.floor(frame / 10)) + (frame % 10),
  };
}

describe('a driven sequence', () => {
  it('gives the layers of a cross-fade, a ramp, an image and a title', async () => {
    const sequence = await sequenceOf([
      { asset: 'plain.mp4', frames: [0, 45] },
      {
        asset: 'plain.mp4',
        frames: [30, 90],
        at: 1,
        speeds: [{ at: 0, speed: 0.5 }],
        tint: [1, 0, 0],
      },
      { kind: 'image', src: '/media/orange.png', track: 1, at: 2, length: 1, opacity: 0.5 },
      { kind: 'drawn', track: 2, at: 2, length: 1, fill: '#00f' },
    ]);
    const playback = keep(silentPlayback());
    const player = playback.sequence(sequence, { draw });
    player.time = 1.2;
    await player.ready();
    expect([player.duration, numbersIn(player)]).to.eql([5, [36, 33]]);
    expect(
      player.layers.map(({ item, alpha, tint, frameIndex }) => [
        item.id,
        +alpha.toFixed(3),
        tint,
        frameIndex,
      ]),
    ).to.eql([
      ['item 0', 1, [1, 1, 1], 36],
      ['item 1', 0.4, [1, 0, 0], 33],
    ]);

    player.time = 2.5;
    expect(await playback.ready()).to.eql({ late: [], failed: [] });
    const canvas = new OffscreenCanvas(640, 400);
    const layers = player.layersIn(canvas);
    expect(layers.map(({ x, y, width, height }) => [x, y, width, height])).to.eql([
      [0, 20, 640, 360],
      [80, 20, 480, 360],
      [0, 20, 640, 360],
    ]);
    keep(await createRenderer(canvas)).draw(layers.slice(1));
    expectColours(
      [pixelsOf(canvas)(320, 220), pixelsOf(canvas)(100, 100)],
      [
        [0, 0, 255, 255],
        [255, 128, 0, 128],
      ],
      1,
    );
  });

  for (const rate of [1, -1]) {
    it(`has the first frame of every cut at ${rate}x, and holds only what is near among 500 items`, async () => {
      const watcher = watch();
      const [{ sequence, numberAt }, clock] = [await manyCuts(500), manualClock()];
      const playback = silentPlayback({ clock });
      const player = Object.assign(playback.sequence(sequence), { rate });
      const seen = { atCuts: [], wanted: [], decoders: 0 };
      for (let frame = 2005, step = 0; step < 90; step++, frame += rate) {
        playback.update();
        player.time = frame / 30;
        // Nothing has been waited for since the time moved.
        if (frame % 10 === (rate > 0 ? 0 : 9)) {
          seen.atCuts.push(numbersIn(player)[0]);
          seen.wanted.push(numberAt(frame));
        }
        await player.ready();
        expect(numbersIn(player)).to.eql([numberAt(frame)]);
        await Promise.all([clock.advance(1 / 30), step < 5 && watcher.settled()]);
        seen.decoders = Math.max(seen.decoders, (await usage()).decoders);
        await sleep(10);
      }
      expect([seen.atCuts.length, seen.atCuts]).to.eql([9, seen.wanted]);
      expect(seen.decoders).to.be.at.most(7);
      playback.close();
      await until(() => watcher.openFrames === 0);
    });
  }

  it('takes an edit without a blank frame, a new request or a new drawing', async () => {
    let [requests, drawings] = [0, 0];
    const send = (...args) => (requests++, fetch(...args));
    const library = { locate: async () => ({ source: '/media/plain.mp4', fetch: send }) };
    const base = await sequenceOf([{ asset: 'plain.mp4' }, { kind: 'drawn', track: 1, length: 3 }]);
    const sequence = { ...base, assets: [{ ...base.assets[0], src: 'library:edited' }] };
    const player = keep(silentPlayback({ library })).sequence(sequence, { draw: () => drawings++ });
    player.time = 1;
    await player.ready();
    const before = [player.layers[0].source, requests, drawings];
    player.sequence = changeItem(sequence, 'item 0', { opacity: 0.5 });
    expect([player.layers[0].source, requests, drawings, player.layers[0].alpha]).to.eql([
      ...before,
      0.5,
    ]);
    player.sequence = changeItem(player.sequence, 'item 0', { id: 'another', offset: 1 });
    await player.ready();
    expect([numbersIn(player)[0], requests]).to.eql([60, before[1]]);
  });

  it('reports a missing file while its item is on, and refuses what is not a sequence', async () => {
    const playback = keep(silentPlayback());
    const sequence = await sequenceOf([
      { asset: 'plain.mp4', length: 1 },
      { kind: 'image', src: '/media/none.png', at: 1, length: 1 },
    ]);
    const player = playback.sequence(sequence);
    await player.ready();
    player.time = 1.5;
    await expectCode(player.ready(), 'not-found');
    expect((await playback.ready()).failed).to.eql([player]);
    await expectCode(() => (player.sequence = { ...sequence, items: [{}] }), 'bad-sequence');
    expect(player.sequence).to.equal(sequence);
  });
});

describe('a free sequence', () => {
  it('waits for its first frame, runs through its cuts, and ends or loops', async () => {
    const [{ sequence, numberAt }, clock] = [await manyCuts(3), manualClock()];
    const playback = keep(silentPlayback({ clock }));
    const [once, looping] = [false, true].map((loop) =>
      playback.sequence(sequence, { clock: 'free', loop }),
    );
    const events = [];
    once.addEventListener('ended', ({ type }) => events.push(type));
    looping.addEventListener('loop', ({ type }) => events.push(type));
    await playback.ready();
    await sleep(200);
    for (let frame = 0; frame < 40; frame++) {
      playback.update();
      if (frame === 30) expect(looping.exact).to.equal(true);
      await playback.ready();
      expect([numbersIn(once), numbersIn(looping)]).to.eql([
        [numberAt(Math.min(29, frame))],
        [numberAt(frame % 30)],
      ]);
      await clock.advance(1 / 30 + 1e-6);
    }
    expect([events, once.ended, once.time]).to.eql([['ended', 'loop'], true, 1]);
    once.play();
    once.pause();
    await clock.advance(1);
    expect([once.time, once.paused]).to.eql([0, true]);
  });

  it('holds its clock at a cut whose video is slow to come', async () => {
    const [arrival, clock] = [Promise.withResolvers(), manualClock()];
    const base = await sequenceOf([
      { asset: 'plain.mp4', length: 1 },
      { asset: 'vp9.mp4', at: 1 },
    ]);
    const assets = base.assets.with(1, { ...base.assets[1], src: 'library:slow' });
    const playback = keep(silentPlayback({ clock, library: { locate: () => arrival.promise } }));
    const player = playback.sequence({ ...base, assets }, { clock: 'free' });
    await player.ready();
    await clock.advance(3);
    expect(player.time).to.be.within(1, 1.17);
    arrival.resolve({ source: '/media/vp9.mp4' });
    await player.ready();
    await clock.advance(1);
    playback.update();
    expect(player.time).to.be.within(2, 2.17);
  });

  it('starts when an empty one gets its first item', async () => {
    const [{ sequence }, clock] = [await manyCuts(3), manualClock()];
    const playback = keep(silentPlayback({ clock }));
    const player = playback.sequence({ ...sequence, items: [] }, { clock: 'free' });
    await clock.advance(1);
    player.sequence = sequence;
    await player.ready();
    await clock.advance(0.2);
    playback.update();
    expect(player.time).to.be.closeTo(0.2, 1e-6);
  });

  for (const parts of [1, 2]) {
    it(`is heard through the end of its loop, as ${parts} items`, async () => {
      const bus = keep(await listeningBus());
      const length = 0.6 / parts;
      const items = upTo(parts).map((n) => ({
        asset: 'tone.mp4',
        at: n * length,
        offset: 1 + n * length,
        length,
      }));
      const playback = keep(new Playback({ output: () => bus.node }));
      playback.sequence(await sequenceOf(items), { clock: 'free', loop: true });
      await playback.ready();
      await drawFor(playback, 1.4);
      const samples = await bus.between(bus.context.currentTime - 1.1);
      const quiet = upTo(1000).filter(
        (ms) => peakOf(samples.subarray(ms * 48, (ms + 2) * 48)) < 0.2,
      );
      expect(quiet.length, 'quiet milliseconds in two loops').to.be.below(20);
    });
  }

  it('is heard without a gap at a cut, with an audio item in step', async () => {
    const bus = keep(await listeningBus());
    const sequence = await sequenceOf([
      { asset: 'blips.mp4', frames: [15, 45] },
      { asset: 'blips.mp4', frames: [90, 111], at: 1 },
      { kind: 'audio', src: '/media/blips.ogg', at: 1.2, offset: 1.75, length: 0.5, volume: 0.5 },
    ]);
    const playback = keep(new Playback({ output: () => bus.node }));
    playback.sequence(sequence, { clock: 'free' });
    await playback.ready();
    await drawFor(playback, 1.9);
    const samples = await bus.between(0);
    const [first, ...later] = onsetsIn(samples);
    // The second blip starts on the cut's first sample, so a late start would shift it or cut it short.
    expect(later).to.have.length(2);
    later.forEach((onset, i) => expect(onset - first).to.be.closeTo([0.5, 0.95][i], 0.012));
    expect(peakOf(samples.subarray(later[1] * 48_000))).to.be.closeTo(0.25, 0.04);
  });
});
