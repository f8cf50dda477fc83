import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Command, Option } from 'commander';
import { isLoopback } from '../server/http/access.js';
import { createVideoServer } from '../server/index.js';
import { byteCount, interruption, repeated, wholeNumber } from './options.js';

interface Options {
  data: string;
  port: number;
  host: string;
  token?: string;
  allowOrigin?: string[];
  allowHost?: string[];
  threads?: number;
  maxBytes?: number;
  maxPixels?: number;
  maxSeconds?: number;
  maxJobSeconds?: number;
  maxUserBytes?: number;
}

const IDLE_MS = 120_000;

export const serveCommand = new Command('serve')
  .description('run the conversion server')
  .option('--data <folder>', 'where videos are kept', 'framewell-data')
  .option('--port <number>', '0 picks a free one', wholeNumber, 7350)
  .option('--host <address>', 'any but loopback needs a token', '127.0.0.1')
  .addOption(
    new Option('--token <secret>', 'what clients send as a Bearer token').env('FRAMEWELL_TOKEN'),
  )
  .option('--allow-origin <origin>', 'a site whose pages may use the server (repeatable)', repeated)
  .option('--allow-host <name>', 'a name by which the server is reached (repeatable)', repeated)
  .option('--threads <number>', 'for a conversion (default: all cores but one)', wholeNumber)
  .option('--max-bytes <size>', 'of one upload (default: 2GB)', byteCount)
  .option('--max-pixels <number>', 'of one picture (default: 8192×4608)', wholeNumber)
  .option('--max-seconds <number>', "a video's length (default: 4 hours)", wholeNumber)
  .option('--max-job-seconds <number>', 'of one conversion (default: 8 hours)', wholeNumber)
  .option('--max-user-bytes <size>', 'of all stored videos (default: 100GB)', byteCount)
  .action(serve);

async function serve(options: Options): Promise<void> {
  const { data, host, port, token, threads } = options;
  if (!isLoopback(host) && !token) {
    throw new Error(
      `Listening on ${host} lets other machines in, so it needs --token or FRAMEWELL_TOKEN.`,
    );
  }
  const videos = createVideoServer({
    data,
    token,
    threads,
    allowedOrigins: options.allowOrigin,
    allowedHosts: options.allowHost,
    limits: {
      bytes: options.maxBytes,
      pixels: options.maxPixels,
      seconds: options.maxSeconds,
      jobSeconds: options.maxJobSeconds,
      userBytes: options.maxUserBytes,
    },
  });
  const stop = interruption();
  // Node would cut off any upload after five minutes. Here only a silent one is.
  const server = createServer({ requestTimeout: 0 }, videos).setTimeout(IDLE_MS);
  try {
    await once(server.listen(port, host), 'listening');
    const address = host.includes(':') ? `[${host}]` : host;
    console.log(`Listening on http://${address}:${(server.address() as AddressInfo).port}`);
    if (!stop.aborted) await once(stop, 'abort');
  } finally {
    server.close().closeAllConnections();
    await videos.close();
  }
}
