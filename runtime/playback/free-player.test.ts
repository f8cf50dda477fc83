import { expect } from 'chai';
import { closing } from '../../test/support/checks.js';
import { assetOf, silentPlayback } from '../../test/support/hosting.js';
import { manualClock } from '../../test/support/manual-clock.js';
import { numberDrawnIn } from '../../test/support/pictures.js';
import { trimClip, usage } from '../index.js';

const keep = closing();
let clock;
let playback;
let asset;
before(async () => (asset = await assetOf('plain.mp4')));
beforeEach(() => (playback = keep(silentPlayback({ clock: (clock = manualClock()) }))));

async function free(options = {}, fields = {}) {
  const player = playback.player({ ...asset, ...fields }, { clock: 'free', ...options });
  await player.ready();
  return player;
}
function eventsOf(player) {
  const events = [];
  for (const type of ['loop', 'ended']) player.addEventListener(type, () => events.push(type));
  return events;
}
/** A host's next draw, so many seconds later. */
async function drawAfter(seconds) {
  await clock.advance(seconds);
  playback.update();
}

async function speedOf(player) {
  playback.update();
  const { time } = player;
  await drawAfter(0.25);
  return Number(((player.time - time) / 0.25).toFixed(6));
}

describe('a free player', () => {
  it('runs on the clock at its rate, and pauses and seeks', async () => {
    const player = await free();
    expect(await speedOf(player)).to.equal(1);
    player.pause();
    player.seek(2);
    expect(await speedOf(player)).to.equal(0);
    await player.ready();
    expect(numberDrawnIn(player.frame)).to.equal(60);

    player.rate = -2;
    player.play();
    expect(await speedOf(player)).to.equal(-2);
  });

  it('holds its clock until its first frame is there', async () => {
    const location = Promise.withResolvers();
    playback = keep(silentPlayback({ clock, library: { locate: () => location.promise } }));
    const player = playback.player({ ...asset, src: 'library:a' }, { clock: 'free' });
    await drawAfter(1);
    location.resolve({ source: asset.src });
    await player.ready();
    expect([player.time, await speedOf(player)]).to.eql([0, 1]);
  });

  it('tells of each loop, forwards and backwards, with no update from the host', async () => {
    const player = await free({ clip: 'a' });
    const events = eventsOf(player);
    await clock.advance(0.9);
    expect(events).to.eql(['loop', 'loop']);
    player.rate = -1;
    await clock.advance(0.8);
    expect(events).to.eql(Array(4).fill('loop'));
    playback.update();
    await player.ready();
    expect(numberDrawnIn(player.frame)).to.equal(13);
  });

  it('stops on its last frame without loop, and starts over on play, also after a pause there', async () => {
    const player = await free({ clip: 'a' }, { loop: false });
    const events = eventsOf(player);
    for (const paused of [false, true]) {
      await drawAfter(0.7);
      await player.ready();
      if (paused) player.pause();
      expect([player.paused, player.ended, numberDrawnIn(player.frame)]).to.eql([paused, true, 19]);
      player.play();
      await player.ready();
      expect(player).to.include({ ended: false, paused: false, frameIndex: 10 });
    }
    expect(events).to.eql(['ended', 'ended']);
  });

  it('shares one clock and decoder with other players of its clip', async () => {
    const first = await free();
    await drawAfter(0.2);
    const second = await free();
    await drawAfter(0.2);
    await second.ready();
    expect(second.frame).to.equal(first.frame);
    expect([second.frameIndex, second.time]).to.eql([12, first.time]);
    expect((await usage()).decoders).to.equal(1);
    first.close();
    expect(await speedOf(second)).to.equal(1);
  });

  for (const [how, takeOff] of Object.entries({
    'switched off': (player) => (player.active = false),
    closed: (player) => player.close(),
  })) {
    it(`holds its place for 2 s once its last player is ${how}, and then starts over`, async () => {
      const player = await free();
      await drawAfter(0.3);
      const { time } = player;
      takeOff(player);
      await drawAfter(1.99);
      const next = playback.player(asset, { clock: 'free' });
      expect(next).to.include({ time });

      takeOff(next);
      await clock.advance(2.2);
      expect(await free()).to.include({ time: 0, frameIndex: 0 });
    });
  }

  it('leaves no timer running while it is paused, or once its Playback is closed', async () => {
    const player = await free();
    player.pause();
    await clock.advance(0.2);
    expect(clock.pendingTimers).to.equal(0);
    player.play();
    expect(clock.pendingTimers).to.equal(1);
    playback.close();
    expect(clock.pendingTimers).to.equal(0);
  });

  it('offers no old picture when it takes over a clock and seeks', async () => {
    (await free()).close();
    const player = playback.player(asset, { clock: 'free' });
    player.seek(2.5);
    expect(player.frame).to.equal(null);
    await player.ready();
    expect(player.frameIndex).to.equal(75);
  });

  it('keeps its controls on another output, and an edit when an older asset joins', async () => {
    const player = await free({ clip: 'b' });
    Object.assign(player, { rate: 2, time: 0.5 }).pause();
    const { time } = player;
    player.output = new OfflineAudioContext(1, 1, 48_000).destination;
    expect(player).to.include({ rate: 2, paused: true, time });
    playback.setAsset(trimClip(asset, 'b', { start: 2 }));
    await free({ clip: 'b', output: player.output });
    expect(player.duration).to.be.closeTo(2 / 3, 1e-9);
  });

  it('holds while paused, loops in preview, and restarts on going from there to play', async () => {
    const player = await free({ clip: 'a' }, { loop: false });
    playback.mode = 'paused';
    expect(await speedOf(player)).to.equal(0);
    playback.mode = 'preview';
    const events = eventsOf(player);
    await drawAfter(0.5);
    playback.mode = 'play';
    expect(player.time).to.equal(0);
    await player.ready();
    await clock.advance(0.5);
    expect(events).to.eql(['loop', 'ended']);
  });
});
