import { addClip, createAsset, Playback, usage } from 'framewell';
import { frameNumber } from '../support/frame-number.js';
import { useHardware } from '../support/hardware.js';
import { frameOf, HOSTS, spent } from './hosts.js';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const hostNames = () => Object.keys(HOSTS);

/** Runs one player per script. Returns the share of exact draws, of all and of those at a cut, and the longest that a picture stood. */
export async function play(host, name, scripts, hardware) {
  if (hardware) useHardware();
  const blob = await (await fetch(`/media/${name}`)).blob();
  const players = await Promise.all(scripts.map((script) => HOSTS[host](blob, script)));
  await sleep(500);

  const checks = [];
  const start = await new Promise(requestAnimationFrame);
  // The host's clock is real time: after a late draw it has moved on.
  for (let draw = 0, last = 0; draw < scripts[0].length;) {
    players.forEach((frameFor, i) => {
      const frame = frameFor(draw);
      const cut = scripts[i][draw].clip !== scripts[i][last].clip;
      const number = frame ? frameNumber(frame).finally(() => frame.close()) : Promise.resolve(-1);
      const [at, wanted] = [performance.now(), frameOf(scripts[i][draw]) % 300];
      checks.push(number.then((n) => ({ cut, at, n, exact: n === wanted })));
    });
    await Promise.all(checks.slice(-players.length));
    last = draw;
    draw = Math.round((((await new Promise(requestAnimationFrame)) - start) * 60) / 1000);
  }
  const results = await Promise.all(checks);
  const share = (list) => list.filter(({ exact }) => exact).length / list.length;
  const ofFirst = results.filter((_, i) => i % players.length === 0);
  const changes = ofFirst.filter(({ n }, i) => n !== ofFirst[i - 1]?.n || i === ofFirst.length - 1);
  return {
    gap: Math.max(...changes.slice(1).map(({ at }, i) => at - changes[i].at)),
    exact: share(results),
    cuts: share(results.filter(({ cut }) => cut)),
    ms: spent.ms / results.length,
  };
}

/** Parks 50 players on frames of their own, and then switches each on. */
export async function waitAtCuts(name) {
  const playback = new Playback();
  const whole = await createAsset(`/media/${name}`);
  const players = Array.from({ length: 50 }, (_, i) =>
    playback.player(addClip(whole, { id: 'cut', start: i / 5 }), { clip: 'cut', active: false }),
  );
  const most = { bytes: 0, decoders: 0 };
  for (let after = 0; after < 50; after += Number(players.every((player) => player.exact))) {
    const now = await usage();
    for (const key in most) most[key] = Math.max(most[key], now[key]);
    await sleep(20);
  }
  const numbers = await Promise.all(
    players.map((player) => frameNumber(Object.assign(player, { active: true }).frame)),
  );
  return { ...most, exact: numbers.filter((number, i) => number === i * 6).length };
}
