import { FramewellError, messageOf } from '../../core/errors.js';
import { TOLERANCE } from '../../core/time.js';
import { clipEnd, type Clip, type VideoAsset } from './asset.js';
import { fitEdges, holdsAFrame, toMilliseconds } from './edges.js';

type Fields = Record<string, unknown>;
type Rule = [expected: string, holds: (value: unknown) => boolean];

const numberThat = (expected: string, holds: (value: number) => boolean): Rule => [
  expected,
  (value) => Number.isFinite(value) && holds(value as number),
];
const TEXT: Rule = ['text', (value) => typeof value === 'string'];
const ID: Rule = ['text that is not empty', (value) => typeof value === 'string' && value !== ''];
const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];
const PIXELS = numberThat('a whole number above 0', (n) => Number.isInteger(n) && n > 0);
const POSITIVE = numberThat('a number above 0', (n) => n > 0);

const ASSET: Record<keyof VideoAsset, Rule> = {
  version: ['1 (a later one needs a newer framewell)', (value) => value === 1],
  id: ID,
  name: TEXT,
  src: [
    'a URL or library:<id>, and no blob: URL, which ends with its page',
    (value) => typeof value === 'string' && !/^\s*(blob:|$)/i.test(value),
  ],
  width: PIXELS,
  height: PIXELS,
  duration: POSITIVE,
  frameRate: POSITIVE,
  hasAudio: FLAG,
  hasAlpha: [FLAG[0], (value) => value === undefined || FLAG[1](value)],
  volume: numberThat('a number from 0 to 1', (n) => n >= 0 && n <= 1),
  loop: FLAG,
  clips: ['a list', Array.isArray],
};

/**
 * Validates an asset, given as JSON text or as parsed data, and returns it. Fields that the host added are kept. It
 * throws `bad-asset`, naming the first field that is wrong.
 */
export function parseAsset(json: unknown): VideoAsset {
  const data = objectAt('it', typeof json === 'string' ? parseJson(json) : json);
  const { volume = 1, loop = true, clips = [] } = data;
  const asset = checked<VideoAsset>({ ...data, volume, loop, clips }, ASSET, '');
  const ids = new Set<string>();
  return {
    ...asset,
    clips: asset.clips.map((value, i) => {
      const clip = parseClip(asset, value, `clips[${i}]`);
      if (ids.has(clip.id)) throw wrong(`clips[${i}].id`, "unlike every other clip's", clip.id);
      ids.add(clip.id);
      return clip;
    }),
  };
}

function parseClip(asset: VideoAsset, value: unknown, path: string): Clip {
  const inside = numberThat(
    `a number of seconds from 0 to ${asset.duration}`,
    (n) => n >= 0 && n <= asset.duration + TOLERANCE,
  );
  const rules = { id: ID, name: TEXT, start: inside, end: inside };
  const clip = checked<Clip>(objectAt(path, value), rules, `${path}.`);
  const [start, end] = [toMilliseconds(clip.start), clipEnd(asset, clip)];
  const roundedEnd = end >= asset.duration - TOLERANCE ? asset.duration : toMilliseconds(end);
  if (!holdsAFrame(asset, start, roundedEnd)) {
    throw wrong(`${path}.end`, `at least a frame after its start of ${clip.start}`, clip.end);
  }
  return { ...clip, ...fitEdges(asset, { start, end }, 'end') };
}

function checked<T>(data: Fields, rules: Record<keyof T, Rule>, prefix: string): T {
  for (const [field, [expected, holds]] of Object.entries<Rule>(rules)) {
    if (!holds(data[field])) throw wrong(prefix + field, expected, data[field]);
  }
  return data as T;
}

function objectAt(path: string, value: unknown): Fields {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Fields;
  throw wrong(path, 'an object', value);
}

function parseJson(text: string): unknown {
  try {
    // Trimming also removes the byte order mark that Windows editors write.
    return JSON.parse(text.trim());
  } catch (cause) {
    throw new FramewellError('bad-asset', `The asset is not JSON: ${messageOf(cause)}`, { cause });
  }
}

function wrong(path: string, expected: string, value: unknown): FramewellError {
  const shown = typeof value === 'number' ? String(value) : JSON.stringify(value)?.slice(0, 60);
  const message = `The asset is not valid: ${path} must be ${expected}, but is ${shown ?? 'missing'}.`;
  return new FramewellError('bad-asset', message);
}
