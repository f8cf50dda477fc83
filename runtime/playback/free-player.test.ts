import { expect } from 'chai';
import { closing, sleep, until } from '../../test/support/checks.js';
import { assetOf, drawFor, silentPlayback } from '../../test/support/hosting.js';
import { numberDrawnIn } from '../../test/support/pictures.js';
import { SOAK } from '../../test/support/soak.js';
import { trimClip, usage } from '../index.js';

const keep = closing();
let playback;
let asset;
before(async () => (asset = await assetOf('plain.mp4')));
beforeEach(() => (playback = keep(silentPlayback())));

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
/** The player's rate over a stretch of real time. */
async function speedOf(player) {
  playback.update();
  const [start, time] = [performance.now(), player.time];
  await drawFor(playback, 0.25);
  playback.update();
  return (player.time - time) / ((performance.now() - start) / 1000);
}

describe('a free player', () => {
  it('runs in real time at its rate, and pauses and seeks', async () => {
    const player = await free();
    expect(await speedOf(player)).to.be.closeTo(1, 0.05);
    player.pause();
    player.seek(2);
    expect(await speedOf(player)).to.equal(0);
    await player.ready();
    expect(numberDrawnIn(player.frame)).to.equal(60);
    player.rate = -2;
    player.play();
    expect(await speedOf(player)).to.be.closeTo(-2, 0.1);
  });

  it('tells of each loop, forwards and backwards, with no update from the host', async () => {
    const player = await free({ clip: 'a' });
    const events = eventsOf(player);
    await until(() => events.length === 2);
    player.rate = -1;
    await until(() => events.length === 4);
    expect(events).to.eql(Array(4).fill('loop'));
    expect(player.frameIndex).to.be.within(10, 19);
  });

  it('stops on its last frame without loop, and starts over on play', async () => {
    const player = await free({ clip: 'a' }, { loop: false });
    const events = eventsOf(player);
    await drawFor(playback, 0.7);
    await player.ready();
    expect([events, player.ended, numberDrawnIn(player.frame)]).to.eql([['ended'], true, 19]);
    player.play();
    await player.ready();
    expect(player).to.include({ ended: false, frameIndex: 10 });
  });

  it('shares one clock and decoder with other wearers of its clip', async () => {
    const first = await free();
    await drawFor(playback, 0.2);
    const second = await free();
    await drawFor(playback, 0.2, () => expect(second.frame).to.equal(first.frame));
    expect(second.time).to.equal(first.time).and.be.above(0.3);
    expect((await usage()).decoders).to.equal(1);
    first.close();
    expect(await speedOf(second)).to.be.closeTo(1, 0.05);
  });

  for (const [how, takeOff] of Object.entries({
    'switched off': (p) => (p.active = false),
    closed: (p) => p.close(),
  })) {
    if (SOAK)
      it(`holds its place for 2 s once its last wearer is ${how}, and then starts over`, async () => {
        const player = await free();
        await drawFor(playback, 0.3);
        const { time } = player;
        takeOff(player);
        await drawFor(playback, 0.3);
        const next = playback.player(asset, { clock: 'free' });
        expect(next).to.include({ time });
        takeOff(next);
        await sleep(2200);
        expect(await free()).to.include({ time: 0, frameIndex: 0 });
      });
  }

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
    await until(() => events.length > 0 && player.time > 0.1);
    playback.mode = 'play';
    expect(player.time).to.equal(0);
    await until(() => player.ended);
    expect(events.at(0)).to.equal('loop');
  });
});
