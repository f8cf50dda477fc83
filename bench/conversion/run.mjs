import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { register } from 'tsx/esm/api';
import { args, ffmpeg } from '../../test/support/ffmpeg.mjs';
import { newFolder } from '../../test/support/folders.mjs';
import { SHARED_MEDIA } from '../../test/support/media.mjs';
import { bytesAt, MEDIUM, qualityOf } from '../support/quality.mjs';
import { among, median, table, verdict } from '../support/tables.mjs';

register();
const { convert, defaultThreads } = await import('../../server/convert/convert.ts');
const { TAGS } = await import('../../server/convert/colour.ts');
const { colourTableOf } = await import('../../server/convert/colour-table.ts');
const { pictureGraph, soundFilters } = await import('../../server/convert/filters.ts');
const { planConversion } = await import('../../server/convert/plan.ts');
const { readHeaders, readPackets } = await import('../../server/convert/probe.ts');
const { limitsWith } = await import('../../server/limits.ts');

/** The short ones are played several times over, so that starting programs is not what is timed. */
const FOOTAGE = {
  'Big Buck Bunny, 1080p HEVC': ['bunny-hevc.ts', 1],
  'Big Buck Bunny, 1080p60 VP8': ['bunny-1080p60-vp8.webm', 3],
  'a phone, 4K60 H.264': ['phone-portrait-4k60.mp4', 2],
  'a phone, 1080p HDR': ['phone-dolby-vision-rotated-90.mp4', 1],
};
const ROUNDS = 3;
const limits = limitsWith();

/** Converts with another encoder, and with no preview. */
async function convertWith(encoder, source, target) {
  const threads = defaultThreads();
  const headers = await readHeaders(source);
  const plan = planConversion(await readPackets(source, headers), limits);
  const recipe = { headers, plan, colourTable: `${target}.cube` };
  writeFileSync(recipe.colourTable, colourTableOf(headers.picture) ?? '');
  const audio = plan.info.hasAudio
    ? args`-map ${`0:${headers.sound.index}`} -af ${soundFilters(recipe)} -c:a aac -b:a 160k`
    : [];
  const graph = `${pictureGraph(recipe)};[0:${headers.picture.index}]nullsink`;
  await ffmpeg`-filter_complex_threads ${threads} -threads ${threads} -noautorotate -itsoffset ${(headers.start - plan.origin).toFixed(6)} -i ${source}
    -filter_complex ${graph} -map [colour] -fps_mode cfr -r ${plan.rate.join('/')} ${encoder} ${TAGS}
    -threads ${threads} ${audio} -movflags +faststart ${target}`;
  return target;
}

/** In seconds. Linux counts the CPU time of a process's children in hundredths. */
async function timed(work) {
  const childTime = () =>
    readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ')[13] / 100;
  const cpuTime = process.platform === 'linux' ? childTime : () => NaN;
  const [start, cpu] = [performance.now(), cpuTime()];
  await work();
  return { wall: (performance.now() - start) / 1000, cpu: cpuTime() - cpu };
}

export async function run(filters) {
  if (!existsSync(SHARED_MEDIA)) return 'Skipped: the footage in `../shared/media` is absent.';
  const rows = [];
  for (const name of among(Object.keys(FOOTAGE), filters)) {
    console.error(name);
    const [file, times] = FOOTAGE[name];
    const folder = newFolder();
    const source = `${times > 1 ? folder : SHARED_MEDIA}/${file}`;
    if (times > 1)
      await ffmpeg`-stream_loop ${times - 1} -i ${`${SHARED_MEDIA}/${file}`} -an -c copy ${source}`;
    const target = `${folder}/ours.mp4`;
    const medium = (crf) => convertWith([...MEDIUM, '-crf', crf], source, `${folder}/${crf}.mp4`);

    const runs = [];
    for (let round = 0; round < ROUNDS; round++)
      runs.push([
        await timed(() => convert({ source, target, limits })),
        await timed(() => medium(20)),
      ]);
    const [wall, cpu] = ['wall', 'cpu'].map((clock) =>
      median(runs.map(([own, other]) => other[clock] / own[clock])),
    );

    const lossless = await convertWith(
      args`-c:v libx264 -preset ultrafast -qp 0`,
      source,
      `${folder}/0.mp4`,
    );
    const ours = qualityOf(target, lossless);
    const at20 = qualityOf(`${folder}/20.mp4`, lossless);
    const beside = qualityOf(await medium(ours.psnr > at20.psnr ? 18 : 22), lossless);
    const more = ours.bytes / bytesAt(ours.psnr, [at20, beside]) - 1;
    const before = readFileSync(target).lastIndexOf('fwpv');
    rows.push([
      name,
      `${wall.toFixed(2)}x ${verdict(wall >= 2)}`,
      `${cpu.toFixed(2)}x`,
      `${(100 * more).toFixed(0)} % at ${ours.psnr.toFixed(1)} dB (\`medium\`: ${at20.psnr.toFixed(1)}) ${verdict(more <= 0.15)}`,
      `${(100 * (ours.bytes / before - 1)).toFixed(1)} % ${verdict(ours.bytes / before <= 1.03)}`,
    ]);
  }
  return table(
    [
      'Footage',
      'As fast as `medium`: at least 2x',
      'In CPU time',
      'More bytes at equal PSNR: at most 15 %',
      'Of which the preview: at most 3 %',
    ],
    rows,
  );
}
