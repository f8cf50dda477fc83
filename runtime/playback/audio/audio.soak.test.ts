import { expect } from 'chai';
import { closing } from '../../../test/support/checks.js';
import { assetOf, listeningBus, soundDelays } from '../../../test/support/hosting.js';
import { Playback } from '../playback.js';

const keep = closing();

it('sound stays within 20 ms of the picture over ten minutes', async function () {
  this.timeout(900_000);
  const asset = await assetOf('blips-ten-minutes.mp4');
  const bus = keep(await listeningBus(640));
  const playback = keep(new Playback({ output: () => bus.node }));
  const player = playback.player(asset);
  await player.ready();
  const delays = await soundDelays(playback, player, bus, 600);
  const ms = delays.map((delay) => Math.round(delay * 1000)).sort((a, b) => a - b);
  console.log(`${ms.length} blips, from ${ms[0]} to ${ms.at(-1)} ms late, median ${ms[300]} ms`);
  expect(ms.filter((delay) => Math.abs(delay) > 20)).to.eql([]);
});
