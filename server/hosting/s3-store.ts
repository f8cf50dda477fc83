import { createWriteStream, existsSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { FramewellError } from '../../core/errors.js';
import { isPending, type PageRequest } from '../../core/video-record.js';
import type { Log } from '../log.js';
import { checkMarker, MARKER } from '../store/data-folder.js';
import { RecordReader } from '../store/record.js';
import { Scratch } from '../store/scratch.js';
import { FILES, RECORD } from '../store/store.js';
import type { FileKind, FileRequest, Key, Store, StoredPage, StoredVideo } from '../store/store.js';
import { Bucket, rethrow, statusOf, type Condition } from './bucket.js';
import { entryOf, S3Index } from './s3-index.js';
import { bytesInUse } from './s3-usage.js';

/** A `pending/` object that matches no unfinished record after this long was left by a killed server. */
const STALE_MS = 3_600_000;

const recordOf = ({ owner, id }: Key): string => `users/${owner}/${id}/${RECORD}`;
/** The prefix includes the time added, so that deleting a video never removes the files of a later re-upload. */
const filesOf = ({ owner, id, added }: StoredVideo): string => `users/${owner}/${id}/${added}/`;
const indexOf = (video: StoredVideo): string => `index/${video.owner}/${entryOf(video)}`;
const pendingOf = ({ owner, id, added, queued }: StoredVideo): string =>
  `pending/${owner}-${id}-${added}-${queued}`;

/**
 * Keeps everything in a bucket, for any number of servers and workers. A video exists once its
 * record does, which is written last and only by conditional writes.
 */
export class S3Store implements Store {
  readonly scratch = new Scratch(join(tmpdir(), `framewell-scratch-${userInfo().uid}`), true);
  readonly bucket: Bucket;
  readonly #index: S3Index;
  readonly #records: RecordReader;

  static async open(url: string, endpoint: string | undefined, log: Log): Promise<S3Store> {
    const bucket = new Bucket(url, endpoint);
    const stated = await bucket.read(MARKER.name);
    if (stated) checkMarker(stated.text, `${url.replace(/\/$/, '')}/${MARKER.name}`);
    else await bucket.write(MARKER.name, MARKER.text);
    for (const condition of [{ IfNoneMatch: '*' }, { IfMatch: '"0"' }] as const) {
      if (!(await bucket.write(MARKER.name, MARKER.text, condition))) continue;
      throw new FramewellError(
        'storage-failed',
        `${url} ignores conditional writes, without which servers would overwrite each other.`,
      );
    }
    return new S3Store(bucket, log);
  }

  private constructor(bucket: Bucket, log: Log) {
    this.#records = new RecordReader(log);
    this.bucket = bucket;
    this.#index = new S3Index(bucket, (key) => this.get(key));
  }

  async get(key: Key): Promise<StoredVideo | undefined> {
    const stored = await this.bucket.read(recordOf(key));
    return stored && this.#records.parse(stored.text, key);
  }

  page(owner: string, request: PageRequest): Promise<StoredPage> {
    return this.#index.page(owner, request);
  }

  bytesOf(owner: string): Promise<number> {
    return bytesInUse(this.bucket, owner, (key) => this.get(key));
  }

  async all(): Promise<StoredVideo[]> {
    const videos = [];
    for await (const { name } of this.bucket.list('users/')) {
      const [owner, id, file] = name.split('/');
      if (file === RECORD) videos.push(await this.get({ owner, id }));
    }
    return videos.filter((video) => video !== undefined);
  }

  async unfinished(): Promise<StoredVideo[]> {
    const videos = [];
    for await (const { name, modified } of this.bucket.list('pending/')) {
      const [owner, id] = name.split('-');
      const video = await this.get({ owner, id });
      if (video && isPending(video) && pendingOf(video).endsWith(name)) videos.push(video);
      else if (modified < Date.now() - STALE_MS) await this.bucket.delete(`pending/${name}`);
    }
    return videos;
  }

  async add(video: StoredVideo, folder: string): Promise<boolean> {
    const stored = await this.bucket.read(recordOf(video));
    if (stored && this.#records.parse(stored.text, video)) return false;
    // A record that is damaged is replaced.
    const condition: Condition = stored ? { IfMatch: stored.etag } : { IfNoneMatch: '*' };
    await this.#upload(
      video,
      folder,
      Object.values(FILES).filter((name) => existsSync(join(folder, name))),
    );
    await this.bucket.write(indexOf(video), '');
    if (isPending(video)) await this.bucket.write(pendingOf(video), '');
    if (await this.bucket.write(recordOf(video), JSON.stringify(video), condition)) return true;
    await this.#clearUnlessCurrent(video);
    return false;
  }

  async update(
    key: Key,
    change: (video: StoredVideo) => StoredVideo | undefined,
  ): Promise<StoredVideo | undefined> {
    for (;;) {
      const stored = await this.bucket.read(recordOf(key));
      const before = stored && this.#records.parse(stored.text, key);
      const after = before && change(before);
      if (!after) return undefined;
      if (isPending(after) && !isPending(before)) await this.bucket.write(pendingOf(after), '');
      if (
        !(await this.bucket.write(recordOf(key), JSON.stringify(after), { IfMatch: stored.etag }))
      )
        continue;
      if (isPending(before) && !isPending(after)) await this.bucket.delete(pendingOf(before));
      return after;
    }
  }

  async pathOf(
    video: StoredVideo,
    part: FileKind,
    scratch: string,
    signal: AbortSignal,
  ): Promise<string> {
    const path = join(scratch, FILES[part]);
    const { Body } = await this.bucket.client
      .getObject(this.bucket.at(filesOf(video) + FILES[part]))
      .catch(rethrow);
    await pipeline(Body as Readable, createWriteStream(path), { signal }).catch(
      (error: NodeJS.ErrnoException) =>
        error.syscall === 'write' ? Promise.reject(error) : rethrow(error),
    );
    return path;
  }

  async attach(video: StoredVideo, scratch: string, parts: FileKind[]): Promise<void> {
    await this.#upload(
      video,
      scratch,
      parts.map((part) => FILES[part]),
    );
    await this.#clearUnlessCurrent(video);
  }

  async remove(key: Key): Promise<void> {
    const video = await this.get(key);
    if (!video) return;
    await this.bucket.delete(recordOf(key));
    await this.#clearUnlessCurrent(video);
  }

  async send(
    video: StoredVideo,
    part: FileKind,
    { request, response, headers }: FileRequest,
  ): Promise<void> {
    const { range, 'if-range': ifRange, 'if-none-match': ifNoneMatch } = request.headers;
    // A video's files change only when it gets a preview.
    const version = part === 'video' && video.previewVersion ? `-${video.previewVersion}` : '';
    const etag = `"${video.added}-${part}${version}"`;
    const always = { ...headers, ETag: etag, 'Accept-Ranges': 'bytes' };
    if (ifNoneMatch?.includes(etag)) return void response.writeHead(304, always).end();

    const Range =
      /^bytes=(\d+-\d*|-\d+)$/.test(range ?? '') && (ifRange ?? etag) === etag ? range : undefined;
    const name = filesOf(video) + FILES[part];
    const object = { ...this.bucket.at(name), Range };
    const answer = await this.bucket.client.getObject(object).catch((error: unknown) => {
      if (statusOf(error) === 404)
        throw new FramewellError('not-found', 'The video has just been deleted.');
      return statusOf(error) === 416 ? undefined : rethrow(error);
    });
    if (!answer) {
      const size = await this.bucket.sizeOf(name);
      return void response.writeHead(416, { 'Content-Range': `bytes */${size}` }).end();
    }
    const { ContentRange, ContentLength } = answer;
    const body = answer.Body as Readable;
    response.writeHead(ContentRange ? 206 : 200, {
      ...always,
      'Content-Length': ContentLength,
      ...(ContentRange && { 'Content-Range': ContentRange }),
    });
    if (request.method !== 'HEAD') return pipeline(body, response);
    body.destroy();
    response.end();
  }

  async check(): Promise<void> {
    await this.bucket.read(MARKER.name);
  }

  close(): Promise<void> {
    this.scratch.close();
    this.bucket.close();
    return Promise.resolve();
  }

  async #upload(video: StoredVideo, folder: string, names: string[]): Promise<void> {
    for (const name of names) await this.bucket.upload(filesOf(video) + name, join(folder, name));
  }

  async #clearUnlessCurrent(video: StoredVideo): Promise<void> {
    if ((await this.get(video))?.added === video.added) return;
    await Promise.all([indexOf(video), pendingOf(video)].map((name) => this.bucket.delete(name)));
    await this.bucket.deleteUnder(filesOf(video));
  }
}
