// The demo's build. Run as a script, it writes static files that keep videos in the browser.

import { cp } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { embedWorkers, TARGET } from './workers.mjs';

/** esbuild's options. `server` is the path of a conversion server, or null. */
export const demoOptions = (server) => ({
  entryPoints: ['demo/main.ts'],
  bundle: true,
  format: 'esm',
  target: TARGET,
  define: { SERVER: JSON.stringify(server) },
  plugins: [embedWorkers],
});

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const outdir = process.argv[2] ?? 'demo-site';
  await build({ ...demoOptions(null), outdir, minify: true, splitting: true });
  for (const name of ['index.html', 'style.css', 'media'])
    await cp(`demo/${name}`, `${outdir}/${name}`, { recursive: true });
  console.log(`Put ${outdir}/ on any static host, over https.`);
}
