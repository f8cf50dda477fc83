import type { IncomingMessage, ServerResponse } from 'node:http';
import { Server, type Upload } from '@tus/server';
import { badArgument, FramewellError } from '../../../core/errors.js';
import { refusalOf } from '../../http/refusal.js';
import type { ResumableUploads } from '../../http/routes.js';
import type { Log } from '../../log.js';
import type { IncomingVideo, Videos } from '../../videos.js';
import type { UploadStore } from './upload-store.js';

/** The response header that gives the id of the video that a complete upload has become. */
const VIDEO = 'Framewell-Video';
/** An upload's name holds its owner, size and start time, which limits and expiry need, and then a secret. */
const NAME = /^([\da-f]{32})-(\d+)-(\d+)-[\da-f]{32}$/;
/** The limit on one user's unfinished uploads, however small they are. */
const MAX_PER_USER = 1000;

/** Takes tus uploads. A complete one is added as a video, and the upload stays until it is deleted or expires. */
export class TusServer implements ResumableUploads {
  readonly #videos: Videos;
  readonly #uploads: UploadStore;
  readonly #keptMs: number;
  readonly #server: Server;
  readonly #owners = new WeakMap<object, string>();
  readonly #adding = new Map<string, Promise<string>>();

  constructor(videos: Videos, uploads: UploadStore, keptSeconds: number, log: Log) {
    const { dataStore: datastore, locker, prefix } = uploads;
    this.#videos = videos;
    this.#uploads = uploads;
    this.#keptMs = keptSeconds * 1000;
    this.#server = new Server({
      path: '/uploads',
      datastore,
      locker,
      // The request handler has already refused the origins that are not allowed.
      allowedOrigins: () => true,
      exposedHeaders: [VIDEO],
      namingFunction: (request) => {
        const size = Number(request.headers.get('upload-length'));
        const owner = this.#owners.get(request.runtime!.node!.req);
        return `${prefix}${owner}-${size}-${Date.now()}-${crypto.randomUUID().replaceAll('-', '')}`;
      },
      // The URL is relative to the request, so that it works under any mount path and behind any proxy.
      generateUrl: ({ url }, { id }) =>
        (/\/(\?|$)/.test(url) ? '' : 'uploads/') + id.slice(prefix.length),
      getFileIdFromRequest: ({ url }) =>
        prefix + new URL(url).pathname.split('/').findLast(Boolean),
      onUploadCreate: async (_, upload) => (await this.#admit(upload), {}),
      onUploadFinish: async (_, upload) => ({ headers: { [VIDEO]: await this.#addVideo(upload) } }),
      onResponseError(_, error) {
        if ('status_code' in error) return undefined;
        const { status, ...refusal } = refusalOf(error, log);
        return { status_code: status, body: JSON.stringify(refusal) };
      },
    });
  }

  async handle(
    request: IncomingMessage,
    response: ServerResponse,
    owner: string,
    name?: string,
  ): Promise<void> {
    if (name !== undefined && (NAME.exec(name)?.[1] !== owner || this.#hasExpired(name))) {
      throw new FramewellError('not-found', 'There is no such upload. It may have expired.');
    }
    if (request.method === 'HEAD') {
      // If a server was killed after the last byte, the client sends only a HEAD request, so add the video here.
      const upload = await this.#uploads.dataStore
        .getUpload(this.#uploads.prefix + name)
        .catch(() => undefined);
      if (upload && upload.offset === upload.size)
        response.setHeader(VIDEO, await this.#addVideo(upload));
    }
    this.#owners.set(request, owner);
    await this.#server.handle(request, response);
  }

  async removeExpired(): Promise<void> {
    const { dataStore, prefix } = this.#uploads;
    for (const name of await this.#uploads.list('')) {
      if (this.#hasExpired(name)) await dataStore.remove(prefix + name).catch(() => {});
    }
  }

  #hasExpired(name: string): boolean {
    return Number(NAME.exec(name)?.[3]) < Date.now() - this.#keptMs;
  }

  async #admit(upload: Upload): Promise<void> {
    if (upload.size === undefined) throw badArgument('An upload must state its length.');
    if (upload.size === 0) throw new FramewellError('empty-file', 'The file is empty.');
    const facts = this.#describe(upload);
    const others = (await this.#uploads.list(facts.owner)).filter(
      (name) => !this.#hasExpired(name),
    );
    if (others.length >= MAX_PER_USER)
      throw new FramewellError('too-large', 'You have too many unfinished uploads.');
    await this.#videos.admit(
      facts,
      others.reduce((sum, name) => sum + Number(NAME.exec(name)?.[2] ?? 0), 0),
    );
  }

  /** Adds a complete upload as a video, and returns its id. Repeating this is harmless: the id is the content's hash. */
  #addVideo(upload: Upload): Promise<string> {
    const { id } = upload;
    const uploads = this.#uploads;
    async function* open(): AsyncIterable<Buffer> {
      yield* (await uploads.read(id)) as AsyncIterable<Buffer>;
    }
    if (!this.#adding.has(id)) {
      const adding = this.#videos
        .add({ ...this.#describe(upload), open })
        .then(({ video }) => video.id);
      this.#adding.set(
        id,
        adding.finally(() => this.#adding.delete(id)),
      );
    }
    return this.#adding.get(id)!;
  }

  #describe({ id, size, metadata }: Upload): Omit<IncomingVideo, 'open'> {
    return {
      owner: id.slice(this.#uploads.prefix.length).split('-')[0],
      name: metadata?.name || metadata?.filename || 'video',
      convert: !['0', 'false'].includes(metadata?.convert ?? ''),
      length: size,
    };
  }
}
