import { withBrowser } from '../support/browser.mjs';
import { among, median, table, verdict } from '../support/tables.mjs';
import { benchVideo } from '../support/videos.mjs';

const ROUNDS = 5;
/** A reader that takes longer than this over a load is far behind, and is timed once. */
const SLOW_MS = 6000;
const count = (length, at) => Array.from({ length }, (_, i) => at(i));

/** A hand on a playhead: three times to and fro over 40 frames, slowing at the turns. */
const scrub = count(120, (i) => 120 + Math.round(19.5 - 19.5 * Math.cos((i * Math.PI) / 20)));
/** No frame twice and none near the one before, and every place in a group equally often. */
const jumps = count(60, (i) => (7 + i * 113) % 300);

export const LOADS = [
  { name: 'forward', frames: count(300, (i) => i) },
  { name: 'backward', frames: count(150, (i) => 299 - i), faster: 5 },
  {
    name: 'backward, keyframe every 250',
    video: '1080p-long-groups.mp4',
    frames: count(60, (i) => 160 - i),
    faster: 5,
  },
  { name: 'scrubbing', frames: scrub, faster: 4 },
  { name: 'random jumps', frames: jumps, faster: 1.2 },
];

export function run(filters) {
  return withBrowser('bench/frames/page.ts', async (browser) => {
    const readers = among(await browser.call('readerNames'), filters);
    const names = among([...LOADS.map((load) => load.name), 'opening'], filters);
    const times = [];
    const targets = [];
    const wrong = Object.fromEntries(readers.map((reader) => [reader, 0]));

    for (const load of LOADS.filter(({ name }) => names.includes(name))) {
      const ms = await timeLoad(browser, load, readers, wrong);
      times.push([load.name, ...readers.map((reader) => ms[reader].toFixed(1))]);
      targets.push(judge(load, ms));
    }
    times.push(['wrong frames, all rounds', ...Object.values(wrong)]);
    targets.unshift(['wrong frames', 0, wrong.framewell, verdict(wrong.framewell === 0)]);
    if (names.includes('opening')) targets.push(...(await opening(browser)));
    return [
      table(['Mean ms per frame', ...readers], times),
      table(['Load', 'Target', 'Measured', ''], targets),
    ].join('\n\n');
  });
}

/** Readers take turns, so that a slow spell of the machine falls on all alike. */
export async function timeLoad({ call }, load, readers, wrong) {
  const { name, video = '1080p.mp4', frames, faster, hardware } = load;
  await benchVideo(video);
  const runs = {};
  for (let round = 1; round <= ROUNDS; round++) {
    console.error(`${name}, round ${round} of ${ROUNDS}`);
    if (!faster && !hardware) (runs.bare ??= []).push(await call('bare', video));
    for (const reader of readers) {
      if (runs[reader]?.[0] * frames.length > SLOW_MS && reader !== 'framewell') continue;
      const result = await call('read', reader, video, frames, hardware);
      (runs[reader] ??= []).push(result.ms);
      wrong[reader] += result.wrong;
    }
  }
  return Object.fromEntries(Object.entries(runs).map(([reader, list]) => [reader, median(list)]));
}

function judge({ name, faster }, { framewell, bare, ...peers }) {
  if (!faster) {
    const measured = `${(framewell / bare).toFixed(2)}x of ${bare.toFixed(1)} ms`;
    return [name, 'at most 1.1x bare decoding', measured, verdict(framewell / bare <= 1.1)];
  }
  const ratio = Math.min(...Object.values(peers)) / framewell;
  const target = `${faster}x faster than the best peer`;
  return [name, target, `${ratio.toFixed(2)}x`, verdict(ratio >= faster)];
}

async function opening({ call, onPage, rendererMemory }) {
  const ms = {};
  for (const name of ['6-minutes.mp4', '1-hour.mp4']) {
    await benchVideo(name);
    const runs = [];
    for (let round = 0; round < 5; round++) runs.push(await call('firstFrame', name));
    ms[name] = median(runs);
  }
  const [short, long] = Object.values(ms);
  const [cached, growth] = await onPage(async (inPage) => {
    await inPage('firstFrame', '1-hour.mp4');
    await inPage('warmUp');
    const before = await rendererMemory();
    return [await inPage('fillCache'), (await rendererMemory()) - before];
  });
  const mb = (bytes) => `${Math.round(bytes / 1e6)} MB`;
  return [
    [
      'opening to first frame, 1 hour against 6 minutes',
      'at most 10x',
      `${(long / short).toFixed(1)}x: ${long.toFixed(0)} and ${short.toFixed(0)} ms`,
      verdict(long / short <= 10),
    ],
    [
      'memory beyond the index and a decoder, cache full',
      'within 256 MB',
      `${mb(cached)} of frames; the process grew by ${mb(growth)}`,
      verdict(cached <= 256e6 && !(growth > 256e6)),
    ],
  ];
}
