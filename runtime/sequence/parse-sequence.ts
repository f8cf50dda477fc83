import { DAY } from '../../core/time.js';
import type { VideoAsset } from '../asset/asset.js';
import { EASES } from '../asset/curve.js';
import { FLAG, FRACTION, ID, JsonChecker, LIST, SRC, VERSION_1 } from '../asset/json-checker.js';
import { isObject, numberThat, optional, type Fields, type Rule } from '../asset/json-checker.js';
import { checkedAsset } from '../asset/parse-asset.js';
import { isVideo, type Sequence, type SequenceItem, type VideoItem } from './sequence.js';

type FieldRules = Record<string, Rule>;

const between = (low: number, high: number): Rule =>
  numberThat(`a number from ${low} to ${high}`, (n) => n >= low && n <= high);
const wholeBetween = (low: number, high: number): Rule =>
  numberThat(`a whole number from ${low} to ${high}`, (n) => n % 1 === 0 && n >= low && n <= high);
const oneOf = (names: unknown[]): Rule => [
  `one of ${names.join(', ')}`,
  (name) => names.includes(name),
];
const allOptional = (rules: FieldRules): FieldRules =>
  Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, optional(rule)]));

const SECONDS = between(0, DAY);
const LENGTH = numberThat(`a number of seconds above 0, up to ${DAY}`, (n) => n > 0 && n <= DAY);
const KEYS: Rule = ['a list of one or more keys', (keys) => Array.isArray(keys) && keys.length > 0];
const KEY_TIME = between(-2 * DAY, 2 * DAY);
const EASE = oneOf(Object.keys(EASES));
const [SIDE, COORDINATE] = [wholeBetween(1, 8192), between(-32_768, 32_768)];
const EXTENT = between(1, 32_768);

const SEQUENCE = {
  version: VERSION_1,
  width: SIDE,
  height: SIDE,
  frameRate: between(1, 240),
  assets: LIST,
  items: LIST,
};
const PICTURE = allOptional({
  fadeIn: SECONDS,
  fadeOut: SECONDS,
  opacity: FRACTION,
  rotation: numberThat('a number of radians', () => true),
  tint: [
    'three numbers from 0 to 1',
    (tint) => Array.isArray(tint) && tint.length === 3 && tint.every(FRACTION[1]),
  ],
  shader: [
    'a shader, with its code and params',
    (shader) => isObject(shader) && typeof shader.code === 'string' && isObject(shader.params),
  ],
});
const MEDIA = allOptional({
  volume: FRACTION,
  audioFadeIn: SECONDS,
  audioFadeOut: SECONDS,
  offset: between(-DAY, DAY),
  curve: KEYS,
  speeds: KEYS,
});
const KINDS: Record<string, FieldRules> = {
  video: { length: optional(LENGTH), ...PICTURE, ...MEDIA },
  audio: { src: SRC, length: LENGTH, ...MEDIA },
  image: { src: SRC, length: LENGTH, ...PICTURE },
  drawn: { length: LENGTH, animated: optional(FLAG), offset: MEDIA.offset, ...PICTURE },
};
const ITEM = {
  id: ID,
  kind: optional(oneOf(Object.keys(KINDS))),
  at: SECONDS,
  track: optional(wholeBetween(0, 999)),
};
const POSITION = { x: COORDINATE, y: COORDINATE, width: EXTENT, height: EXTENT };
const KEY_RULES = {
  curve: { at: KEY_TIME, time: KEY_TIME, ease: EASE },
  speeds: { at: KEY_TIME, speed: between(-100, 100), ease: optional(EASE) },
};

/** Each field by its name in lower case, and by what people would guess. */
const SPELLINGS = new Map([
  ...Object.keys(KINDS.video).map((name) => [name.toLowerCase(), name] as const),
  ['speed', 'speeds'],
  ['duration', 'length'],
]);

const check = new JsonChecker('sequence', 'bad-sequence');

/**
 * Validates a sequence, given as JSON text or as parsed data, and returns it. Fields that the host added are kept. It
 * throws `bad-sequence`, naming the first field that is wrong.
 */
export function parseSequence(json: unknown): Sequence {
  const sequence = check.fields<Sequence>(check.root(json), SEQUENCE, '');
  const assets = sequence.assets.map((asset, i) =>
    checkedAsset(check, check.object(`assets[${i}]`, asset), `assets[${i}].`),
  );
  check.uniqueIds('assets', assets);
  const byId = new Map(assets.map((asset) => [asset.id, asset]));
  for (const [i, item] of sequence.items.entries()) checkItem(item, `items[${i}]`, byId);
  check.uniqueIds('items', sequence.items);
  return { ...sequence, assets };
}

function checkItem(value: unknown, path: string, assets: Map<string, VideoAsset>): void {
  const data = check.object(path, value);
  const item = check.fields<SequenceItem>(data, ITEM, `${path}.`);
  const rules = KINDS[item.kind ?? 'video'];
  if (!item.kind && 'src' in data && !('asset' in data))
    throw check.wrong(`${path}.kind`, 'audio or image beside a src', undefined);
  if (item.kind !== 'drawn') checkSpelling(data, rules, path);
  check.fields(data, rules, `${path}.`);
  if (item.kind !== 'audio' && item.position !== undefined)
    check.fields(check.object(`${path}.position`, item.position), POSITION, `${path}.position.`);
  if (isVideo(item)) checkClip(item, path, assets.get(item.asset));
  else if (item.kind !== 'audio') return;

  if (item.curve && item.speeds)
    throw check.wrong(`${path}.speeds`, 'left out beside a curve', item.speeds);
  const name = item.curve ? 'curve' : 'speeds';
  item[name]?.forEach((key, i, keys) => {
    const keyPath = `${path}.${name}[${i}]`;
    check.fields(check.object(keyPath, key), KEY_RULES[name], `${keyPath}.`);
    if (i > 0 && key.at <= keys[i - 1].at)
      throw check.wrong(`${keyPath}.at`, 'after the key before it', key.at);
  });
}

/** A host's own fields are kept, so a misspelt one would otherwise be ignored in silence. */
function checkSpelling(data: Fields, rules: FieldRules, path: string): void {
  for (const given of Object.keys(data)) {
    const meant = SPELLINGS.get(given.toLowerCase().replace(/[-_]/g, ''));
    if (meant && meant in rules && !(meant in data))
      throw check.wrong(`${path}.${given}`, `called ${meant}`, data[given]);
  }
}

function checkClip({ asset: id, clip = null }: VideoItem, path: string, asset?: VideoAsset): void {
  if (!asset) throw check.wrong(`${path}.asset`, 'the id of one of its assets', id);
  if (clip !== null && !asset.clips.some((each) => each.id === clip))
    throw check.wrong(`${path}.clip`, `null or the id of a clip of "${asset.name}"`, clip);
}
