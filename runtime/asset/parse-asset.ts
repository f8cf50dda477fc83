import { TOLERANCE } from '../../core/time.js';
import { clipEnd, type Clip, type VideoAsset } from './asset.js';
import { fitEdges, holdsAFrame, toMilliseconds } from './edges.js';
import { FLAG, FRACTION, ID, JsonChecker, LIST, SRC, TEXT, VERSION_1 } from './json-checker.js';
import { numberThat, optional, type Fields, type Rule } from './json-checker.js';

const PIXELS = numberThat('a whole number above 0', (n) => Number.isInteger(n) && n > 0);
const POSITIVE = numberThat('a number above 0', (n) => n > 0);

const ASSET: Record<keyof VideoAsset, Rule> = {
  version: VERSION_1,
  id: ID,
  name: TEXT,
  src: SRC,
  width: PIXELS,
  height: PIXELS,
  duration: POSITIVE,
  frameRate: POSITIVE,
  hasAudio: FLAG,
  hasAlpha: optional(FLAG),
  volume: FRACTION,
  loop: FLAG,
  clips: LIST,
};

/**
 * Validates an asset, given as JSON text or as parsed data, and returns it. Fields that the host added are kept. It
 * throws `bad-asset`, naming the first field that is wrong.
 */
export function parseAsset(json: unknown): VideoAsset {
  const check = new JsonChecker('asset', 'bad-asset');
  return checkedAsset(check, check.root(json), '');
}

/** `prefix` is the path to the asset in the JSON that `check` is for. */
export function checkedAsset(check: JsonChecker, data: Fields, prefix: string): VideoAsset {
  const { volume = 1, loop = true, clips: given = [] } = data;
  const asset = check.fields<VideoAsset>({ ...data, volume, loop, clips: given }, ASSET, prefix);
  const clips = asset.clips.map((clip, i) =>
    checkedClip(check, asset, clip, `${prefix}clips[${i}]`),
  );
  check.uniqueIds(`${prefix}clips`, clips);
  return { ...asset, clips };
}

function checkedClip(check: JsonChecker, asset: VideoAsset, value: unknown, path: string): Clip {
  const inside = numberThat(
    `a number of seconds from 0 to ${asset.duration}`,
    (n) => n >= 0 && n <= asset.duration + TOLERANCE,
  );
  const rules = { id: ID, name: TEXT, start: inside, end: inside };
  const clip = check.fields<Clip>(check.object(path, value), rules, `${path}.`);
  const [start, end] = [toMilliseconds(clip.start), clipEnd(asset, clip)];
  const roundedEnd = end >= asset.duration - TOLERANCE ? asset.duration : toMilliseconds(end);
  if (!holdsAFrame(asset, start, roundedEnd)) {
    throw check.wrong(`${path}.end`, `at least a frame after its start of ${clip.start}`, clip.end);
  }
  return { ...clip, ...fitEdges(asset, { start, end }, 'end') };
}
