import { expect } from 'chai';
import { closing, sleep, until } from '../../test/support/checks.js';
import { drawFor, silentPlayback } from '../../test/support/hosting.js';
import { numberDrawnIn } from '../../test/support/pictures.js';
import { previewStartOf, slowLibrary } from '../../test/support/slow-library.js';
import { watching } from '../../test/support/watch.js';
import { SOAK } from '../../test/support/soak.js';
import { addClip, configure, createAsset, usage } from '../index.js';

const keep = closing();
const watch = watching();

/** A player on its first frame, over a connection that is then too slow for exact frames at each draw. */
async function playerOf(name, options) {
  const library = slowLibrary(name);
  const whole = await createAsset('library:a', { library });
  const asset = addClip(addClip(whole, { id: 'a', start: 5.1, end: 19 }), {
    id: 'b',
    start: 2,
    end: 4,
  });
  const playback = keep(silentPlayback({ library }));
  const player = playback.player(asset, options);
  await player.ready();
  library.delay = 100;
  return { library, playback, player };
}

/** Moves the time along `timeAt`, and checks at each draw that the player says what it shows. */
async function follow({ playback, player }, seconds, timeAt, offset = 0) {
  const seen = [];
  await drawFor(playback, seconds, (elapsed) => {
    const frame = Math.floor(timeAt(elapsed) * 30);
    player.time = (frame + 0.5) / 30;
    const { frameIndex: index, exact, preview } = player;
    const { displayWidth, displayHeight, timestamp } = player.frame;
    expect([numberDrawnIn(player.frame), Math.round(timestamp * 30e-6)]).to.eql([index, index]);
    expect([displayWidth, displayHeight]).to.eql([player.asset.width, player.asset.height]);
    expect(exact).to.equal(!preview && index === frame + offset);
    seen.push({ index, preview, frame: frame + offset });
  });
  return seen;
}
const previewsIn = (seen) => [
  ...new Set(seen.filter(({ preview }) => preview).map(({ index }) => index)),
];

