// Serves the demo, and builds it afresh whenever the page is loaded.

import { context } from 'esbuild';
import { embedWorkers, TARGET } from './workers.mjs';

const demo = await context({
  entryPoints: ['demo/main.ts'],
  outdir: 'demo/build',
  bundle: true,
  sourcemap: true,
  format: 'esm',
  target: TARGET,
  write: false,
  plugins: [embedWorkers],
});
await demo.rebuild();
const { port } = await demo.serve({
  servedir: 'demo',
  host: '127.0.0.1',
  ...(process.env.PORT && { port: Number(process.env.PORT) }),
});
console.log(`The demo is at http://localhost:${port}/`);
