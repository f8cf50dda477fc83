import { expect } from 'chai';
import { fc, upTo } from '../../test/support/checks.js';
import { prefetchPlan } from './prefetch-plan.js';

const between = (min, max) => fc.integer({ min, max });

/** A player somewhere in a clip of a video with regular GOPs, and the frames that it may keep. */
const players = fc
  .record({
    first: between(0, 300),
    before: between(0, 200),
    after: between(0, 200),
    gop: between(1, 120),
    frameRate: fc.constantFrom(24, 30, 60),
    loop: fc.boolean(),
    direction: fc.constantFrom(1, -1),
    speed: fc.constantFrom(0, 0.25, 1, 2, 8),
    scrubbing: fc.boolean(),
    room: between(0, 100),
  })
  .map(({ first, before, after, gop, frameRate, loop, room, ...moving }) => {
    const [frame, last] = [first + before, first + before + after];
    const keyFrames = Uint32Array.from(upTo(Math.floor(last / gop) + 1), (n) => n * gop);
    return {
      heading: { frame, ...moving },
      range: { first, last, loop },
      video: { frameRate, keyFrames },
      room,
    };
  });

const planOf = ({ heading, range, video, room }, changes = {}, reached = 0) =>
  prefetchPlan({ ...heading, ...changes }, range, video, room, reached);

describe("a player's prefetching", () => {
  it('needs its own frame, and orders the next ones in its direction, with no gap and inside its clip', async () => {
    await fc.assert(
      fc.property(players, (player) => {
        const { heading, range } = player;
        const { need, ahead } = planOf(player);
        expect(need).to.eql([heading.frame]);
        expect(ahead).to.eql(
          upTo(ahead.length).map((n) => heading.frame + (n + 1) * heading.direction),
        );
        for (const frame of ahead) expect(frame).to.be.within(range.first, range.last);
        expect(planOf(player, { targetOnly: true }).ahead).to.eql([]);
      }),
    );
  });

  it('stays within its room, except that forward play always has two frames ahead', async () => {
    await fc.assert(
      fc.property(players, (player) => {
        const { heading, range, room } = player;
        const least = heading.direction > 0 && heading.speed > 0 ? 2 : 0;
        expect(planOf(player).ahead.length).to.be.within(
          Math.min(least, range.last - heading.frame),
          Math.max(least, room - 1),
        );
      }),
    );
  });

  it('gives up no frame that forward play has reached, however it slows down', async () => {
    await fc.assert(
      fc.property(players, (player) => {
        const fast = planOf(player, { direction: 1, speed: 8 }).ahead;
        const slow = planOf(player, { direction: 1, speed: 0.25 }, fast.at(-1)).ahead;
        expect(slow).to.include.members(fast);
      }),
    );
  });

  it('copies frames going backwards, and none in steady forward play', async () => {
    await fc.assert(
      fc.property(players, (player) => {
        const once = { ...player, range: { ...player.range, loop: false } };
        expect(planOf(once, { direction: 1, speed: 1, scrubbing: false }).copy).to.equal(false);
        expect(planOf(player, { direction: -1 }).copy).to.equal(player.room > 1);
      }),
    );
  });
});
