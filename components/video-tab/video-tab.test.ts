import { emulateMedia } from '@web/test-runner-commands';
import { expect } from 'chai';
import { usage } from '../../runtime/index.js';
import { fc, media, mediaBlob, nextDraw, sleep, until } from '../../test/support/checks.js';
import { assetOf } from '../../test/support/hosting.js';
import { numberDrawnIn } from '../../test/support/pictures.js';
import { previewStartOf, slowLibrary } from '../../test/support/slow-library.js';
import { signingLibrary } from '../../test/support/signing-library.js';
import { tabs } from '../../test/support/tab.js';
import { watching } from '../../test/support/watch.js';
import { SOAK } from '../../test/support/soak.js';
import { formatTime, parseTime } from '../foundation/time-text.js';

const watch = watching();
const open = tabs();
let asset;
before(async () => (asset = await assetOf('blips.mp4')));

describe('<video-tab>', () => {
  it('opens a File into an asset that names no blob: URL', async () => {
    const user = await open({ src: new File([await mediaBlob('plain.mov')], 'My take.MOV') });
    await user.shows(0);
    expect(user.tab.asset).to.include({ name: 'My take', duration: 3 });
    expect(user.tab.asset.src).to.match(/^library:/);
  });

  it('fires nothing when its properties are set', async () => {
    const user = await open({ asset });
    Object.assign(user.tab, { clip: 'b', time: 4.01, asset: { ...asset, loop: false } });
    await user.shows(120);
    expect([user.events, user.tab.time, user.part('band picked').title]).to.eql([[], 4, 'Clip 2']);
  });

  it('takes its properties in any order, and refuses what is not an asset', async () => {
    const user = await open({ src: media('plain.mp4') });
    Object.assign(user.tab, { clip: 'b', time: 4, asset });
    await user.shows(120);
    expect(user.tab.clip).to.equal('b');
    expect(() => (user.tab.asset = Promise.resolve(asset))).to.throw(/version/);
  });

  it('shows the last of several videos set in a row', async () => {
    const user = await open({ src: media('plain.mp4') });
    for (const name of ['absent.mp4', 'hd.mp4', 'trimmed.mp4']) {
      user.tab.src = media(name);
      await user.tab.updateComplete;
    }
    await user.shows(21);
  });

  it('says in plain words what is wrong, and when there is no video', async () => {
    expect((await open({})).part('notice').textContent).to.include('No video');
    const user = await open({ src: media('other.avi') });
    expect(user.find('[role=alert]').textContent).to.match(
      /cannot be shown[^]*AVI.*Convert it first/,
    );
  });

  it('shows a transparent video on a chequerboard, and says when a file is cut off', async () => {
    const user = await open({ src: media('alpha-vp9.webm'), time: 1 });
    const behind = () => getComputedStyle(user.find('.picture canvas')).backgroundImage;
    await user.shows(30);
    expect([user.tab.asset.hasAlpha, user.part('warning')]).to.eql([true, null]);
    expect(behind()).to.include('conic-gradient');
    user.tab.src = media('cut.mkv');
    await until(() => user.part('warning')?.textContent === 'The file is cut off after 1.5 s.');
    expect(behind()).to.equal('none');
  });

  it('reports a damaged frame, and goes on past it', async () => {
    const user = await open({ src: media('zeroed-frame.mp4'), time: 38 / 30 });
    await until(() => user.part('problem')?.textContent.includes('damaged'));
    user.tab.time = 2;
    await user.shows(60);
    expect(user.part('problem')).to.equal(null);
  });

  it('says when the picture is an earlier frame or a preview, until the exact one has come', async () => {
    const library = slowLibrary('converted.mp4');
    const user = await open({ library, src: 'library:a' });
    await user.shows(0);
    const start = await previewStartOf('converted.mp4');
    const label = () => user.part('pending')?.textContent.trim();
    expect(label()).to.equal(undefined);

    library.stalls = (request) => request.start < start;
    user.tab.time = 747 / 30;
    await until(() => label() === 'Loading frame 747…');
    expect(user.find('.picture').ariaBusy).to.equal('true');
    await user.drag(user.at('ruler', 30), user.at('ruler', 50));
    const frame = Math.round(user.tab.time * 30);
    await until(() => label() === `Preview of frame ${frame}`);
    await user.shows(frame);
    library.stalls = () => false;
    await until(() => label() === undefined);
  });

  it('fills in thumbnails from their own part of the video, and the waveform', async () => {
    await expectStripAndWaveform(await open({ asset, style: 'width: 840px' }));
  });

  async function expectStripAndWaveform(user) {
    const strip = user.find('[part=track] canvas');
    // At this width a slot lasts 32 frames, so the second shows the keyframe 45.
    const slot = (strip.width * 32) / 300;
    const context = new OffscreenCanvas(slot, 48).getContext('2d');
    await until(() => (context.drawImage(strip, -slot, 0), numberDrawnIn(context.canvas) === 45));
    const wave = user.find('[part=waveform] path');
    const loudAt = (time) => wave.isPointInFill(new DOMPoint((strip.clientWidth * time) / 10, 0.5));
    await until(() => loudAt(9.01));
    expect([3.01, 3.5, 8.5].map(loudAt)).to.eql([true, false, false]);
  }

  if (SOAK)
    it('fills them in after an outage too', async () => {
      const library = signingLibrary('blips-large.mp4');
      const cut = () => (library.online = false);
      document.body.addEventListener('load', cut, { once: true });
      const user = await open({
        library,
        asset: { ...asset, src: 'library:a' },
        style: 'width: 840px',
      });
      await until(() => library.failed > 40);
      library.online = true;
      await expectStripAndWaveform(user);
    });

  it('takes other words and colours', async () => {
    const user = await open({
      asset,
      clip: 'a',
      strings: { play: 'Abspielen', frame: (n) => `Bild ${n}` },
    });
    user.tab.style.setProperty('--framewell-accent', 'rgb(1, 2, 3)');
    expect(user.find('.primary').ariaLabel).to.equal('Abspielen');
    expect(user.part('readout').textContent).to.include('Bild 0');
    expect(getComputedStyle(user.band('a')).backgroundColor).to.equal('rgb(1, 2, 3)');
  });

  it('works 320 px wide in a shadow root, and after being moved', async () => {
    const root = document.body
      .appendChild(document.createElement('div'))
      .attachShadow({ mode: 'open' });
    const user = await open({ src: media('plain.mp4'), style: 'width: 320px' }, root);
    const { right } = user.tab.getBoundingClientRect();
    for (const control of user.tab.shadowRoot.querySelectorAll('button, input')) {
      expect(control.getBoundingClientRect().right).to.be.at.most(right);
    }
    await user.drag(user.at('track', 1), user.at('track', 2));
    document.body.prepend(user.tab);
    await user.shows(59);
    user.tab.remove();
    await sleep(50);
    root.append(user.tab);
    await user.shows(59);
    await user.click(user.button('Undo'));
    expect(user.labels()).to.eql(['Add clip', 'Undo: Add clip']);
  });

  it('releases everything when it is removed in the middle of a play', async () => {
    await sleep(200);
    const watcher = watch();
    const user = await open({ asset });
    user.tab.play();
    await until(() => user.tab.time > 0.5);
    user.tab.remove();
    await until(() => watcher.workers.size === 0, 1500);
    expect([watcher.openFrames, await usage()]).to.eql([0, { frames: 0, bytes: 0, decoders: 0 }]);
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`gives axe nothing to find in ${colorScheme}`, async () => {
      await import('axe-core/axe.min.js');
      await emulateMedia({ colorScheme });
      document.documentElement.style.colorScheme = 'light dark';
      const states = [
        { asset, clip: 'b' },
        { src: media('plain.mp4') },
        {},
        { src: media('absent.mp4') },
      ];
      for (const properties of states) {
        const { tab } = await open(properties);
        await nextDraw();
        const { violations } = await window.axe.run(tab);
        expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).to.eql([]);
        tab.remove();
      }
    });
  }
});

describe('a time as text', () => {
  it('reads back as it was written', async () => {
    await fc.assert(
      fc.property(fc.nat(2e7), (ms) => Math.round(parseTime(formatTime(ms / 1000)) * 1000) === ms),
    );
  });

  it('is refused where it is not one', () => {
    for (const text of ['', '-1', '1.2.3', '1,000.5', '1.5:00', '1:2:3:4', '1e3'])
      expect(parseTime(text), text).to.equal(undefined);
  });
});
