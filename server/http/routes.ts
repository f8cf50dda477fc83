import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, dirname } from 'node:path';
import contentDisposition from 'content-disposition';
import send from 'send';
import { FramewellError } from '../../codec/errors.js';
import type { VideoRecord } from '../record.js';
import type { Key, Part } from '../store/folder-store.js';
import type { StoredVideo } from '../store/shelf.js';
import type { Videos } from '../videos.js';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  query: URLSearchParams;
  videos: Videos;
  key: Key;
}

type Route = (exchange: Exchange) => void | Promise<void>;

const LONGEST_NAME = 255;
const LONGEST_PAGE = 200;

/** By the path after `/videos`, and then by method. */
export const ROUTES: Partial<Record<string, Partial<Record<string, Route>>>> = {
  '': { GET: list, POST: upload },
  '/ID': {
    GET: ({ response, videos, key }) => sendJson(response, 200, recordOf(videos.find(key))),
    async DELETE({ response, videos, key }) {
      await videos.remove(key);
      response.writeHead(204).end();
    },
  },
  '/ID/convert': {
    POST: async ({ response, videos, key }) =>
      sendJson(response, 200, recordOf(await videos.convert(key))),
  },
  '/ID/video': { GET: (exchange) => sendPart(exchange, 'video', 'video/mp4') },
  '/ID/poster': { GET: (exchange) => sendPart(exchange, 'poster', 'image/jpeg') },
  // Never a type that a browser would run.
  '/ID/source': { GET: (exchange) => sendPart(exchange, 'source', 'application/octet-stream') },
};

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, {
    'Content-Type': 'application/json; charset=utf-8',
    'Cache-Control': 'no-store',
  });
  response.end(JSON.stringify(value));
}

function recordOf({ id, name, state, progress, error, info, size }: StoredVideo): VideoRecord {
  return { id, name, state, progress, error, info, size };
}

function list({ response, query, videos, key }: Exchange): void {
  const [limit, cursor] = [query.get('limit') ?? '50', query.get('cursor') ?? ''];
  if (!/^[1-9]\d*$/.test(limit) || !/^\d*$/.test(cursor)) {
    throw new FramewellError(
      'bad-argument',
      'limit must be 1 or more, and cursor the `next` of a page.',
    );
  }
  const search = query.get('search') ?? '';
  const page = videos.store
    .shelf(key.owner)
    .page({ search, cursor, limit: Math.min(LONGEST_PAGE, Number(limit)) });
  sendJson(response, 200, { ...page, videos: page.videos.map(recordOf) });
}

async function upload({ request, response, query, videos, key }: Exchange): Promise<void> {
  const name = query.get('name') || 'video';
  if (name.length > LONGEST_NAME) {
    throw new FramewellError('bad-argument', `The name is longer than ${LONGEST_NAME} characters.`);
  }
  if (request.headers['content-type']?.startsWith('multipart/') || request.readableDidRead) {
    const message =
      "The body must be the file's own bytes: not a form, and not read by a body parser.";
    throw new FramewellError('bad-argument', message);
  }
  const { video, isNew } = await videos.add({
    owner: key.owner,
    name,
    convert: !['0', 'false'].includes(query.get('convert') ?? ''),
    length: Number(request.headers['content-length']) || undefined,
    // A refusal in the middle must leave the connection open for its answer.
    open: () => request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>,
  });
  sendJson(response, isNew ? 201 : 200, recordOf(video));
}

function sendPart({ request, response, videos, key }: Exchange, part: Part, type: string): void {
  const video = videos.find(key);
  if (part !== 'source' && video.state !== 'ready') {
    throw new FramewellError(
      'not-ready',
      video.error ?? `The video is not ready: it is ${video.state}.`,
    );
  }
  const path = videos.store.pathOf(key, part);
  const fileName = video.name.replace(/[/\\\p{Cc}]/gu, '_');
  send(request, basename(path), { root: dirname(path), cacheControl: false })
    .on('headers', () => {
      response.setHeader('Content-Type', type);
      response.setHeader('Cache-Control', 'private, max-age=31536000, immutable');
      if (part !== 'source') return;
      const fallback = fileName.replace(/[^ -~]/g, '_');
      response.setHeader('Content-Disposition', contentDisposition(fileName, { fallback }));
    })
    .pipe(response);
}