describe('a dragged player', () => {
  it('shows previews of a converted video near the pointer, and then the exact frame', async () => {
    const host = await playerOf('converted.mp4');
    const { library, player } = host;
    const start = await previewStartOf('converted.mp4');
    const seen = await follow(host, 2.5, (t) => 12 + 18 * t);
    expect(previewsIn(seen).length).to.be.above(seen.length / 4);
    expect(previewsIn(seen).some((index) => index % 15 !== 0)).to.equal(true);
    const distances = seen.slice(-20).map(({ index, frame }) => Math.abs(index - frame));
    expect(Math.min(...distances)).to.be.below(8);

    // The preview of the very frame comes first, and the change to the exact one is announced.
    library.stalls = (request) => request.start < start;
    await until(() => player.frameIndex === seen.at(-1).frame);
    expect([player.preview, player.exact]).to.eql([true, false]);
    const told = new Promise((resolve) => player.addEventListener('frame', resolve));
    library.stalls = () => false;
    await told;
    expect([player.preview, player.exact, player.frame.visibleRect.width]).to.eql([
      false,
      true,
      320,
    ]);
  });

  it("shows keyframes of any other video, and requests only those frames' bytes", async () => {
    const host = await playerOf('camera.mp4');
    const seen = await follow(host, 1.5, (t) => 12 + 30 * t);
    const previews = previewsIn(seen);
    expect(previews.length).to.be.above(5);
    expect(previews.filter((index) => index % 30 !== 0)).to.eql([]);
    const completed = host.library.requests.filter(
      ({ start, signal }) => start > 3e6 && !signal.aborted,
    );
    expect(completed.filter(({ start, end }) => end - start < 30_000).length).to.be.above(
      completed.length * 0.7,
    );
    await host.player.ready();
    expect(numberDrawnIn(host.player.frame)).to.equal(seen.at(-1).frame);
  });

  if (SOAK)
    it('goes on decoding whole frames where keyframes are too far apart to follow the drag', async () => {
      const host = await playerOf('long-groups.mp4');
      const seen = await follow(host, 3, (t) => 9.5 - 9 * Math.cos(1.7 * t));
      expect(new Set(seen.map(({ index }) => index)).size).to.be.above(6);
    });

  it('does so too in a clip that holds no keyframe', async () => {
    const host = await playerOf('long-groups.mp4', { clip: 'b' });
    const seen = await follow(host, 1.5, (t) => 1 - 0.99 * Math.cos(25 * t), 60);
    expect(new Set(seen.map(({ index }) => index)).size).to.be.above(6);
  });

  if (SOAK)
    it("requests a preview's bytes once, however full the cache is", async () => {
      keep({ close: () => configure({ memory: 256e6 }) });
      configure({ memory: 1 });
      const host = await playerOf('converted.mp4');
      const start = await previewStartOf('converted.mp4');
      host.library.stalls = (request) => request.start < start && !request.signal.aborted;
      await follow(host, 0.7, (t) => 12 + 18 * t);
      await sleep(500);
      const { length } = host.library.requests;
      await sleep(500);
      expect(host.library.requests).to.have.length(length);
    });

  for (const [name, refused, locate] of [
    ['camera.mp4', 'a video and its new address', () => Promise.reject(new Error('status 403'))],
    ...(SOAK
      ? [
          ['camera.mp4', 'a video'],
          ['converted.mp4', 'a converted video'],
        ]
      : []),
  ])
    it(`does not flood a server that refuses ${refused}`, async () => {
      const host = await playerOf(name);
      Object.assign(
        host.library,
        { refuses: () => true, delay: 0, requests: [] },
        locate && { locate },
      );
      await drawFor(host.playback, 1, (t) => (host.player.time = 12 + 40 * t));
      // Fewer than a second's draws. With no pause after a failure there would be 800.
      expect(host.library.requests.length).to.be.below(60);
    });

  if (SOAK)
    it("shows keyframes if the preview's index fails to come, and the preview in the next drag", async () => {
      const host = await playerOf('converted.mp4');
      const start = await previewStartOf('converted.mp4');
      const offKeyframes = (seen) => previewsIn(seen).filter((index) => index % 15 !== 0);
      host.library.refuses = (request) => request.start >= start;
      const first = await follow(host, 1.5, (t) => 12 + 30 * t);
      expect([previewsIn(first).length > 5, offKeyframes(first)]).to.eql([true, []]);
      await host.player.ready();
      await sleep(1000);
      host.library.refuses = () => false;
      expect(offKeyframes(await follow(host, 2, (t) => 50 - 18 * t))).not.to.eql([]);
    });

  it('shows nothing from outside its clip, and no preview after a cut', async () => {
    const host = await playerOf('converted.mp4', { clip: 'a' });
    const { player } = host;
    const seen = await follow(host, 1.5, (t) => 6.9 - 6.8 * Math.cos(8 * t), 153);
    expect(previewsIn(seen)).not.to.eql([]);
    expect(seen.filter(({ index }) => index < 153 || index >= 570)).to.eql([]);
    Object.assign(player, { clip: null, time: player.frameIndex / 30 + 0.5 });
    await until(() => (expect(player.preview).to.equal(false), player.exact));
  });

  if (SOAK)
    it('is free too', async () => {
      const { playback, player } = await playerOf('converted.mp4', { clock: 'free' });
      let previews = 0;
      await drawFor(playback, 1, (t) => {
        player.seek(10 + 40 * t);
        previews += player.preview;
      });
      expect(previews).to.be.above(0);
      await player.ready();
    });

  if (SOAK)
    it('keeps its previews within the budget, and leaves nothing open', async () => {
      const watcher = watch();
      configure({ memory: 1e6 });
      const host = await playerOf('converted.mp4');
      const seen = await follow(host, 2, (t) => 30 - 28 * Math.cos(3 * t));
      expect(previewsIn(seen).length).to.be.above(10);
      expect((await usage()).bytes).to.be.at.most(1e6);
      host.playback.close();
      await until(() => watcher.workers.size === 0);
      expect(watcher.openFrames).to.equal(0);
    });
});

describe('a player that is not dragged', () => {
  it('neither shows nor fetches a preview in play, steps, scrubs and a lone jump, however late its frames are', async () => {
    const host = await playerOf('converted.mp4');
    const start = await previewStartOf('converted.mp4');
    const seen = [];
    for (const timeAt of [(t) => 20 + t, (t) => 20.4 + 6 * t, (t) => 22.8 - 3 * t]) {
      seen.push(...(await follow(host, 0.4, timeAt)));
      await host.player.ready();
    }
    await sleep(100);
    expect(previewsIn(seen)).to.eql([]);
    expect(host.library.requests.filter(({ end }) => end > start)).to.eql([]);
  });
});
