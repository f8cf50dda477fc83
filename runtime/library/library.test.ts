import { reactive } from '@vue/reactivity/dist/reactivity.esm-browser.js';
import { executeServerCommand } from '@web/test-runner-commands';
import { expect } from 'chai';
import {
  closing,
  expectCode,
  mediaBlob,
  rejectionOf,
  sleep,
  until,
} from '../../test/support/checks.js';
import {
  expectColours,
  numberDrawnIn,
  pixelsOf,
  quadrantsOf,
} from '../../test/support/pictures.js';
import { expectColumns } from '../../test/support/transparent.js';
import { watching } from '../../test/support/watch.js';
import {
  BrowserLibrary,
  configure,
  createAsset,
  openVideo,
  Playback,
  ServerLibrary,
} from '../index.js';

const keep = closing();

/** Each gives a function that opens one new library, as often as a reloaded page would. */
const LIBRARIES = {
  'in the browser': () => {
    const name = crypto.randomUUID();
    return () => new BrowserLibrary(name);
  },
  'on a server, behind authentication': async () => {
    const url = await executeServerCommand('video-server', 'start');
    const headers = { 'x-user': crypto.randomUUID() };
    return () => new ServerLibrary(url, { headers: async () => headers });
  },
};

for (const [where, opener] of Object.entries(LIBRARIES)) {
  describe(`a library ${where}`, () => {
    let open;
    let library;
    beforeEach(async () => (library = (open = await opener())()));

    async function settled({ id }) {
      await until(async () => /ready|failed/.test((await library.get(id)).state));
      return library.get(id);
    }
    const add = async (name, options) =>
      library.add(new File([await mediaBlob(name)], name), options);
    const bytesAt = async ({ source, fetch }) =>
      (source instanceof Blob ? source : await fetch(source, {})).bytes();

    it('takes a video, which then plays as an asset after a reload', async () => {
      const progress = [];
      const { id, ...video } = await settled(
        await add('plain.mov', { onProgress: (part) => progress.push(part) }),
      );
      const info = {
        width: 320,
        height: 180,
        duration: 3,
        frameRate: 30,
        hasAudio: false,
        hasAlpha: false,
      };
      expect(video).to.deep.include({
        name: 'plain.mov',
        state: 'ready',
        progress: 1,
        error: null,
        info,
      });
      expect(progress.at(-1)).to.equal(1);

      const asset = await createAsset(`library:${id}`, { library: open() });
      const player = Object.assign(keep(new Playback({ library: open() })).player(asset), {
        time: 2,
      });
      await player.ready();
      expect([asset.name, numberDrawnIn(player.frame)]).to.eql(['plain', 60]);
      expect(await bytesAt(await library.original(id))).to.eql(
        await (await mediaBlob('plain.mov')).bytes(),
      );
    });

    it('gives a poster in the colours of the video', async () => {
      const { id } = await settled(await add('colours-untagged-sd.mp4'));
      const location = await library.locate(id);
      const frame = keep(await keep(await openVideo(location.source, location)).frameAt(0));
      // With no GPU, Chrome's own conversion of BT.709 video is off by several levels in blue.
      const noBlue = (source) => quadrantsOf(source).map((colour) => colour.slice(0, 2));
      expectColours(noBlue(await createImageBitmap(await library.poster(id))), noBlue(frame), 3);
    });

    it('keeps a WebM transparent, with a chequerboard in its poster', async () => {
      const { id, info } = await settled(await add('alpha-vp9.webm'));
      const asset = await createAsset(`library:${id}`, { library });
      expect([info.hasAlpha, asset.hasAlpha]).to.eql([true, true]);
      const player = Object.assign(keep(new Playback({ library })).player(asset), { time: 1 });
      await player.ready();
      // Converting adds its own rounding to that of the upload.
      expectColumns(player.frame, 30, 4);
      const at = pixelsOf(await createImageBitmap(await library.poster(id)));
      expectColours(
        [at(310, 150), at(310, 170)],
        [
          [204, 204, 204, 255],
          [153, 153, 153, 255],
        ],
        4,
      );
    });

    it('takes what there is of a file that is cut off, and says so', async () => {
      const { state, warning } = await settled(await add('cut.mkv'));
      expect([state, /cut off/.test(warning)]).to.eql(['ready', true]);
    });

    it('keeps one copy of the same bytes', async () => {
      const [a, b] = await Promise.all([add('colours-709.mp4'), add('colours-709.mp4')]);
      expect((await library.list()).videos.map(({ id }) => id))
        .to.eql([a.id])
        .and.eql([b.id]);
    });

    it('only keeps a video until it is asked to convert it', async () => {
      const { id, state } = await add('colours-709.mp4', { convert: false });
      expect(state).to.equal('kept');
      await expectCode(library.locate(id), 'not-ready');
      expect(await settled(await library.convert(id))).to.include({ state: 'ready' });
    });

    it('says why a video failed, and refuses an empty file', async () => {
      const { id, state, error } = await settled(await add('sound-only.mp4'));
      expect([state, /picture/.test(error)]).to.eql(['failed', true]);
      await expectCode(library.poster(id), 'not-ready', /picture/);
      await expectCode(add('empty.mp4'), 'empty-file');
    });

    it('lists the newest first, in pages, and searches', async () => {
      for (const name of ['One', 'Two', 'Three'])
        await library.add(new Blob([name]), { name, convert: false }).then(() => sleep(2));
      const names = ({ videos }) => videos.map(({ name }) => name).join();
      const first = await library.list({ limit: 2 });
      const second = await library.list({ limit: 2, cursor: first.next });
      expect([names(first), names(second), second.next]).to.eql(['Three,Two', 'One', null]);
      expect(names(await library.list({ search: 'o' }))).to.equal('Two,One');
    });

    it("works wrapped in Vue's reactive()", async () => {
      library = reactive({ library }).library;
      const { id } = await settled(await add('plain.mp4'));
      const asset = reactive(await createAsset(`library:${id}`, { library }));
      const { playback } = reactive({ playback: keep(new Playback({ library })) });
      const player = Object.assign(playback.player(asset), { time: 1 });
      await player.ready();
      expect([numberDrawnIn(player.frame), (await library.list()).videos.length]).to.eql([30, 1]);
    });

    it('deletes', async () => {
      const { id } = await add('colours-709.mp4');
      await library.remove(id);
      for (const method of ['get', 'remove', 'convert', 'locate', 'original', 'poster']) {
        await expectCode(library[method](id), 'not-found');
      }
    });

    it('keeps nothing of a cancelled upload', async () => {
      const stop = new AbortController();
      const options = { signal: stop.signal, onProgress: () => stop.abort() };
      expect(await rejectionOf(library.add(new Blob([new Uint8Array(150e6)]), options))).to.equal(
        stop.signal.reason,
      );
      expect((await library.list()).videos).to.eql([]);
    });
  });
}

describe("the browser's library", () => {
  const watch = watching();

  it('fails a video whose worker crashes over its poster, and converts it when asked again', async () => {
    const library = new BrowserLibrary(crypto.randomUUID());
    const watcher = watch({ stallsAt: 0 });
    const adding = library.add(await mediaBlob('plain.mp4'));
    await until(() => watcher.counts?.decoded > 0);
    watcher.send({ crash: true });
    const { id, state, error } = await adding;
    expect([state, /worker failed/.test(error)]).to.eql(['failed', true]);
    configure({ workerUrl: undefined });
    expect(await library.convert(id)).to.include({ state: 'ready' });
  });
});
