import { expect } from 'chai';
import { addClip } from '../../runtime/index.js';
import { media, sleep, until } from '../../test/support/checks.js';
import { assetOf } from '../../test/support/hosting.js';
import { tabs } from '../../test/support/tab.js';

const open = tabs();
let asset;
before(async () => (asset = await assetOf('plain.mp4')));

describe('with no clip picked', () => {
  for (const [zone, from, to, shown] of [
    ['strip', 1, 2, 59],
    ['track', 2, 1, 30],
  ]) {
    it(`a drag from ${from} s to ${to} s in the ${zone} spans a clip and picks it`, async () => {
      const user = await open({ src: media('plain.mp4') });
      await user.hold(user.at(zone, from + 0.01), user.at(zone, to - 0.01));
      await user.shows(shown);
      expect(user.labels()).to.eql([]);
      await user.release();
      expect(user.tab.asset.clips).to.eql([
        { id: user.tab.clip, name: 'Clip 1', start: 1, end: 2 },
      ]);
      expect(user.labels()).to.eql(['Add clip']);
    });
  }

  it('a drag that comes back to where it began makes no clip', async () => {
    const user = await open({ src: media('plain.mp4') });
    await user.hold(user.at('track', 1), user.at('track', 2));
    await user.move(user.at('track', 1));
    await user.release();
    expect([user.tab.asset.clips, user.labels(), user.tab.clip]).to.eql([[], [], null]);
  });
});

describe('a click', () => {
  it('picks a band or a clip in the track, and beside them the whole video', async () => {
    const user = await open({ asset });
    for (const [zone, time] of [
      ['strip', 0.5],
      ['track', 2],
      ['track', 1],
      ['track', 0.5],
      ['strip', 1],
    ]) {
      await user.click(user.at(zone, time));
    }
    expect(user.events).to.eql(['a', 'b', null, 'a', null].map((clip) => ({ type: 'pick', clip })));
  });

  it('reaches each of clips that lie on one another', async () => {
    const stacked = ['c', 'd'].reduce((all, id) => addClip(all, { ...asset.clips[1], id }), asset);
    const user = await open({ asset: stacked });
    for (const id of ['d', 'b', 'c']) await user.click(user.at(user.band(id)));
    for (let i = 0; i < 3; i++) await user.click(user.at('track', 2));
    expect(user.events.map(({ clip }) => clip).join('')).to.equal('dbcdbc');
  });

  it('picks a clip out of a crowd of narrow bands', async () => {
    const whole = { ...(await assetOf('long-groups.mp4')), clips: [] };
    const add = (all, n) => addClip(all, { id: `${n}`, start: n / 5, end: (n + 1) / 5 });
    const user = await open({ asset: [...Array(100).keys()].reduce(add, whole) });
    await user.click(user.at('strip', 8.1));
    expect(user.part('band picked').dataset.clip).to.equal('40');
  });

  it('in the ruler shows that moment and stops a play', async () => {
    const user = await open({ asset });
    await user.click(user.button('Play'));
    await until(() => user.tab.time > 0.1);
    await user.click(user.at('ruler', 2.51));
    await user.shows(75);
    expect(user.tab).to.include({ playing: false, time: 2.5 });
    expect(user.part('readout').textContent).to.match(/0:02\.500[^]*frame 75/);
  });
});

describe('a drag', () => {
  it('in the ruler scrubs, and ends on the exact frame', async () => {
    const user = await open({ src: media('long-groups.mp4') });
    await user.hold(user.at('ruler', 1), user.at('ruler', 19));
    await user.move(user.at('ruler', 9));
    await user.release();
    expect(user.tab.time).to.be.closeTo(9, 0.05);
    await user.shows(Math.round(user.tab.time * 30));
  });

  it('on a handle moves that edge, shows the frame inside it, and stops a frame from the other', async () => {
    const user = await open({ asset, clip: 'b' });
    const [x, y] = user.at('handle end');
    const perFrame = user.part('track').clientWidth / 90;
    await user.drag([x, y], [Math.round(x - 10 * perFrame), y]);
    await user.shows(69);
    expect(user.edges()[1]).to.eql([50, 70]);
    await user.drag(user.at('handle start'), user.at('track', 2.9));
    expect(user.edges()[1]).to.eql([69, 70]);
    expect(user.labels()).to.eql(['Trim clip', 'Trim clip']);
  });

  it("on the picked band moves the clip at its length, up to the video's end", async () => {
    const user = await open({ asset, clip: 'a' });
    await user.drag(user.at('strip', 0.5), user.at('strip', 1.5));
    await user.shows(40);
    expect(user.edges()[0]).to.eql([40, 50]);
    await user.drag(user.at('strip', 1.4), user.at('strip', 3));
    expect(user.tab.asset.clips[0]).to.include({ start: 2.667, end: 0 });
  });

  it('anywhere else does nothing while a clip is picked', async () => {
    const user = await open({ asset, clip: 'a' });
    for (const [zone, time] of [
      ['strip', 2],
      ['strip', 1],
      ['track', 0.5],
      ['track', 1],
    ]) {
      await user.drag(user.at(zone, time), user.at(zone, time + 0.5));
    }
    expect(user.events).to.eql([]);
  });

  it('is taken back by Esc, also for a host that follows its live value', async () => {
    const user = await open({ asset, clip: 'a' });
    await user.hold(user.at('strip', 0.5), user.at('strip', 1.5));
    await user.press('Escape');
    await user.move(user.at('strip', 2));
    await user.release();
    expect(user.events.findLast(({ type }) => type === 'input').after).to.equal(asset);
    expect(user.tab).to.include({ asset, clip: 'a', time: 0 });
    expect(user.labels()).to.eql([]);
  });

  for (const [how, echo] of Object.entries({
    itself: (value) => value,
    'a copy': structuredClone,
  })) {
    it(`goes on when the host sets back ${how} of what it emitted`, async () => {
      const user = await open({ asset, clip: 'a' });
      user.tab.addEventListener(
        'input',
        ({ detail }) => (user.tab.asset = echo.call(window, detail.after)),
      );
      await user.drag(user.at('strip', 0.5), user.at('strip', 1.5));
      const [change, ...more] = user.events.filter(({ type }) => type === 'change');
      expect([change.before, user.edges(change.after)[0], more]).to.eql([asset, [40, 50], []]);
    });
  }

  it('ends with no change when the host sets another asset', async () => {
    const user = await open({ asset, clip: 'a' });
    await user.hold(user.at('strip', 0.5), user.at('strip', 1.5));
    const other = { ...asset, clips: [] };
    user.tab.asset = other;
    await user.move(user.at('strip', 2));
    await user.release();
    expect([user.tab.asset, user.tab.clip, user.labels()]).to.eql([other, null, []]);
  });

  it('with the middle button pans a zoomed view, and Fit shows everything again', async () => {
    const user = await open({ asset });
    const left = () => user.band('a').getBoundingClientRect().left;
    const whole = left();
    await user.click(user.button('Zoom in'));
    await sleep(300);
    const zoomed = left();
    await user.drag([400, user.at('track')[1]], [350, user.at('track')[1]], 'middle');
    expect(left()).to.be.closeTo(zoomed - 50, 1);
    await user.click(user.button('Fit'));
    await until(() => left() === whole);
    expect(user.events).to.eql([]);
  });
});
