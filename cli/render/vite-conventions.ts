// What the modules of a Vite project expect of their bundler: https://vite.dev/guide/assets and /guide/env-and-mode.

import { readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import util from 'node:util';
import type { Plugin } from 'esbuild';

export const PUBLIC_FOLDER = 'public';

/** Imports that give a URL or, with `?raw`, the file's text. */
const ASSET =
  /\?(url|raw)$|\.(mp4|mov|webm|mkv|mp3|m4a|aac|wav|flac|ogg|opus|png|jpe?g|gif|svg|webp|avif|woff2?|ttf|otf)$/i;
const ENV_FILES = ['.env', '.env.local', '.env.production', '.env.production.local'];

/** Records each imported asset in `assets`, under the URL path that the page will request. */
export function viteConventions(assets: Map<string, string>): Plugin {
  return {
    name: 'vite-conventions',
    setup(bundler) {
      bundler.initialOptions.define = { 'import.meta.env': JSON.stringify(environment()) };
      bundler.initialOptions.loader = { '.css': 'empty' };
      bundler.onResolve({ filter: ASSET }, async ({ path, resolveDir, kind, pluginData }) => {
        // Skips the nested call that `bundler.resolve` makes below.
        if (pluginData) return undefined;
        const [name, query] = path.split('?');
        const inProject =
          name.startsWith('/') &&
          ['.', PUBLIC_FOLDER].map((root) => resolve(join(root, name))).find(isFile);
        const options = { resolveDir, kind, pluginData: true };
        const found = await bundler.resolve(inProject || name, options);
        const namespace = query === 'raw' ? 'raw' : 'url';
        return { errors: found.errors, path: found.path, namespace };
      });
      bundler.onLoad({ filter: /./, namespace: 'raw' }, ({ path }) => ({
        contents: readFileSync(path),
        loader: 'text',
      }));
      bundler.onLoad({ filter: /./, namespace: 'url' }, ({ path }) => {
        const url = `/@assets/${assets.size}/${encodeURIComponent(basename(path))}`;
        assets.set(url, path);
        return { contents: url, loader: 'text' };
      });
    },
  };
}

/** `import.meta.env` as in a production build. Only variables whose names start with VITE_ reach the page. */
function environment(): object {
  const texts = ENV_FILES.filter(isFile).map((file) => readFileSync(file, 'utf8'));
  const variables = [...texts.map((text) => util.parseEnv(text)), process.env]
    .flatMap((each) => Object.entries(each))
    .filter(([name]) => name.startsWith('VITE_'));
  const builtIn = { BASE_URL: '/', MODE: 'production', PROD: true, DEV: false, SSR: false };
  return { ...Object.fromEntries(variables), ...builtIn };
}

const isFile = (path: string): boolean => !!statSync(path, { throwIfNoEntry: false })?.isFile();
