import type { IncomingMessage, ServerResponse } from 'node:http';
import { create as contentDisposition } from 'content-disposition';
import { badArgument, FramewellError } from '../../core/errors.js';
import type { FileKind, Key, StoredVideo } from '../store/store.js';
import type { Videos } from '../videos.js';

/** Takes uploads by tus. */
export interface ResumableUploads {
  /** `name` identifies an existing upload. It is undefined for a request that creates one. */
  handle(
    request: IncomingMessage,
    response: ServerResponse,
    owner: string,
    name?: string,
  ): Promise<void>;
  removeExpired(): Promise<void>;
}

export interface Services {
  videos: Videos;
  resumable?: ResumableUploads;
}

export interface Exchange extends Services {
  request: IncomingMessage;
  response: ServerResponse;
  query: URLSearchParams;
  key: Key;
  /** What follows the id in the path. */
  part?: string;
}

type Methods = Partial<Record<string, (exchange: Exchange) => Promise<void>>>;

const LONGEST_PAGE = 200;

/** By the path after `/videos`, and then by method. */
const ROUTES: Partial<Record<string, Methods>> = {
  '': { GET: list, POST: upload },
  '/ID': {
    GET: async (exchange) => sendRecord(exchange, 200, await exchange.videos.find(exchange.key)),
    async DELETE({ response, videos, key }) {
      await videos.remove(key);
      response.writeHead(204).end();
    },
  },
  '/ID/convert': {
    POST: async (exchange) =>
      sendRecord(exchange, 200, await exchange.videos.convert(exchange.key)),
  },
  '/ID/video': { GET: (exchange) => sendPart(exchange, 'video', 'video/mp4') },
  '/ID/poster': { GET: (exchange) => sendPart(exchange, 'poster', 'image/jpeg') },
  // Always sent as plain bytes, so that a browser never runs an uploaded HTML or SVG file.
  '/ID/source': { GET: (exchange) => sendPart(exchange, 'source', 'application/octet-stream') },
  '/uploads': { POST: tus, OPTIONS: tus },
  '/uploads/NAME': { HEAD: tus, PATCH: tus, DELETE: tus },
};

export function routeAt(id?: string, part?: string): Methods | undefined {
  if (id === 'uploads') return ROUTES[part ? '/uploads/NAME' : '/uploads'];
  return ROUTES[id ? `/ID${part ? `/${part}` : ''}` : ''];
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, {
    'Content-Type': 'application/json; charset=utf-8',
    'Cache-Control': 'no-store',
  });
  response.end(JSON.stringify(value));
}

/** Only a failing store gives a 503: without its queue, a server can still take uploads and serve videos. */
export async function sendHealth(response: ServerResponse, { videos }: Services): Promise<void> {
  const health = await videos.health();
  sendJson(response, health.store ? 200 : 503, health);
}

async function sendRecord(
  { response, videos }: Exchange,
  status: number,
  video: StoredVideo,
): Promise<void> {
  sendJson(response, status, await videos.recordOf(video));
}

async function list({ response, query, videos, resumable, key }: Exchange): Promise<void> {
  const [limit, cursor] = [query.get('limit') ?? '50', query.get('cursor') ?? ''];
  if (!/^[1-9]\d*$/.test(limit) || !/^(\d+(-[\da-f]+)?)?$/.test(cursor))
    throw badArgument('limit must be 1 or more, and cursor the `next` of a page.');
  const page = await videos.page(key.owner, {
    search: query.get('search') ?? '',
    cursor,
    limit: Math.min(LONGEST_PAGE, Number(limit)),
  });
  sendJson(response, 200, { ...page, ...(resumable && { resumable: true }) });
}

async function upload(exchange: Exchange): Promise<void> {
  const { request, query, videos, key } = exchange;
  if (request.headers['content-type']?.startsWith('multipart/') || request.readableDidRead) {
    const message =
      "The body must be the file's own bytes: not a form, and not read by a body parser.";
    throw badArgument(message);
  }
  const { video, isNew } = await videos.add({
    owner: key.owner,
    name: query.get('name') || 'video',
    convert: !['0', 'false'].includes(query.get('convert') ?? ''),
    length: Number(request.headers['content-length']) || undefined,
    // If the upload is refused midway, the connection must stay open for the error response.
    open: () => request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>,
  });
  await sendRecord(exchange, isNew ? 201 : 200, video);
}

async function tus({ request, response, resumable, key, part }: Exchange): Promise<void> {
  if (!resumable)
    throw new FramewellError(
      'not-found',
      'This server takes no resumable uploads. Start it with --resumable.',
    );
  await resumable.handle(request, response, key.owner, part);
}

async function sendPart(
  { request, response, videos, key }: Exchange,
  part: FileKind,
  type: string,
): Promise<void> {
  const video = await videos.find(key);
  if (part !== 'source' && video.state !== 'ready') {
    throw new FramewellError(
      'not-ready',
      video.error ?? `The video is not ready: it is ${video.state}.`,
    );
  }
  const fileName = video.name.replace(/[/\\\p{Cc}]/gu, '_');
  const fallback = fileName.replace(/[^ -~]/g, '_');
  const headers = {
    'Content-Type': type,
    'Cache-Control': 'private, max-age=31536000, immutable',
    ...(part === 'source' && { 'Content-Disposition': contentDisposition(fileName, { fallback }) }),
  };
  await videos.store.send(video, part, { request, response, headers });
}
