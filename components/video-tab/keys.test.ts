import { emulateMedia } from '@web/test-runner-commands';
import { expect } from 'chai';
import { closing, media, nextDraw, sleep, until } from '../../test/support/checks.js';
import { assetOf, listeningBus, peakOf } from '../../test/support/hosting.js';
import { tabs } from '../../test/support/tab.js';

const open = tabs();
const keep = closing();
let asset;
before(async () => (asset = await assetOf('plain.mp4')));

async function focused(properties) {
  const user = await open(properties);
  user.tab.focus();
  return user;
}
const framesPlayed = (user) =>
  user.events.filter(({ type }) => type === 'timechange').map(({ time }) => Math.round(time * 30));

describe('the keyboard', () => {
  it('steps a frame, a second and to either end, only in the tab that has the focus', async () => {
    const user = await focused({ asset });
    const other = await open({ asset });
    const steps = {
      ArrowRight: 1,
      'Shift+ArrowRight': 31,
      ArrowLeft: 30,
      End: 89,
      'Shift+ArrowLeft': 59,
      Home: 0,
    };
    for (const [key, frame] of Object.entries(steps)) {
      await user.press(key);
      await user.shows(frame);
    }
    await user.press('ArrowRight');
    expect(user.part('ruler').ariaValueText).to.equal('0.033 seconds, frame 1');
    expect(other.events).to.eql([]);
  });

  it('makes, trims, moves and deletes a clip, and undoes and redoes each', async () => {
    const user = await focused({ src: media('plain.mp4') });
    await user.press('Shift+ArrowRight', 'i');
    expect(user.edges()).to.eql([[30, 90]]);
    await user.press('Shift+ArrowRight', 'o', 'Alt+ArrowLeft');
    expect(user.edges()).to.eql([[29, 60]]);
    await user.press('Tab', 'Tab', 'ArrowRight', 'Tab', 'Shift+ArrowRight');
    expect(user.edges()).to.eql([[30, 90]]);
    expect(user.part('handle end').ariaValueText).to.equal('3 seconds');
    await user.press('Delete');
    expect(user.labels()).to.eql([
      'Add clip',
      'Trim clip',
      'Move clip',
      'Trim clip',
      'Trim clip',
      'Delete clip',
    ]);
    await user.press('Control+z', 'Control+z', 'Control+z');
    expect(user.edges()).to.eql([[29, 60]]);
    await user.press('Control+Shift+z', 'Control+y', 'Control+y');
    expect([user.edges(), user.labels().at(-1)]).to.eql([[], 'Redo: Delete clip']);
  });

  it('lets the undo keys pass to a host that owns the asset', async () => {
    const user = await focused({ asset, clip: 'a' });
    const passed = [];
    const note = (event) =>
      event.key !== 'Control' && passed.push([event.key, event.defaultPrevented]);
    document.addEventListener('keydown', note);
    await user.press('Delete', 'Control+z');
    document.removeEventListener('keydown', note);
    expect([passed, user.labels(), user.find('.undo')]).to.eql([
      [['z', false]],
      ['Delete clip'],
      null,
    ]);
  });

  it('loses no edit to a host that hands each back late, and still takes its undo', async () => {
    const user = await focused({ asset, clip: 'a' });
    user.tab.addEventListener('change', ({ detail }) =>
      setTimeout(() => (user.tab.asset = detail.after), 100),
    );
    await user.press('Alt+ArrowRight');
    await sleep(200);
    for (let i = 0; i < 9; i++) await user.press('Alt+ArrowRight').then(() => sleep(30));
    await sleep(200);
    expect(user.edges()[0]).to.eql([20, 30]);
    user.tab.asset = user.events.findLast(({ type }) => type === 'change').before;
    expect(user.edges()[0]).to.eql([19, 29]);
  });

  it('picks each clip in turn, and the whole video with Esc', async () => {
    const user = await focused({ asset });
    await user.press('ArrowDown', 'ArrowDown');
    await user.shows(50);
    await user.press('ArrowUp', 'Escape');
    expect(user.events.filter(({ type }) => type === 'pick').map(({ clip }) => clip)).to.eql([
      'a',
      'b',
      'a',
      null,
    ]);
  });

  it('zooms down to single frames, in one step where reduced motion is asked for', async () => {
    const user = await focused({ asset });
    const frameWidth = () => user.part('playhead').getBoundingClientRect().width;
    const whole = frameWidth();
    const widths = new Set();
    const watch = new MutationObserver(() => widths.add(frameWidth()));
    watch.observe(user.part('playhead'), { attributes: true });
    await user.press('+');
    await sleep(300);
    expect(widths.size).to.be.above(1);
    await emulateMedia({ reducedMotion: 'reduce' });
    widths.clear();
    await user.press('-');
    await sleep(300);
    expect([...widths]).to.eql([whole]);
    await user.press(...'++++++++');
    await emulateMedia({ reducedMotion: 'no-preference' });
    expect(frameWidth()).to.be.closeTo(user.part('ruler').clientWidth / 6, 1);
  });
});

