import { expect } from 'chai';
import { closing, expectCode, media, until } from '../../test/support/checks.js';
import { silentPlayback } from '../../test/support/hosting.js';
import { numberOf } from '../../test/support/pictures.js';
import { slowLibrary } from '../../test/support/slow-library.js';
import { watching } from '../../test/support/watch.js';
import { createAsset, openVideo } from '../index.js';

const keep = closing();
const watch = watching();

describe('opening', () => {
  it('sends its first request before it starts the worker, and ends the worker soon after a lone createAsset', async () => {
    const watcher = watch();
    const workersAtFirst = [];
    const noting = (url, init) => (workersAtFirst.push(watcher.workers.size), fetch(url, init));
    await createAsset('library:a', {
      library: { locate: async () => ({ source: media('plain.mp4'), fetch: noting }) },
    });
    expect([workersAtFirst[0], watcher.workers.size]).to.eql([0, 1]);
    await until(() => watcher.workers.size === 0);
  });

  it("reads the index once for createAsset, a player and the asset's video", async () => {
    const library = slowLibrary('converted.mp4');
    const asset = await createAsset('library:a', { library });
    const player = keep(silentPlayback({ library })).player(asset);
    const video = await openVideo(asset, { library });
    expect(await numberOf(video.frameAt(40))).to.equal(1200);
    expect(library.requests.filter(({ start }) => start === 0)).to.have.length(1);

    const waiting = video.frameAt(50);
    video.close();
    await expectCode(waiting, 'closed');
    player.time = 30;
    await player.ready();
  });

  it('looks at the file anew for each createAsset', async () => {
    let name = 'plain.mp4';
    const library = { locate: async () => ({ source: media(name) }) };
    await createAsset('library:a', { library });
    name = 'hd.mp4';
    const asset = await createAsset('library:a', { library });
    expect([asset.width, keep(await openVideo(asset, { library })).width]).to.eql([1280, 1280]);
    name = 'absent.mp4';
    await expectCode(createAsset('library:a', { library }), 'not-found');
    await expectCode(openVideo(asset, { library }), 'not-found');
  });

  it("sends the caller's headers for an asset at a URL, and asks for the library of one that is in one", async () => {
    const asset = await createAsset(media('plain.mp4'));
    const guarded = { ...asset, src: media('plain.mp4?token=secret') };
    expect(
      keep(await openVideo(guarded, { headers: { Authorization: 'secret' } })).frameCount,
    ).to.equal(90);
    await expectCode(openVideo({ ...asset, src: 'library:a' }), 'no-library');
  });

  it('lets only one request at a time through the HTTP cache, and has the first check it', async () => {
    const library = slowLibrary('camera.mp4', 20);
    const video = keep(await openVideo('library:a', { library }));
    const [first] = library.requests.splice(0);
    await Promise.all([20, 30, 40].map((time) => video.thumbnailAt(time)));
    expect(first.cache).to.equal('no-cache');
    expect(library.requests.filter(({ cache }) => cache === 'no-store').length).to.be.at.least(2);
  });

  for (const name of ['fragments-listed.mp4', 'fragments-indexed.mp4']) {
    it(`requests the fragments of ${name} together`, async () => {
      const library = slowLibrary(name, 30);
      let most = 0;
      let answered = 0;
      library.stalls = () => ((most = Math.max(most, library.requests.length - answered++)), false);
      const video = keep(await openVideo('library:a', { library }));
      expect([video.frameCount, await numberOf(video.frameAt(59))]).to.eql([1800, 1770]);
      expect(most).to.be.above(8);
    });
  }
});
