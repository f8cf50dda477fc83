import { SourceMap, type SourceMapPayload } from 'node:module';
import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, formatMessages, type BuildFailure, type Plugin } from 'esbuild';
import { FramewellError } from '../../core/errors.js';
import { viteConventions } from './vite-conventions.js';

/** The script that a render runs in its page. */
export interface Script {
  text: string;
  /** The files that it imports as URLs, by their path on the server. */
  assets: Map<string, string>;
  /** Maps a position in the script to `file:line:column` in the source. Undefined inside framewell's own code. */
  sourcePositionOf(line: number, column: number): string | undefined;
}

const KIT = fileURLToPath(new URL('../..', import.meta.url));

/** Resolves `framewell` to this copy, so a scene need not install it and shares it with the code that renders. */
const thisKit: Plugin = {
  name: 'this-kit',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^framewell($|\/)/ }, ({ path }) => ({
      path: fileURLToPath(import.meta.resolve(path)),
    })),
};

/** Bundles the driver in page.ts, and with it a scene's `module`, which may be TypeScript and import packages. */
export async function bundleScript(module?: string): Promise<Script> {
  const load = module ? `() => import(${JSON.stringify(resolve(module))})` : 'undefined';
  const contents = `import { driver } from ${JSON.stringify(resolve(KIT, 'cli/render/page.js'))};
    export const { render, exportFile, cancel, longestWait } = driver;
    export const prepare = (options) => driver.prepare(options, ${load});`;
  const assets = new Map<string, string>();
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    outfile: 'script.js',
    bundle: true,
    format: 'esm',
    target: 'es2022',
    sourcemap: 'external',
    write: false,
    logLevel: 'silent',
    plugins: [viteConventions(assets), thisKit],
  }).catch(async ({ errors }: BuildFailure) => {
    const message = (await formatMessages(errors, { kind: 'error' })).join('').trim();
    throw new FramewellError('scene-failed', message);
  });

  const [mapText, text] = ['.map', '.js'].map(
    (end) => outputFiles.find(({ path }) => path.endsWith(end))!.text,
  );
  const map = new SourceMap(JSON.parse(mapText) as SourceMapPayload);
  return {
    text,
    assets,
    sourcePositionOf(line, column) {
      const origin = map.findOrigin(line, column);
      if (!('fileName' in origin) || resolve(origin.fileName).startsWith(KIT)) return undefined;
      return `${relative('.', origin.fileName)}:${origin.lineNumber}:${origin.columnNumber}`;
    },
  };
}
