import { parseAsset, setKey, type Curve } from 'framewell';
import { LOOKS, TRACKS, type Item, type Project } from './project.js';

type JsonObject = Record<string, unknown>;
type Rules = Record<string, (value: unknown) => boolean>;

const text = (value: unknown): boolean => typeof value === 'string';
const from =
  (low: number, high = 86_400) =>
  (value: unknown) =>
    typeof value === 'number' && value >= low && value <= high;

const TIMED: Rules = { id: text, at: from(0), length: from(0.01) };
const FADING: Rules = { fadeIn: from(0), fadeOut: from(0) };
const AUDIBLE: Rules = { volume: from(0, 1), soundIn: from(0), soundOut: from(0) };
const KINDS: Record<Item['kind'], Rules> = {
  video: {
    ...FADING,
    ...AUDIBLE,
    clip: (id) => id === null || text(id),
    curve: Array.isArray,
    tint: (tint) => /^#[\da-f]{6}$/i.test(tint as string),
    look: (look) => LOOKS.some((each) => each === look),
  },
  title: { ...FADING, text, size: from(0.01, 1) },
  music: { ...AUDIBLE, name: text, src: text, offset: from(0) },
};

/** Reads a saved project, or throws an error that names the first thing wrong with it. */
export function parseProject(json: string): Project {
  const data = JSON.parse(json.trim()) as JsonObject | null;
  if (Number(data?.version) > 1) throw new Error('It was saved by a newer version.');
  check(
    data,
    {
      version: (version) => version === 1,
      name: text,
      assets: Array.isArray,
      items: Array.isArray,
    },
    '',
  );
  const assets = (data.assets as unknown[]).map(parseAsset);
  const ids = new Set();
  const items = (data.items as (JsonObject | null)[]).map((item, i) => {
    const path = `items[${i}].`;
    check(item, { kind: (kind) => Object.hasOwn(KINDS, kind as string) }, path);
    check(
      item,
      {
        ...TIMED,
        ...KINDS[item.kind as Item['kind']],
        track: (track) => TRACKS[track as number]?.kind === item.kind && typeof track === 'number',
      },
      path,
    );
    check(item, { id: (id) => ids.size < ids.add(id).size }, path);
    if (item.kind !== 'video') return item;
    check(item, { asset: (id) => assets.some((asset) => asset.id === id) }, path);
    return { ...item, curve: (item.curve as Curve).reduce<Curve>(setKey, []) };
  });
  return { ...data, assets, items } as unknown as Project;
}

/** Reads a text file as UTF-8, or as UTF-16 if it has a byte order mark, which some Windows tools write. */
export async function textOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0]] ?? 'utf-8', {
    fatal: true,
  }).decode(bytes);
}

function check(data: JsonObject | null, rules: Rules, path: string): asserts data is JsonObject {
  const wrong = Object.keys(rules).find((name) => !rules[name](data?.[name]));
  if (wrong)
    throw new Error(
      `Its ${path}${wrong} is ${JSON.stringify(data?.[wrong])?.slice(0, 40) ?? 'missing'}.`,
    );
}
