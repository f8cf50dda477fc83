import { emulateMedia, executeServerCommand, sendKeys, sendMouse } from '@web/test-runner-commands';
import { expect } from 'chai';
import { BrowserLibrary, configure, ServerLibrary } from '../../runtime/index.js';
import { closing, mediaBlob, sleep, until } from '../../test/support/checks.js';
import { pixelsOf } from '../../test/support/pictures.js';
import { tabs } from '../../test/support/tab.js';
import { SOAK } from '../../test/support/soak.js';
import './index.js';

const keep = closing();
const openTab = tabs();
const fileOf = async (name, as = name) => new File([await mediaBlob(name)], as);
const server = (action) => executeServerCommand('video-server', action);
const onServer = async () =>
  new ServerLibrary(await server('start'), { headers: { 'x-user': crypto.randomUUID() } });

async function open(properties) {
  const picker = document.body.appendChild(
    Object.assign(document.createElement('video-picker'), properties),
  );
  keep({ close: () => picker.remove() });
  const assets = [];
  picker.addEventListener('asset', ({ detail }) => assets.push(detail));
  await picker.updateComplete;
  const find = (selector) => picker.shadowRoot.querySelector(selector);
  const texts = (part) =>
    [...picker.shadowRoot.querySelectorAll(`[part=${part}]`)].map((node) =>
      node.textContent.trim(),
    );
  async function click(selector) {
    await until(() => find(selector));
    const { x, y } = find(selector).getBoundingClientRect();
    await sendMouse({ type: 'click', position: [Math.round(x + 10), Math.round(y + 10)] });
  }
  return { picker, assets, find, texts, click };
}

function drop(target, ...files) {
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(file);
  target.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
}

