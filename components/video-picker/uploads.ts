import type { FramewellError } from '../../core/errors.js';
import type { VideoRecord } from '../../core/video-record.js';
import type { Library } from '../../runtime/index.js';

export interface Upload {
  readonly file: File;
  /** From 0 to 1. Undefined while the upload is queued. */
  progress?: number;
  error?: FramewellError;
  readonly stop: AbortController;
}

/** A browser opens at most six connections to a server, and the list and the posters need some of them. */
const MAX_PARALLEL = 2;

/** The queue of uploads to a library. An upload that fails stays listed until it is dismissed. */
export class UploadQueue {
  list: Upload[] = [];
  /** The library for the uploads that have not started yet. */
  library: Library;
  /** The videos added since the queue was last idle, so that a file that was queued twice is reported once. */
  readonly #batchIds = new Set<string>();
  readonly #changed: () => void;
  readonly #added: (video: VideoRecord) => Promise<void>;

  constructor(library: Library, changed: () => void, added: (video: VideoRecord) => Promise<void>) {
    this.library = library;
    this.#changed = changed;
    this.#added = added;
  }

  add(files: Iterable<File>): void {
    if (this.list.every(({ error }) => error)) this.#batchIds.clear();
    this.list.push(...Array.from(files, (file) => ({ file, stop: new AbortController() })));
    this.#startNext();
  }

  /** Cancels an upload, or dismisses one that has failed. */
  remove(upload: Upload): void {
    upload.stop.abort();
    this.list = this.list.filter((other) => other !== upload);
    this.#startNext();
  }

  retry(upload: Upload): void {
    upload.progress = upload.error = undefined;
    this.#startNext();
  }

  #startNext(): void {
    const active = this.list.filter(({ error }) => !error);
    const free = MAX_PARALLEL - active.filter(({ progress }) => progress !== undefined).length;
    const waiting = active.filter(({ progress }) => progress === undefined);
    for (const upload of waiting.slice(0, free)) void this.#send(upload);
    this.#changed();
  }

  async #send(upload: Upload): Promise<void> {
    const onProgress = (part: number): void => {
      upload.progress = part;
      this.#changed();
    };
    onProgress(0);
    try {
      const video = await this.library.add(upload.file, { onProgress, signal: upload.stop.signal });
      if (this.#batchIds.size < this.#batchIds.add(video.id).size) await this.#added(video);
      this.remove(upload);
    } catch (error) {
      upload.error = error as FramewellError;
      this.#startNext();
    }
  }
}
