import { expect } from 'chai';
import { closing, expectCode, media, sleep, until } from '../../test/support/checks.js';
import { assetOf, silentPlayback } from '../../test/support/hosting.js';
import { numberDrawnIn } from '../../test/support/pictures.js';
import { signingLibrary } from '../../test/support/signing-library.js';
import { slowLibrary } from '../../test/support/slow-library.js';
import { capabilities, openVideo } from '../index.js';

const keep = closing();

async function start(name) {
  const library = signingLibrary(name);
  const asset = await assetOf(name, { src: 'library:video' });
  const playback = keep(silentPlayback({ library }));
  return { library, newPlayer: (options) => playback.player(asset, options) };
}

async function numberAt(player, time) {
  player.time = time;
  await player.ready();
  return numberDrawnIn(player.frame);
}

describe('a player', () => {
  it('has an address that has expired renewed, once for all who need it', async () => {
    const { library, newPlayer } = await start('hd.mp4');
    const first = newPlayer();
    await first.ready();
    library.expire();
    expect(await Promise.all([numberAt(first, 1), numberAt(newPlayer(), 2)])).to.eql([30, 60]);
    expect(library.located).to.equal(2);
  });

  it('says that it is refused when a new address is refused too', async () => {
    const { library, newPlayer } = await start('hd.mp4');
    const player = newPlayer();
    await player.ready();
    library.expire();
    library.locate = async () => ({ source: media('hd.mp4?token=secret') });
    await expectCode(numberAt(player, 2), 'refused');
  });

  for (const [when, failure, code] of [
    ['before its video is open', new TypeError('Failed to fetch'), 'network'],
    ['before its video is open', new Error('status 502'), 'not-found'],
    ['afterwards', new Error('status 502'), 'network'],
  ]) {
    it(`comes back by itself from an outage that began ${when}, with ${failure}`, async () => {
      const { library, newPlayer } = await start('hd.mp4');
      library.failure = failure;
      library.online = when === 'afterwards';
      const player = newPlayer();
      const errors = [];
      player.addEventListener('error', ({ detail }) => errors.push(detail.code));
      if (library.online) await player.ready();
      library.online = false;
      player.time = 2;
      await until(() => player.error);
      // The error stands while it is tried again.
      for (let look = 0; look < 20; look++)
        expect(await sleep(50).then(() => player.error)).not.to.equal(null);

      library.online = true;
      await until(() => player.exact);
      expect([numberDrawnIn(player.frame), player.error, errors]).to.eql([60, null, [code]]);
    });
  }

  it('loses the error of its audio after an outage', async () => {
    const { library, newPlayer } = await start('blips-long.mp4');
    const player = newPlayer({ volume: 0 });
    await numberAt(player, 50);
    library.online = false;
    player.volume = 1;
    await until(() => player.error);
    expect([player.exact, player.error.code]).to.eql([true, 'network']);
    library.online = true;
    await until(() => player.error === null);
  });

  for (const [when, goOn] of [
    ['at ready()', (player) => player.ready()],
    ['at another time', (player) => (player.time = 20)],
  ]) {
    it(`loses the error of audio that was refused, ${when}`, async () => {
      const library = slowLibrary('blips-long.mp4');
      const asset = await assetOf('blips-long.mp4', { src: 'library:video' });
      const player = keep(silentPlayback({ library })).player(asset, { volume: 0 });
      await numberAt(player, 50);
      library.refuses = () => true;
      player.volume = 1;
      await until(() => player.error);
      expect([player.exact, player.error.code]).to.eql([true, 'refused']);
      await expectCode(numberAt(player, 35), 'refused');
      await sleep(600);
      library.refuses = () => false;
      await goOn(player);
      await until(() => player.exact && player.error === null);
    });
  }
});

describe('a Chrome from before 138', () => {
  it('is refused, with the version that is needed', async () => {
    const rotation = Object.getOwnPropertyDescriptor(VideoFrame.prototype, 'rotation');
    keep({ close: () => Object.defineProperty(VideoFrame.prototype, 'rotation', rotation) });
    delete VideoFrame.prototype.rotation;
    await expectCode(openVideo(media('plain.mp4')), 'unsupported-browser', /Chrome 138/);
    const { problem, record } = await capabilities();
    expect([problem.code, record]).to.eql(['unsupported-browser', false]);
  });
});
