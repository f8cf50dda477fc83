import { unlessAborted } from '../../core/abort.js';
import { FramewellError, messageOf } from '../../core/errors.js';

/** An encoder that has queued input and makes no progress for this long has hung. */
const STALL_MS = 20_000;

interface WebCodecsEncoder<Input, Options> extends EventTarget {
  readonly state: CodecState;
  readonly encodeQueueSize: number;
  configure(config: object): void;
  encode(input: Input, options?: Options): void;
  flush(): Promise<void>;
  close(): void;
}

/** A WebCodecs encoder that is recreated if the browser reclaims it, and fails with an error instead of hanging. */
export class GuardedEncoder<Input, Options = never> {
  readonly #create: (error: WebCodecsErrorCallback) => WebCodecsEncoder<Input, Options>;
  readonly #onFailure: (error: FramewellError) => void;
  readonly #failed = new AbortController();
  #encoder?: WebCodecsEncoder<Input, Options>;

  /** `create` makes a configured encoder. */
  constructor(
    create: (error: WebCodecsErrorCallback) => WebCodecsEncoder<Input, Options>,
    onFailure: (error: FramewellError) => void,
  ) {
    this.#create = create;
    this.#onFailure = onFailure;
  }

  /** Does nothing after a failure. The caller closes the input. */
  encode(input: Input, options?: Options): void {
    if (this.#failed.signal.aborted) return;
    try {
      (this.#encoder ??= this.#create(this.#onError)).encode(input, options);
    } catch (error) {
      this.#fail(messageOf(error));
    }
  }

  /** Changes the settings of the present encoder. Later ones are set up by `create`. */
  configure(config: object): void {
    this.#encoder?.configure(config);
  }

  /** Waits until at most `count` inputs are queued. `encode` has no limit: https://github.com/w3c/webcodecs/issues/810 */
  async drainTo(count: number): Promise<void> {
    while (this.#encoder && this.#encoder.encodeQueueSize > count) {
      const encoder = this.#encoder;
      await this.#waitFor(
        new Promise((resolve) => encoder.addEventListener('dequeue', resolve, { once: true })),
      );
    }
  }

  async flush(): Promise<void> {
    await this.drainTo(0);
    if (this.#encoder) await this.#waitFor(this.#encoder.flush());
  }

  close(): void {
    this.#failed.abort();
    if (this.#encoder?.state !== 'closed') this.#encoder?.close();
    this.#encoder = undefined;
  }

  readonly #onError = (error: DOMException): void => {
    // Chrome reclaims an idle codec, as in a long pause (https://github.com/w3c/webcodecs/issues/363).
    if (error.name === 'QuotaExceededError' && /reclaim/i.test(error.message)) {
      this.#encoder = undefined;
    } else {
      this.#fail(error.message);
    }
  };

  /** Waits for `progress`, with a timeout. It never rejects: a failure is reported through `onFailure`. */
  async #waitFor(progress: Promise<unknown>): Promise<void> {
    const timer = setTimeout(() => this.#fail('it stopped working'), STALL_MS);
    await unlessAborted(progress, this.#failed.signal).catch(() => {});
    clearTimeout(timer);
  }

  #fail(detail: string): void {
    if (this.#failed.signal.aborted) return;
    this.close();
    const message = `The browser's encoder failed (${detail}). Try again, perhaps at a smaller size.`;
    this.#onFailure(new FramewellError('encoder-failed', message));
  }
}
