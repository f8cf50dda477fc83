import { expect } from 'chai';
import { DecodeWorker } from '../../codec/read/decode-worker.js';
import { closing, expectCode, media, sleep, until, upTo } from '../../test/support/checks.js';
import { assetOf, silentPlayback } from '../../test/support/hosting.js';
import { manualClock } from '../../test/support/manual-clock.js';
import { numberDrawnIn } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';
import { watching } from '../../test/support/watch.js';
import { removeClip, trimClip, usage } from '../index.js';

const keep = closing();
const watch = watching();
let playback;
let asset;
before(async () => (asset = await assetOf('plain.mp4')));
beforeEach(() => (playback = keep(silentPlayback())));

async function shownAt(player, times) {
  const numbers = [];
  for (const time of times) {
    playback.update();
    player.time = time;
    await player.ready();
    numbers.push(numberDrawnIn(player.frame));
  }
  return numbers;
}
async function readyPlayer(...args) {
  const player = playback.player(...args);
  await player.ready();
  return player;
}

/** Waits until all that the players of plain.mp4 have ordered is decoded, as on a machine that is quick enough. */
function prefetched() {
  const isDone = (cursor) => upTo(90).every((frame) => !cursor.wants(frame) || cursor.has(frame));
  return until(() => DecodeWorker.current.sessions.values().every(isDone));
}

