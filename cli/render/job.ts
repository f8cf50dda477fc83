// A render's options, from the command line or from JSON, checked before anything starts.

import { readFileSync, statSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { badArgument, messageOf } from '../../core/errors.js';
import { CODECS, type Codec } from './formats.js';

/** An output as the user gives it. */
export interface OutputRequest {
  path: string;
  codec?: string;
  bitrate?: string | number;
  alpha?: boolean;
}

export interface Output {
  /** For PNG frames, the file name has `####` where the frame number goes. */
  path: string;
  codecName: string;
  codec: Codec;
  alpha: boolean;
  bitrate?: number;
}

export interface Job {
  scene: string;
  /** The text of the scene's file, if that is a sequence's JSON. */
  sequence?: string;
  outputs: Output[];
  /** The options for `renderMovie`, which checks their values. */
  movie: Record<string, unknown>;
  overwrite?: boolean;
  resume?: boolean;
  json?: boolean;
  chrome?: string;
  port?: number;
}

const MOVIE_OPTIONS = {
  fps: 'number',
  resolution: 'string',
  width: 'number',
  height: 'number',
  wrongSize: 'string',
  start: 'number',
  end: 'number',
  duration: 'number',
  warmUp: 'number',
  samples: 'number',
  shutter: 'number',
  shutterPhase: 'string',
  shutterSamples: 'number',
  settings: 'object',
  audio: 'boolean',
  timeout: 'number',
};
const JOB_OPTIONS = {
  scene: 'string',
  outputs: 'list',
  overwrite: 'boolean',
  resume: 'boolean',
  json: 'boolean',
  chrome: 'string',
  port: 'number',
};
const OUTPUT_OPTIONS = {
  path: 'string',
  codec: 'string',
  bitrate: 'string or number',
  alpha: 'boolean',
};

/** Reads `--options`, which is JSON text, the path of a JSON file, or `-` for standard input. */
export function readOptions(given: string): Record<string, unknown> {
  try {
    const text = given.trimStart().startsWith('{') ? given : readText(given === '-' ? 0 : given);
    return checked(JSON.parse(text), { ...MOVIE_OPTIONS, ...JOB_OPTIONS });
  } catch (error) {
    throw badArgument(`The options cannot be read. ${messageOf(error)}`);
  }
}

function readText(file: string | number): string {
  const bytes = readFileSync(file);
  // PowerShell saves as UTF-16. The decoder drops a byte order mark.
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0]] ?? 'utf-8';
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

function readSequence(path: string): string {
  try {
    return readText(path);
  } catch (error) {
    throw badArgument(`${path} cannot be read as UTF-8 or UTF-16 text. ${messageOf(error)}`);
  }
}

/** Whether a job asks only for a sequence as one H.264 file, which can then be exported by copying. */
export function isPlainExport({ sequence, outputs, movie }: Job): boolean {
  const [{ codecName, bitrate }, ...others] = outputs;
  const changesFrames = Object.keys(movie).some((name) => name !== 'audio' && name !== 'timeout');
  return (
    sequence !== undefined &&
    codecName === 'h264' &&
    !bitrate &&
    others.length === 0 &&
    !changesFrames
  );
}

export function jobOf(options: Record<string, unknown>): Job {
  const given = options as Partial<Omit<Job, 'outputs'>> & { outputs?: unknown[] };
  const { scene, outputs: requests = [], overwrite, resume, json, chrome, port, ...movie } = given;
  if (!scene)
    throw badArgument("Name a scene: a module, an HTML file, a URL or a sequence's JSON file.");
  if (!/^https?:/.test(scene) && !statSync(scene, { throwIfNoEntry: false })?.isFile())
    throw badArgument(`${scene} does not exist.`);
  if (requests.length === 0) throw badArgument('Name an output, such as -o movie.mp4.');
  const outputs = requests
    .map((request) => (typeof request === 'string' ? { path: request } : request))
    .map((request) => outputOf(checked<OutputRequest>(request, OUTPUT_OPTIONS)));
  const twice = outputs.map(({ path }) => path).find((path, i, paths) => paths.indexOf(path) < i);
  if (twice) throw badArgument(`${twice} is named twice.`);
  if (resume && (overwrite || outputs.some(({ codec }) => codec.extension !== '.png')))
    throw badArgument('--resume works only on PNG frames, and not together with --overwrite.');
  const sequence = /^(?!https?:).*\.json$/i.test(scene) ? readSequence(scene) : undefined;
  return { scene, sequence, outputs, movie, overwrite, resume, json, chrome, port };
}

function outputOf({ path: given, codec: name, alpha, bitrate }: OutputRequest): Output {
  if (!given) throw badArgument('An output needs a path.');
  const isFolder =
    /[\\/]$/.test(given) || statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const withHashes = given.replace(/%0?(\d*)d(?=[^\\/]*\.png$)/i, (_, digits: string) =>
    '#'.repeat(Number(digits || 1)),
  );
  const path = resolve(isFolder ? join(given, 'frame_####.png') : withHashes);
  const extension = extname(path).toLowerCase();
  const names = Object.keys(CODECS).filter((each) => CODECS[each].extension === extension);
  if (names.length === 0)
    throw badArgument(`${given} must end in .mp4, .mov, .mkv, ####.png or /.`);
  if (extension === '.png' && !/#[^\\/]*$/.test(path))
    throw badArgument(`${given} needs #### or %04d where the frame's number goes.`);

  const codecName = name ?? names[0];
  if (!names.includes(codecName))
    throw badArgument(`The codec of ${given} must be ${names.join(' or ')}, not ${codecName}.`);
  const codec = CODECS[codecName];
  if (alpha && !codec.alpha)
    throw badArgument(`${codecName} has no alpha. Use prores4444, cineform or PNG.`);
  if (bitrate !== undefined && !codec.quality) throw badArgument(`${codecName} takes no bitrate.`);
  const bits = bitrate === undefined ? undefined : parseBitrate(String(bitrate));
  return { path, codecName, codec, alpha: alpha === true || !codec.opaque, bitrate: bits };
}

function parseBitrate(text: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([km])?$/i.exec(text) ?? [];
  const bits = Math.round(Number(count) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1));
  if (bits >= 1e4 && bits <= 1e9) return bits;
  throw badArgument(`A bitrate is from 10k to 1000M, such as 20M, not ${text}.`);
}

/** Drops null fields, and throws for a field whose name or type does not match `types`. */
function checked<T>(value: unknown, types: Record<string, string>): T {
  const typeOf = (each: unknown): string => (Array.isArray(each) ? 'list' : typeof each);
  if (!value || typeOf(value) !== 'object')
    throw badArgument(`Expected an object, not ${JSON.stringify(value)}.`);
  const entries = Object.entries(value).filter(([, each]) => each !== null);
  for (const [name, each] of entries) {
    if (!Object.hasOwn(types, name))
      throw badArgument(`"${name}" is not one of ${Object.keys(types).join(', ')}.`);
    if (!types[name].includes(typeOf(each)))
      throw badArgument(`"${name}" must be of type ${types[name]}, not ${JSON.stringify(each)}.`);
  }
  return Object.fromEntries(entries) as T;
}
