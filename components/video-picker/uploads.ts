import type { FramewellError } from '../../core/errors.js';
import type { VideoRecord } from '../../core/video-record.js';
import type { Library } from '../../runtime/index.js';

export interface Upload {
  readonly file: File;
  /** Undefined until its turn comes. */
  progress?: number;
  error?: FramewellError;
  readonly stop: AbortController;
}

/** A browser gives a server six connections, and the list and the pictures need some. */
const AT_ONCE = 2;

/** The files on their way into a library. One that fails stays listed until it is dismissed. */
export class UploadQueue {
  list: Upload[] = [];
  /** Where uploads go that have not begun yet. */
  library: Library;
  /** What has been added since the list was last empty, in which one file may stand twice. */
  readonly #batch = new Set<string>();
  readonly #changed: () => void;
  readonly #added: (video: VideoRecord) => Promise<void>;

  constructor(library: Library, changed: () => void, added: (video: VideoRecord) => Promise<void>) {
    this.library = library;
    this.#changed = changed;
    this.#added = added;
  }

  add(files: Iterable<File>): void {
    if (this.list.every(({ error }) => error)) this.#batch.clear();
    this.list.push(...Array.from(files, (file) => ({ file, stop: new AbortController() })));
    this.#next();
  }

  /** Cancels or dismisses. */
  remove(upload: Upload): void {
    upload.stop.abort();
    this.list = this.list.filter((other) => other !== upload);
    this.#next();
  }

  retry(upload: Upload): void {
    upload.progress = upload.error = undefined;
    this.#next();
  }

  #next(): void {
    const open = this.list.filter(({ error }) => !error);
    const free = AT_ONCE - open.filter(({ progress }) => progress !== undefined).length;
    const waiting = open.filter(({ progress }) => progress === undefined);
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
      if (this.#batch.size < this.#batch.add(video.id).size) await this.#added(video);
      this.remove(upload);
    } catch (error) {
      upload.error = error as FramewellError;
      this.#next();
    }
  }
}
