import { createReadStream } from 'node:fs';
import { paginateListObjectsV2, S3 } from '@aws-sdk/client-s3';
import type { S3ClientConfig, S3ServiceException } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { badArgument, FramewellError, messageOf } from '../../core/errors.js';

export interface Listed {
  name: string;
  size: number;
  modified: number;
}

/** A write goes ahead only if the object is absent, or still has this ETag. */
export type Condition = { IfNoneMatch: '*' } | { IfMatch: string };

export const statusOf = (error: unknown): number | undefined =>
  (error as S3ServiceException).$metadata?.httpStatusCode;

/** The objects under a prefix of an S3 bucket. Failures have the code `storage-failed`, and are worth retrying. */
export class Bucket {
  readonly name: string;
  readonly prefix: string;
  readonly config: S3ClientConfig;
  /** For files. Its timeout is long, because a download stalls for as long as its reader does. */
  readonly client: S3;
  /** For small requests. Its timeout is short, so that a service which has hung is noticed soon. */
  readonly #quick: S3;

  /** `url` is `s3://bucket` or `s3://bucket/prefix`. Credentials come from the usual AWS settings. */
  constructor(url: string, endpoint: string | undefined) {
    const [, name, path = ''] = /^s3:\/\/([^/]+)\/?(.*?)\/?$/.exec(url) ?? [];
    if (!name) throw badArgument(`A store is s3://bucket or s3://bucket/prefix, not ${url}.`);
    this.name = name;
    this.prefix = path && `${path}/`;
    this.config = {
      ...(endpoint && {
        endpoint,
        forcePathStyle: true,
        region: process.env.AWS_REGION ?? 'us-east-1',
      }),
      // Some S3-compatible services reject the SDK's default checksums: https://github.com/aws/aws-sdk-js-v3/issues/6810
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: connections(120_000),
    };
    this.client = new S3(this.config);
    this.#quick = new S3({ ...this.config, requestHandler: connections(5000) });
  }

  at(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.name, Key: this.prefix + name };
  }

  async read(name: string): Promise<{ text: string; etag: string } | undefined> {
    try {
      const { Body, ETag } = await this.#quick.getObject(this.at(name));
      return { text: await Body!.transformToString(), etag: ETag! };
    } catch (error) {
      if ((error as Error).name === 'NoSuchKey') return undefined;
      throw storageFailed(error);
    }
  }

  /** Undefined if there is no such object. */
  sizeOf(name: string): Promise<number | undefined> {
    return this.#quick.headObject(this.at(name)).then(
      ({ ContentLength }) => ContentLength,
      (error: unknown) => (statusOf(error) === 404 ? undefined : rethrow(error)),
    );
  }

  /** Gives the new ETag, or undefined if the condition does not hold. */
  async write(name: string, text: string, condition?: Condition): Promise<string | undefined> {
    try {
      return (
        await this.#quick.putObject({
          ...this.at(name),
          Body: Buffer.from(text),
          ContentLength: Buffer.byteLength(text),
          ...condition,
        })
      ).ETag;
    } catch (error) {
      const refused =
        (error as Error).name === 'NoSuchKey' || [409, 412].includes(statusOf(error) ?? 0);
      if (condition && refused) return undefined;
      throw storageFailed(error);
    }
  }

  async upload(name: string, path: string): Promise<void> {
    const params = { ...this.at(name), Body: createReadStream(path) };
    await new Upload({ client: this.client, params, partSize: 16 * 2 ** 20, queueSize: 2 })
      .done()
      .catch(rethrow);
  }

  async delete(name: string): Promise<void> {
    await this.#quick.deleteObject(this.at(name)).catch(rethrow);
  }

  async deleteUnder(prefix: string): Promise<void> {
    for await (const { name } of this.list(prefix)) await this.delete(prefix + name);
  }

  /** Lists the objects under `prefix`, sorted by name. The names leave out the prefix. */
  async *list(prefix: string, { after = '', pageSize = 1000 } = {}): AsyncGenerator<Listed> {
    const Prefix = this.prefix + prefix;
    const request = { Bucket: this.name, Prefix, StartAfter: after ? Prefix + after : undefined };
    try {
      for await (const { Contents = [] } of paginateListObjectsV2(
        { client: this.#quick, pageSize },
        request,
      )) {
        yield* Contents.map(({ Key, Size, LastModified }) => ({
          name: Key!.slice(Prefix.length),
          size: Size!,
          modified: Number(LastModified),
        }));
      }
    } catch (error) {
      rethrow(error);
    }
  }

  close(): void {
    this.client.destroy();
    this.#quick.destroy();
  }
}

function connections(socketTimeout: number): S3ClientConfig['requestHandler'] {
  // Each video that is being played holds a socket.
  const agent = { maxSockets: Infinity };
  return { connectionTimeout: 5000, socketTimeout, httpAgent: agent, httpsAgent: agent };
}

function storageFailed(cause: unknown): FramewellError {
  const reason =
    (cause as NodeJS.ErrnoException).code ??
    (statusOf(cause) ? (cause as Error).name : messageOf(cause));
  return new FramewellError('storage-failed', `The store cannot be used now (${reason}).`, {
    cause,
  });
}

export function rethrow(cause: unknown): never {
  throw storageFailed(cause);
}