describe('playing', () => {
  it('loops the picked clip from its start, and goes on where it stopped', async () => {
    const user = await focused({ asset, clip: 'b' });
    await user.press('Space');
    await until(
      () => framesPlayed(user).some((frame, i, all) => frame < all[i - 1]) && user.tab.time > 2,
    );
    await user.press('Space');
    const stopped = Math.round(user.tab.time * 30);
    await user.shows(stopped);
    expect(framesPlayed(user)[0]).to.equal(50);
    for (const frame of framesPlayed(user)) expect(frame).to.be.within(50, 79);
    user.events.length = 0;
    await user.press('Space');
    await until(() => user.events.length > 0);
    expect(framesPlayed(user)[0]).to.be.within(stopped, stopped + 1);
  });

  it('stops on the last frame without loop', async () => {
    const user = await focused({ asset: { ...asset, loop: false }, clip: 'a' });
    await user.press('Space');
    await until(() => !user.tab.playing);
    await user.shows(19);
  });

  it('shuttles backwards and forwards with J and L, and stops with K', async () => {
    const user = await focused({ asset, time: 2.9 });
    await user.press('j', 'j');
    expect(user.part('readout').textContent).to.include('-2×');
    await until(() => user.tab.time < 2);
    await user.press('l');
    const turned = user.tab.time;
    await until(() => user.tab.time > turned + 0.2);
    await user.press('k');
    expect(user.tab.playing).to.equal(false);
  });

  it("is heard on the host's master at the asset's volume, and stepping is not", async () => {
    const bus = keep(await listeningBus());
    const user = await focused({
      asset: await assetOf('tone.mp4', { volume: 0.5 }),
      output: bus.node,
    });
    await user.press('ArrowRight', 'ArrowRight', 'ArrowRight');
    await sleep(200);
    expect(peakOf(await bus.between(0))).to.equal(0);
    await user.press('Space');
    await until(() => user.tab.time > 0.7);
    expect(peakOf(await bus.between(0))).to.be.closeTo(0.25, 0.02);
  });
});

describe('the fields', () => {
  it('take a name as text, and times in three spellings', async () => {
    const user = await open({ asset, clip: 'b' });
    await user.fill('name', 'i <b>j</b> o');
    expect(user.band('b').textContent.trim()).to.equal('i <b>j</b> o');
    for (const [text, frame] of [
      ['1.5', 45],
      ['1,2', 36],
      ['0:01.01', 30],
    ]) {
      await user.fill('start', text);
      expect(user.edges()[1]).to.eql([frame, 80]);
    }
    expect((await user.fill('end', '99')).value).to.equal('0:03.000');
    expect((await user.fill('end', 'soon')).ariaInvalid).to.equal('true');
    await user.press('Tab');
    expect(user.find('[name=end]').value).to.equal('0:03.000');
    expect(user.labels()).to.eql(['Rename clip', ...Array(4).fill('Trim clip')]);
    expect(user.events.filter(({ type }) => type === 'input')).to.eql([]);
  });

  it('keep a name that is being typed when the user clicks on to another clip', async () => {
    const user = await open({ asset, clip: 'b' });
    await user.click(user.at(user.find('[name=name]')));
    await user.press('End', 'x');
    await user.click(user.at(user.band('a')));
    expect(user.tab.asset.clips.map(({ name }) => name)).to.eql(['Clip 1', 'Clip 2x']);
    expect(user.find('[name=name]').value).to.equal('Clip 1');
  });

  it('take back a volume drag on Esc', async () => {
    const user = await open({ src: media('with-sound.mp4') });
    const [x, y] = user.at(user.find('[name=volume]'));
    await user.hold([x + 30, y], [x, y]);
    await user.press('Escape');
    await user.move([x - 20, y]);
    await user.release();
    expect([user.labels(), user.find('[name=volume]').value]).to.eql([[], '1']);
  });

  it('change the volume in one step per drag, and loop', async () => {
    const user = await open({ src: media('with-sound.mp4') });
    const [x, y] = user.at(user.find('[name=volume]'));
    await user.drag([x + 30, y], [x, y]);
    await user.click(user.at(user.find('[name=loop]')));
    expect(user.labels()).to.eql(['Change volume', 'Change loop']);
    expect(user.tab.asset.volume).to.be.closeTo(0.5, 0.03);
    expect(user.tab.asset.loop).to.equal(false);
    user.tab.hideFields = true;
    await nextDraw();
    expect(user.part('fields')).to.equal(null);
  });
});
