import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { RECIPES } from './recipes.mjs';
import { MATROSKA } from './recipes-matroska.mjs';
import { TRANSPARENT } from './recipes-transparent.mjs';
import { UNUSUAL } from './recipes-unusual.mjs';

/** Real files from other projects, which stay outside this one. Tests of them skip without it. */
export const SHARED_MEDIA = resolve('../shared/media');

/** Makes each file once, in a folder that goes out of use when one of the `sources` or the `edition` changes. */
export function mediaMaker(recipes, sources, edition = '') {
  const hash = createHash('sha256').update(edition);
  for (const source of sources) hash.update(readFileSync(source));
  const folder = resolve('.cache/media', hash.digest('hex').slice(0, 8));
  mkdirSync(folder, { recursive: true });

  const making = new Map();
  async function make(name) {
    const path = `${folder}/${name}`;
    if (!existsSync(path) && Object.hasOwn(recipes, name)) {
      const partial = `${folder}/${process.pid}-${name}`;
      await recipes[name](partial, made);
      renameSync(partial, path);
    }
    return path;
  }
  function made(name) {
    if (!making.has(name)) making.set(name, make(name));
    return making.get(name);
  }
  return made;
}

const recipeFiles = readdirSync('test/support')
  .filter((name) => name.startsWith('recipe'))
  .map((name) => `test/support/${name}`);

const made = mediaMaker(
  {
    ...RECIPES,
    ...UNUSUAL,
    ...MATROSKA,
    ...TRANSPARENT,
  },
  [...recipeFiles, 'test/support/ffmpeg.mjs', 'core/formats/preview.ts'],
  which.sync('ffmpeg'),
);

/** Its script needs an ffmpeg older than 9, so what one has made serves the others too. */
const madeAwkward = mediaMaker(
  { awkward: (out) => promisify(execFile)('bash', [`${SHARED_MEDIA}/awkward.sh`, out]) },
  [],
);

/** The path of `NAME` from the recipes, `shared/NAME`, `reported/NAME` or `awkward/NAME`. It may not exist. */
export async function mediaPath(name) {
  if (name.startsWith('shared/')) return `${SHARED_MEDIA}/${basename(name)}`;
  if (name.startsWith('reported/')) return `${SHARED_MEDIA}/reported/${basename(name)}`;
  if (!name.startsWith('awkward/')) return made(basename(name));
  return `${await madeAwkward('awkward').catch(() => SHARED_MEDIA + '/absent')}/${basename(name)}`;
}
