import { numbersIn } from '../../test/support/inspect.mjs';
import { withBrowser } from '../support/browser.mjs';
import { median, table, verdict } from '../support/tables.mjs';

const SECONDS = 30;
const ROUNDS = 3;
const RECORDERS = ['framewell', 'MediaRecorder', 'Mediabunny'];
const LOADS = {
  '720p60': { width: 1280, height: 720, fps: 60, bitrate: 4.4e6 },
  '1080p30': { width: 1920, height: 1080, fps: 30, bitrate: 6.6e6 },
  '1080p60': { width: 1920, height: 1080, fps: 60, bitrate: 10e6 },
};

export function run(filters) {
  const loads = Object.entries(LOADS).filter(
    ([name]) => filters.length === 0 || filters.includes(name),
  );
  return withBrowser('bench/record/page.ts', async ({ onPage }) => {
    async function measure(name, load, call, page) {
      const session = await page.createCDPSession();
      await session.send('Performance.enable', { timeDomain: 'threadTicks' });
      const busy = async () =>
        (await session.send('Performance.getMetrics')).metrics.find(
          ({ name }) => name === 'TaskDuration',
        ).value;
      await call('start', name, load);
      const before = await busy();
      const drawn = await call('play', SECONDS);
      const ms = (((await busy()) - before) * 1000) / drawn;
      const kept = new Set(await numbersIn(await call('stop'))).size;
      return { ms, kept };
    }

    const [frames, costs] = [[], []];
    for (const [label, load] of loads) {
      const rounds = RECORDERS.map(() => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [i, name] of RECORDERS.entries())
          rounds[i].push(await onPage((...page) => measure(name, load, ...page), { onDisk: true }));
      }
      const results = rounds.map((runs) => {
        const [ms, kept] = ['ms', 'kept'].map((figure) => median(runs.map((run) => run[figure])));
        return { ms, kept, share: kept / (SECONDS * load.fps) };
      });
      const [ours, , mediabunny] = results;
      const enough = ours.share >= 0.99 && results.every(({ kept }) => ours.kept >= kept);
      const shares = results.map(({ kept, share }) => `${kept} (${(share * 100).toFixed(1)} %)`);
      frames.push([label, ...shares, label === '1080p60' ? 'no target' : verdict(enough)]);
      costs.push([
        label,
        ...results.map(({ ms }) => ms.toFixed(2)),
        verdict(ours.ms <= mediabunny.ms),
      ]);
    }
    return [
      table(['Frames kept', ...RECORDERS, '99 %, and no fewer'], frames),
      table(["Host's thread, ms a frame", ...RECORDERS, "No more than Mediabunny's"], costs),
    ].join('\n\n');
  });
}
