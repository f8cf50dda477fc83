import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Command } from 'commander';
import { isLoopback } from '../server/http/access.js';
import { createVideoServer } from '../server/index.js';
import { exitAfter, interruption } from './interruption.js';
import { repeated, wholeNumber } from './options.js';
import {
  conversionSettings,
  optionsFrom,
  setting,
  storeSettings,
  toggle,
  uploadSettings,
  withSettings,
  type StoreFlags,
} from './settings.js';

interface ServeFlags extends StoreFlags {
  port: number;
  host: string;
  token?: string;
  allowOrigin?: string[];
  allowHost?: string[];
  proxyAuthenticates?: boolean;
  resumable?: boolean;
}

const IDLE_MS = 120_000;

export const serveCommand = withSettings(
  new Command('serve').description('run the conversion server'),
  [
    setting('--port <number>', '0 picks a free one', wholeNumber).default(7350),
    setting('--host <address>', 'any but loopback needs a token').default('127.0.0.1'),
    setting('--token <secret>', 'what clients send as a Bearer token'),
    setting(
      '--allow-origin <origin>',
      'a site whose pages may use the server (repeatable)',
      repeated,
    ),
    setting('--allow-host <name>', 'a name by which the server is reached (repeatable)', repeated),
    toggle('--proxy-authenticates', 'a proxy on this machine lets only your users through'),
    toggle('--resumable', 'also take uploads by tus'),
  ],
  storeSettings(),
  uploadSettings(),
  conversionSettings(),
).action(serve);

async function serve(options: ServeFlags): Promise<void> {
  const { host, port, token, resumable, proxyAuthenticates } = options;
  if (!isLoopback(host) && !token) {
    throw new Error(
      `Listening on ${host} lets other machines in, so it needs --token or FRAMEWELL_TOKEN.`,
    );
  }
  const shared = optionsFrom(options);
  const videos = createVideoServer({
    ...shared,
    token,
    resumable,
    proxyAuthenticates,
    allowedOrigins: options.allowOrigin,
    allowedHosts: options.allowHost,
  });
  const stop = interruption();
  // By default Node cuts off every upload after five minutes. Here only an idle connection times out.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    if (request.url === '/health') request.url = '/videos/health';
    videos(request, response);
  }).setTimeout(IDLE_MS);
  try {
    await videos.ready;
    await once(server.listen(port, host), 'listening');
    const url = `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
    shared.log(`Listening on ${url}`, { level: 'info', url });
  } catch (error) {
    await videos.close();
    throw error;
  }
  if (!stop.aborted) await once(stop, 'abort');
  server.close().closeAllConnections();
  await exitAfter(videos.close());
}
