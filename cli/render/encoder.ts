import type { Writable } from 'node:stream';
import { FramewellError } from '../../core/errors.js';
import { run } from '../../server/ffmpeg/run.js';

/** An ffmpeg process that writes one output, and can take frames on its standard input. */
export class Encoder {
  readonly #ended: Promise<unknown>;
  #input!: Writable;

  /** `about` names the output in an error. */
  constructor(args: string[], about: string) {
    const feed = (input: Writable): void => void (this.#input = input);
    this.#ended = run('ffmpeg', ['-y', ...args], undefined, { feed }).catch((cause: Error) => {
      const message = `ffmpeg could not write ${about}. ${cause.message}`;
      throw new FramewellError('encoder-failed', message);
    });
    this.#ended.catch(() => {});
  }

  /** Resolves once ffmpeg has taken the bytes. */
  async write(bytes: Uint8Array): Promise<void> {
    const failed = await new Promise((resolve) => this.#input.write(bytes, resolve));
    if (failed) await this.#ended;
  }

  async finish(): Promise<void> {
    this.#input.end();
    await this.#ended;
  }
}
