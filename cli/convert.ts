import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Command } from 'commander';
import { convert } from '../server/convert/convert.js';
import { checkFfmpeg } from '../server/ffmpeg/check-ffmpeg.js';
import { limitsWith } from '../server/limits.js';
import { rename } from '../server/store/durable.js';
import { interruptible } from './interruption.js';
import { wholeNumber } from './options.js';
import { drawBar } from './progress-bar.js';

interface ConvertFlags {
  output: string;
  overwrite?: boolean;
  threads?: number;
}

export const convertCommand = new Command('convert')
  .description('convert one video')
  .argument('<video>')
  .requiredOption('-o, --output <file>', 'the MP4 to write')
  .option('--overwrite', 'replace that file if it exists')
  .option('--threads <number>', '(default: all cores but one)', wholeNumber)
  .action((source: string, options: ConvertFlags) =>
    interruptible((signal) => convertFile(source, options, signal)),
  );

async function convertFile(
  source: string,
  { output, overwrite, threads }: ConvertFlags,
  signal: AbortSignal,
): Promise<void> {
  const absent = [source, dirname(output)].find((path) => !existsSync(path));
  if (absent) throw new Error(`${absent} does not exist.`);
  if (resolve(source) === resolve(output))
    throw new Error('The output must be another file than the video.');
  if (existsSync(output) && !overwrite)
    throw new Error(`${output} exists. Add --overwrite to replace it.`);
  checkFfmpeg();

  const target = `${output}.${process.pid}.partial`;
  const limits = limitsWith({ pixels: Infinity, seconds: Infinity });
  try {
    const info = await convert({
      source,
      target,
      limits,
      threads,
      signal,
      onProgress: drawBar,
    });
    await rename(target, output);
    drawBar(1);
    const rate = Number(info.frameRate.toFixed(3));
    const facts = `${info.width}×${info.height}, ${info.duration.toFixed(2)} s, ${rate} fps`;
    console.log(`${output}: ${facts}${info.copied ? ', copied as it was' : ''}`);
    if (info.warning) console.error(`warning: ${info.warning}`);
  } finally {
    await rm(target, { force: true });
  }
}