describe('a driven player', () => {
  it('shows the first picture before 0, and goes round or holds past the end', async () => {
    const times = [-5, 0, 0.33, 1 / 3, 0.5, 100.1];
    expect(await shownAt(playback.player(asset, { clip: 'a' }), times)).to.eql([
      10, 10, 19, 10, 15, 13,
    ]);
    const once = playback.player({ ...asset, loop: false }, { clip: 'a' });
    expect(await shownAt(once, [...times, Infinity])).to.eql([10, 10, 19, 19, 19, 19, 19]);
  });

  it('loops with no gap or repeat at 29.97 fps, after an hour too', async () => {
    const player = playback.player(await assetOf('ntsc.mp4'), { clip: 'a' });
    for (const first of [0, 108_000]) {
      const times = upTo(35).map((n) => ((first + n) * 1001) / 30_000);
      expect(await shownAt(player, times)).to.eql(upTo(35).map((n) => 10 + (n % 10)));
    }
  });

  it('is independent of another on the same clip', async () => {
    const players = upTo(2).map(() => playback.player(asset, { clip: 'b' }));
    const times = upTo(30).map((n) => n / 30);
    const shown = await Promise.all([
      shownAt(players[0], times),
      shownAt(players[1], times.toReversed()),
    ]);
    expect(shown).to.eql([upTo(30).map((n) => 50 + n), upTo(30).map((n) => 79 - n)]);
  });

  it('says truly which frame it shows along any curve, and has prefetched nearly all of them', async () => {
    const clock = manualClock();
    playback = keep(silentPlayback({ clock }));
    const player = await readyPlayer(asset, { clip: 'b' });
    const late = [];
    for (const draw of upTo(180)) {
      await prefetched();
      await clock.advance(1 / 60);
      playback.update();
      player.time = 3 * Math.sin(draw / 40) ** 2 + (draw > 120 ? 0.4 : 0);
      const wanted = 50 + (Math.floor((player.time + 0.0005) * 30) % 30);
      expect(numberDrawnIn(player.frame)).to.equal(player.frameIndex).and.be.within(50, 79);
      expect(player.exact).to.equal(player.frameIndex === wanted);
      if (!player.exact) late.push(draw);
    }
    // Only a wrap to the loop's start or the one jump can outrun the prefetching.
    expect(late.length).to.be.at.most(2);
  });

  it('keeps the picture before while the exact one is late, and takes a cached one at once', async () => {
    const player = await readyPlayer(asset);
    player.time = 2;
    expect(player).to.include({ frameIndex: 0, exact: false, waiting: false });
    await shownAt(player, [2, 59 / 30, 45 / 30]);
    player.time = 50 / 30;
    expect(player).to.include({ frameIndex: 50, exact: true });
  });

  if (SOAK)
    it('shows something while a scrub outruns the decoder', async () => {
      const player = await readyPlayer(await assetOf('long-groups.mp4'));
      const seen = new Set();
      for (const n of upTo(600)) {
        player.time = 5 + ((n * 7.3) % 15);
        seen.add(player.frameIndex);
        await sleep(1);
      }
      expect(seen.size).to.be.above(2);
    });

  it('offers no frame when new, on another clip, or switched on elsewhere', async () => {
    const player = playback.player(asset, { clip: 'a' });
    const blank = { frame: null, frameIndex: null, exact: false, waiting: true };
    expect(player).to.include(blank);
    await player.ready();
    player.clip = 'b';
    expect(player).to.include(blank);
    await player.ready();
    player.active = false;
    expect(player.exact).to.equal(true);
    player.active = true;
    player.time = 0.9;
    expect(player).to.include(blank);
    await player.ready();
    expect(player).to.include({ frameIndex: 77, waiting: false });
  });

  it('stops waiting after 0.3 s, and is reported as late after 3 s', async () => {
    const clock = manualClock();
    const locate = (id) => (id === 'slow' ? new Promise(() => {}) : { source: asset.src });
    playback = keep(silentPlayback({ clock, library: { locate } }));
    const [slow, quick] = ['slow', 'quick'].map((id) =>
      playback.player({ ...asset, src: `library:${id}` }),
    );
    let readiness;
    playback.ready().then((result) => (readiness = result));
    await quick.ready();
    await clock.advance(0.29);
    expect(playback.waiting).to.equal(true);
    await clock.advance(0.02);
    expect(slow).to.include({ waiting: false, frame: null });
    await clock.advance(2.68);
    expect(readiness).to.equal(undefined);
    await clock.advance(0.02);
    expect(readiness).to.eql({ late: [slow], failed: [] });
  });

  it('waits anew when it is switched on, and opens again after a failure', async () => {
    const [clock, first] = [manualClock(), Promise.withResolvers()];
    const answers = [first.promise, { source: asset.src }];
    playback = keep(silentPlayback({ clock, library: { locate: () => answers.shift() } }));
    const player = playback.player({ ...asset, src: 'library:a' }, { active: false });
    await clock.advance(1);
    player.active = true;
    expect(player.waiting).to.equal(true);
    first.reject(new Error('offline'));
    await until(() => player.error);
    expect(await shownAt(player, [1])).to.eql([30]);
  });

  it("shows its picture when the host's output fails", async () => {
    playback = keep(silentPlayback({ output: () => expect.fail('no bus') }));
    const player = await readyPlayer(await assetOf('with-sound.mp4'));
    expect(player.error.message).to.include('no bus');
    await expectCode(() => (player.output = {}), 'bad-argument');
  });

  it('copies no frame going forwards, and decodes none twice when it slows down', async () => {
    const watcher = watch();
    const player = playback.player(await assetOf('long-groups.mp4'));
    player.rate = 4;
    await player.ready();
    const before = await watcher.settled();
    player.rate = 1;
    await watcher.settled();
    player.rate = 4;
    await player.ready();
    expect(await watcher.settled()).to.include({ decoded: before.decoded, copies: 0 });
  });

  it('has its picture at once when switched on', async () => {
    const player = playback.player(asset, { clip: 'b', active: false });
    player.time = 0.5;
    await playback.ready();
    player.active = true;
    expect(numberDrawnIn(player.frame)).to.equal(65);
  });

  it('has the first frame of an announced cut at once, in whichever order it is spelled', async () => {
    const player = await readyPlayer(asset, { clip: 'a' });
    player.prepare({ clip: 'b', time: 0.5 });
    await player.ready().then(prefetched);
    player.clip = 'b';
    player.time = 0.5;
    player.prepare({ clip: 'a', time: 0.2 });
    expect(player).to.include({ frameIndex: 65, exact: true });
    await player.ready().then(prefetched);
    player.time = 0.2;
    player.clip = 'a';
    expect(player).to.include({ frameIndex: 16, exact: true });
    await expectCode(() => player.prepare({ clip: 'x' }), 'no-clip');
  });

  it('lends a frame until the next update, even past its own close', async () => {
    const player = await readyPlayer(asset);
    const { frame } = player;
    player.time = 2;
    await player.ready();
    player.close();
    expect(numberDrawnIn(frame)).to.equal(0);
    playback.update();
    expect(frame.codedWidth).to.equal(0);
    await expectCode(player.ready(), 'closed');
  });

  it('follows an edit, reports a removed clip once, and recovers on undo', async () => {
    const player = await readyPlayer(asset, { clip: 'b' });
    const errors = [];
    player.addEventListener('error', ({ detail }) => errors.push(detail.code));
    playback.setAsset(trimClip(asset, 'b', { start: 2.5 }));
    expect(player.frame).to.equal(null);
    expect(await shownAt(player, [0])).to.eql([75]);
    playback.setAsset(removeClip(asset, 'b'));
    await expectCode(player.ready(), 'no-clip');
    await expectCode(shownAt(player, [0.1]), 'no-clip');
    expect(player.frame).to.equal(null);
    playback.setAsset(asset);
    expect(await shownAt(player, [0])).to.eql([50]);
    expect([errors, player.error]).to.eql([['no-clip'], null]);
  });

  it('reports a failed video once, on its own player', async () => {
    const sources = ['absent.mp4', 'zeroed-frame.mp4', 'plain.mp4'];
    const players = sources.map((name) => playback.player({ ...asset, src: media(name) }));
    const errors = players.map(() => []);
    players.forEach((player, i) =>
      player.addEventListener('error', ({ detail }) => errors[i].push(detail.code)),
    );
    for (const frame of upTo(20)) {
      for (const player of players) player.time = 1 + frame / 30;
      expect((await playback.ready()).failed).to.include(players[0]);
    }
    expect(errors).to.eql([['not-found'], ['damaged'], []]);
    expect(players.map((player) => player.frameIndex)).to.eql([null, 49, 49]);
  });

  it('plays through a decoder that stalls on four held frames, and leaves nothing open', async () => {
    const watcher = watch({ stallsAt: 4 });
    const player = playback.player(asset, { clip: 'b' });
    player.prepare({ clip: 'a' });
    const times = upTo(70).map((n) => n / 30);
    expect(await shownAt(player, times)).to.eql(upTo(70).map((n) => 50 + (n % 30)));
    playback.close();
    await until(() => watcher.workers.size === 0);
    expect([watcher.openFrames, (await usage()).bytes]).to.eql([0, 0]);
  });
});
