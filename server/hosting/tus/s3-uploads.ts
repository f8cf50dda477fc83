import { Readable } from 'node:stream';
import { S3Store, type MetadataValue } from '@tus/s3-store';
import type { Upload } from '@tus/server';
import { rethrow, type Bucket } from '../bucket.js';
import { s3Locker } from './s3-locker.js';
import type { UploadStore } from './upload-store.js';

const FOLDER = 'uploads/';
const PART_BYTES = 8 * 2 ** 20;

/** @tus/s3-store, made safe against a server that is killed in the middle of a request. */
class SafeS3Store extends S3Store {
  readonly #bucket: Bucket;
  /** The latest part of each upload that is being written. */
  readonly #lastParts = new Map<string, Promise<unknown>>();

  constructor(bucket: Bucket) {
    // Another server may change any upload, so nothing is cached.
    const nothing = (): Promise<undefined> => Promise.resolve(undefined);
    super({
      s3ClientConfig: { ...bucket.config, bucket: bucket.name },
      // Cloudflare R2 demands that all parts but the last have one size.
      partSize: PART_BYTES,
      minPartSize: PART_BYTES,
      useTags: false,
      cache: { get: nothing, set: nothing, delete: nothing },
    });
    this.#bucket = bucket;
  }

  override write(source: Readable, id: string, offset: number): Promise<number> {
    return super
      .write(source, id, offset)
      .catch(asStorageFailure)
      .finally(() => this.#lastParts.delete(id));
  }

  /** @tus/s3-store reports an S3 outage as a missing upload and, on some services, a complete upload as empty. */
  override async getUpload(id: string): Promise<Upload> {
    const joined = await this.#bucket.sizeOf(this.#nameOf(id));
    const upload = await super.getUpload(id).catch(asStorageFailure);
    return Object.assign(upload, { offset: joined ?? upload.offset });
  }

  /** A killed server may have uploaded all the parts without joining them, so join them if reading fails. */
  override async read(id: string): Promise<Readable> {
    const join = async (): Promise<Readable> => {
      await this.write(Readable.from([]), id, (await this.getUpload(id)).offset);
      return super.read(id);
    };
    return super.read(id).catch(join);
  }

  /** @tus/s3-store does not remove an upload that is complete, so its objects are deleted here. */
  override async remove(id: string): Promise<void> {
    await super.remove(id).catch(() => {});
    await this.#bucket.deleteUnder(this.#nameOf(id));
  }

  protected override uploadPart(
    metadata: MetadataValue,
    part: Readable,
    number: number,
  ): Promise<string> {
    return this.#inOrder(metadata.file.id, () => super.uploadPart(metadata, part, number));
  }

  protected override uploadIncompletePart(id: string, part: Readable): Promise<string> {
    return this.#inOrder(id, () => super.uploadIncompletePart(id, part));
  }

  #nameOf(id: string): string {
    return id.slice(this.#bucket.prefix.length);
  }

  /** Uploads parts in order. The offset is the sum of the parts, so a part after a lost one would corrupt the file. */
  #inOrder(id: string, upload: () => Promise<string>): Promise<string> {
    const uploading = Promise.resolve(this.#lastParts.get(id)).then(upload);
    this.#lastParts.set(id, uploading);
    return uploading;
  }
}

/** Reports an S3 error as `storage-failed`, which clients retry. tus's own errors pass through unchanged. */
function asStorageFailure(error: Error): never {
  if ('status_code' in error) throw error;
  return rethrow(error);
}

export function s3Uploads(bucket: Bucket): UploadStore {
  const dataStore = new SafeS3Store(bucket);
  return {
    dataStore,
    locker: s3Locker(bucket),
    prefix: bucket.prefix + FOLDER,
    async list(start) {
      const names = new Set<string>();
      for await (const { name } of bucket.list(FOLDER + start))
        names.add(start + name.split('.')[0]);
      return [...names];
    },
    read: (id) => dataStore.read(id),
  };
}
