import { Command, InvalidArgumentError } from 'commander';
import type { MovieProgress } from 'framewell';
import { FramewellError, messageOf } from '../../core/errors.js';
import { loadOptional } from '../../server/load-optional.js';
import { INTERRUPTED, interruptible } from '../interruption.js';
import { wholeNumber } from '../options.js';
import { drawBar } from '../progress-bar.js';
import { jobOf, readOptions, type OutputRequest } from './job.js';
import type { RenderResult } from './run.js';

const outputs: OutputRequest[] = [];

/** Makes a parser for a flag that applies to the last `-o` before it. */
const onLastOutput =
  (field: keyof OutputRequest) =>
  (value: string | true = true) => {
    const last = outputs.at(-1);
    if (!last) throw new InvalidArgumentError('It applies to the -o before it.');
    Object.assign(last, { [field]: value });
  };

/** Parses a number such as `24`, `0.5` or `30000/1001`. */
function number(text: string): number {
  const [, count, per = 1] = /^(-?\d*\.?\d+)(?:\/(\d+))?$/.exec(text) ?? [];
  if (count) return Number(count) / Number(per);
  throw new InvalidArgumentError('It must be a number.');
}

function setting(text: string, earlier: object = {}): object {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('It must be name=value.');
  const isLiteral = /^(true|false|-?\d+(\.\d+)?)$/.test(value) && !/^-?0\d/.test(value);
  return { ...earlier, [name]: isLiteral ? (JSON.parse(value) as unknown) : value };
}

export const renderCommand = new Command('render')
  .description('render a scene or a sequence, in headless Chrome')
  .argument(
    '[scene]',
    "a module that default-exports a scene, a page that sets window.framewellScene, or a sequence's .json",
  )
  .option(
    '-o, --output <path>',
    'adds an output: .mp4, .mov, .mkv, dir/, x_####.png or f_%04d.png',
    (path) => void outputs.push({ path }),
  )
  .option(
    '--codec <name>',
    'of that output: h264, hevc; prores, prores4444; cineform; png, png16',
    onLastOutput('codec'),
  )
  .option(
    '--bitrate <rate>',
    'of that output, such as 20M (default: constant quality)',
    onLastOutput('bitrate'),
  )
  .option('--alpha', 'keeps transparency in that output', () => onLastOutput('alpha')())
  .option('--duration <seconds>', 'how long', number)
  .option('--start <seconds>', '(default: 0)', number)
  .option('--end <seconds>', 'in place of a duration', number)
  .option('--fps <rate>', '(default: 24)', number)
  .option('--resolution <name>', "720p, 1080p, 1440p or 4k (default: the canvas's size)", (name) =>
    name.toLowerCase(),
  )
  .option('--width <pixels>', 'with --height, in place of a resolution', number)
  .option('--height <pixels>', '', number)
  .option('--wrong-size <what>', 'for a canvas of another size: error, fit or use (default: error)')
  .option('--samples <count>', 'for each frame (default: 8)', number)
  .option('--shutter <part>', 'of a frame that it is open for (default: 0)', number)
  .option('--shutter-phase <name>', 'centred, opening or closing (default: centred)')
  .option('--shutter-samples <count>', 'multiplies the samples when there is a shutter', number)
  .option('--warm-up <frames>', 'drawn before the start and not written', number)
  .option('--set <name=value>', 'a setting for the scene', setting)
  .option('--no-audio', 'leaves the sound out')
  .option(
    '--timeout <seconds>',
    "for a player's picture, and for each step of the scene (default: 30)",
    number,
  )
  .option('--overwrite', 'replaces outputs that exist')
  .option('--resume', 'goes on at the first PNG frame that is missing')
  .option('--options <json>', 'all of these as JSON: the text, a file, or - for standard input')
  .option('--json', 'prints progress and the summary as lines of JSON')
  .option('--chrome <path>', 'the browser (default: CHROME_PATH, or the installed Chrome)')
  .option('--port <number>', "of the scene's page on 127.0.0.1 (default: a free one)", wholeNumber)
  .configureOutput({
    // An invalid flag ends the parsing, perhaps before --json has been read, so this checks argv itself.
    outputError(text, write) {
      const message = text.replace(/^error: /, '').trim();
      if (process.argv.includes('--json')) print('error', { code: 'bad-argument', message });
      write(text);
    },
  })
  .action((scene: string | undefined, flags: RenderFlags) =>
    interruptible((stop) => render(scene, flags, stop)),
  );

interface RenderFlags extends Record<string, unknown> {
  options?: string;
  set?: object;
  audio: boolean;
}

async function render(
  scene: string | undefined,
  flags: RenderFlags,
  stop: AbortSignal,
): Promise<void> {
  let json = flags.json === true;
  stop.addEventListener('abort', () => console.error('\nStopping, and finishing the files…'));
  try {
    const job = jobOf(merged(scene, flags));
    json = job.json === true;
    const { runJob } = await loadOptional(
      'Rendering',
      'puppeteer-core esbuild',
      () => import('./run.js'),
    );
    const result = await runJob(job, stop, (progress) =>
      json ? print('progress', progress) : showProgress(progress),
    );
    if (json) print('summary', result);
    else showSummary(result);
    if (result.cancelled) process.exitCode = INTERRUPTED;
  } catch (error) {
    const code = error instanceof FramewellError ? error.code : 'bad-argument';
    const message = messageOf(stop.aborted ? stop.reason : error);
    if (json) print('error', { code: stop.aborted ? 'closed' : code, message });
    throw error;
  }
}

function print(type: string, fields: object): void {
  console.log(JSON.stringify({ type, ...fields }));
}

/** Merges the flags with the JSON from `--options`. Flags take precedence. */
function merged(
  scene: string | undefined,
  { options, set, audio, ...flags }: RenderFlags,
): Record<string, unknown> {
  const stored = options === undefined ? {} : readOptions(options);
  for (const name of ['output', 'codec', 'bitrate', 'alpha']) delete flags[name];
  return {
    ...stored,
    ...flags,
    ...(scene && { scene }),
    ...(outputs.length > 0 && { outputs }),
    ...(set && { settings: { ...(stored.settings as object), ...set } }),
    ...(!audio && { audio }),
  };
}

function showProgress({ frame, total, msPerFrame, timeLeft, speed }: MovieProgress): void {
  const rate = `${msPerFrame.toFixed(0)} ms a frame, ${speed.toFixed(2)}x`;
  drawBar(frame / total, `${frame}/${total}, ${rate}, ${Math.ceil(timeLeft)} s left`);
}

function showSummary(result: RenderResult): void {
  const { outputs, frames, width, height, fps, elapsed, retries, cancelled } = result;
  const facts = `${frames} frames of ${width}×${height} at ${Number(fps.toFixed(3))} fps in ${elapsed.toFixed(1)} s`;
  const stopped = cancelled ? '\nStopped after ' : '';
  const redrawn = retries > 0 ? `, ${retries} drawn again` : '';
  console.log([stopped + facts + redrawn, ...outputs].join('\n'));
}