describe('<video-picker>', () => {
  it('uploads dropped files, shows them on their way, and hands each asset over once', async () => {
    const library = await onServer();
    const { picker, assets, texts, find } = await open({ library, dropTarget: document.body });
    const seen = new Set();
    const name = '<img src=x> "ä".avi';
    drop(picker, await fileOf('hd.mp4'), await fileOf('other.avi', name));
    drop(document.body, await fileOf('sound-only.mp4'));
    await until(
      () => (
        texts('status').forEach((text) => seen.add(text.split(' ')[0])),
        assets.length === 2 && seen.has('The')
      ),
    );
    expect([...seen]).to.include.members(['Uploading', 'Waiting', 'Converting']);
    expect(texts('status')).to.include('1280×720 · 3 s · 30 fps · no sound');
    expect(texts('name')).to.include(name);

    let lists = 0;
    library.list = () => lists++;
    await sleep(1500);
    expect([lists, assets.map(({ asset }) => asset.name).sort()]).to.eql([
      0,
      ['<img src=x> "ä"', 'hd'],
    ]);
    expect(pixelsOf(find('canvas'))(20, 40)[3]).to.equal(255);

    picker.remove();
    const user = await openTab({
      library,
      asset: assets.find(({ asset }) => asset.name === 'hd').asset,
      time: 1,
    });
    await user.shows(30);
  });

  it('searches, converts, uses and deletes, by keyboard too', async () => {
    const library = new BrowserLibrary(crypto.randomUUID());
    await library.add(await fileOf('plain.mp4'));
    await library.add(await fileOf('ntsc.mp4'), { convert: false });
    const { picker, assets, texts, click } = await open({ library });
    await click('button.convert');
    await until(() => texts('status')[0] === '320×180 · 3 s · 29.97 fps · no sound');
    picker.focus();
    await sendKeys({ type: 'PLA' });
    await until(() => texts('name').join() === 'plain.mp4');

    for (const press of ['Tab', 'Tab', 'Enter', 'Tab', 'Tab', 'Enter']) await sendKeys({ press });
    expect(assets.map(({ asset, uploaded }) => [asset.name, uploaded])).to.eql([['plain', false]]);
    expect(texts('status')).to.eql(['Delete this video for good?']);
    await sendKeys({ press: 'Escape' });
    expect((await library.list()).videos).to.have.length(2);
    await sendKeys({ press: 'Enter' });
    await click('button.dangerous');
    await until(() => texts('notice')[0]?.startsWith('No video has'));
    expect((await library.list()).videos.map(({ name }) => name)).to.eql(['ntsc.mp4']);
  });

  it('hands over once what was dropped twice, failed at first, and changed its client on the way', async () => {
    const name = crypto.randomUUID();
    const failing = new BrowserLibrary(name);
    const { picker, assets, texts, click } = await open({ library: failing, dropTarget: '#later' });
    const file = await fileOf('plain.mp4');
    const later = document.body.appendChild(
      Object.assign(document.createElement('div'), { id: 'later' }),
    );
    keep({ close: () => configure({ workerUrl: undefined }) });
    configure({ workerUrl: '/absent-worker.js' });
    drop(later, file, file, file);
    picker.library = new BrowserLibrary(name);
    await until(() => texts('status').length === 1 && texts('status')[0].includes('worker'));
    configure({ workerUrl: undefined });
    await click('button.retry');
    await until(() => assets.length > 0);
    picker.upload([await fileOf('ntsc.mp4'), await fileOf('ntsc.mp4'), await fileOf('ntsc.mp4')]);
    await until(() => texts('name').length === 2 && assets.length > 1);
    await sleep(200);
    expect(assets.map(({ asset }) => asset.name)).to.eql(['plain', 'ntsc']);
  });

  for (const width of [320, 700]) {
    it(`only asks on a double click on Delete, at ${width} px`, async () => {
      const library = new BrowserLibrary(crypto.randomUUID());
      await library.add(await fileOf('plain.mp4'), { convert: false });
      const { picker, texts, find } = await open({ library, style: `width: ${width}px` });
      await until(() => find('button.remove'));
      const { x, y } = find('button.remove').getBoundingClientRect();
      find('button.remove').click();
      await picker.updateComplete;
      expect(picker.shadowRoot.elementFromPoint(x + 15, y + 15)).not.to.equal(find('.dangerous'));
      find('.dangerous').dispatchEvent(new MouseEvent('click', { detail: 2, bubbles: true }));
      await sleep(100);
      expect(texts('status')).to.eql(['Delete this video for good?']);
    });
  }

  it("shows what another picker does to a host's own library", async () => {
    let videos = [];
    const library = {
      list: async () => ({ videos, next: null }),
      add: async ({ name }) => (videos = [{ id: 'a', name, state: 'kept' }])[0],
      remove: async () => void (videos = []),
    };
    const [one, other] = [await open({ library }), await open({ library })];
    one.picker.upload([new File(['x'], 'a.mp4')]);
    await until(() => other.texts('name').join() === 'a.mp4');
    await one.click('button.remove');
    await one.click('button.dangerous');
    await until(() => other.texts('name').length === 0);
  });

  it('says what is missing from a video that was cut off', async () => {
    const { picker, texts, assets } = await open({ library: await onServer() });
    picker.upload([await fileOf('cut-in-media.mp4')]);
    await until(() => assets.length === 1);
    expect(texts('warning').join()).to.match(/cut off.* of 3 s/);
  });

  it('says which videos are transparent', async () => {
    const { picker, texts, assets } = await open({
      library: new BrowserLibrary(crypto.randomUUID()),
    });
    picker.upload([await fileOf('alpha-vp9.webm')]);
    await until(() => assets.length === 1);
    await until(() => texts('status')[0] === '320×180 · 2 s · 30 fps · no sound · transparent');
  });

  it('cancels an upload', async () => {
    const library = await onServer();
    const { picker, texts, find } = await open({ library });
    picker.upload([new File([new Uint8Array(300e6)], 'big.mov')]);
    await picker.updateComplete;
    find('button.cancel').click();
    await until(() => texts('notice')[0]?.startsWith('No videos yet'));
    await sleep(300);
    expect((await library.list()).videos).to.eql([]);
  });

  if (SOAK)
    it('says when the server is unreachable, and recovers with the upload that failed', async () => {
      const url = await server('start');
      await server('stop');
      const { picker, assets, texts, click } = await open({ server: url });
      picker.upload([await fileOf('other.avi')]);
      await until(
        () =>
          texts('problem')[0]?.includes('cannot be reached') &&
          texts('status')[0]?.includes('cannot'),
      );
      await server('start');
      await until(() => texts('problem').length === 0);
      await click('button.retry');
      await until(() => assets.length === 1);
    });

  it('keeps videos in the browser when it has no server', async () => {
    expect((await open({})).picker.library).to.be.instanceOf(BrowserLibrary);
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`fits 320 px and gives axe nothing to find in ${colorScheme}`, async () => {
      await import('axe-core/axe.min.js');
      await emulateMedia({ colorScheme });
      document.documentElement.style.colorScheme = 'light dark';
      const { picker, assets, find, click } = await open({
        library: new BrowserLibrary(crypto.randomUUID()),
        style: 'width: 320px',
      });
      const violations = async () =>
        (await window.axe.run(picker)).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      expect(await violations()).to.eql([]);
      picker.upload(
        await Promise.all(['empty.mp4', 'other.avi', 'plain.mp4'].map((name) => fileOf(name))),
      );
      await until(() => assets.length === 1);
      await sleep(200);
      await click('button.remove');
      expect(await violations()).to.eql([]);
      expect(find('.scroller').scrollWidth).to.equal(find('.scroller').clientWidth);
    });
  }
});
