// The options shared by the commands that open a store. Each can also come from an environment variable.

import { Option, type Command } from 'commander';
import type { Limits } from '../server/limits.js';
import { printLine, type Log } from '../server/log.js';
import type { StoreOptions } from '../server/open-backends.js';
import { byteCount, wholeNumber } from './options.js';

export interface StoreFlags extends StoreOptions {
  queue?: string;
  threads?: number;
  log: 'text' | 'json';
  maxBytes?: number;
  maxPixels?: number;
  maxSeconds?: number;
  maxJobSeconds?: number;
  maxUserBytes?: number;
  maxUploadSeconds?: number;
}

/** An option with an environment variable: `--max-bytes` can also be given as `FRAMEWELL_MAX_BYTES`. */
export function setting<T>(
  flags: string,
  description: string,
  parse?: (text: string, earlier: T) => T,
): Option {
  const option = new Option(flags, description);
  if (parse) option.argParser(parse);
  const variable = variableOf(option);
  // Compose files pass an unset variable as an empty string. An empty token is kept, so that it is refused.
  if (process.env[variable] === '' && option.name() !== 'token') delete process.env[variable];
  return option.env(variable);
}

/** An on/off setting. Commander itself would treat any value of the variable, even `0`, as on. */
export function toggle(flag: string, description: string): Option {
  const variable = variableOf(new Option(flag));
  const isOn = /^(1|true|yes)$/i.test(process.env[variable] ?? '');
  return new Option(flag, `${description} (env: ${variable}=1)`).default(isOn || undefined);
}

const variableOf = (option: Option): string =>
  `FRAMEWELL_${option.name().toUpperCase().replaceAll('-', '_')}`;

export const storeSettings = (): Option[] => [
  setting('--data <folder>', 'where videos are kept (default: framewell-data)'),
  setting('--store <url>', 's3://bucket or s3://bucket/prefix, in place of the folder'),
  setting('--endpoint <url>', 'of an S3-compatible service'),
];

export const threadsSetting = (): Option =>
  setting('--threads <number>', 'for a conversion (default: all cores but one)', wholeNumber);

export const conversionSettings = (): Option[] => [
  setting('--queue <url>', 'redis://…, through which servers hand jobs to workers'),
  threadsSetting(),
  setting('--max-pixels <number>', 'of one picture (default: 8192×4608)', wholeNumber),
  setting('--max-seconds <number>', "a video's length (default: 4 hours)", wholeNumber),
  setting('--max-job-seconds <number>', 'of one conversion (default: 8 hours)', wholeNumber),
  setting('--log <format>', 'of the lines on standard output')
    .choices(['text', 'json'])
    .default('text'),
];

export const uploadSettings = (): Option[] => [
  setting('--max-bytes <size>', 'of one upload (default: 2GB)', byteCount),
  setting('--max-user-bytes <size>', 'of all stored videos (default: 100GB)', byteCount),
  setting(
    '--max-upload-seconds <number>',
    'until a resumable upload expires (default: a day)',
    wholeNumber,
  ),
];

export function withSettings(command: Command, ...groups: Option[][]): Command {
  return groups.flat().reduce((built, option) => built.addOption(option), command);
}

export function optionsFrom(
  settings: StoreFlags,
): StoreOptions & Pick<StoreFlags, 'queue' | 'threads'> & { limits: Partial<Limits>; log: Log } {
  const { store, endpoint, queue, threads } = settings;
  const limits = {
    bytes: settings.maxBytes,
    pixels: settings.maxPixels,
    seconds: settings.maxSeconds,
    jobSeconds: settings.maxJobSeconds,
    userBytes: settings.maxUserBytes,
    uploadSeconds: settings.maxUploadSeconds,
  };
  const data = settings.data || (store ? undefined : 'framewell-data');
  return {
    data,
    store,
    endpoint,
    queue: queue || undefined,
    threads,
    limits,
    log: settings.log === 'json' ? printJson : printLine,
  };
}

export const printJson: Log = (message, fields) =>
  console.log(JSON.stringify({ time: new Date(), message, ...fields }));
