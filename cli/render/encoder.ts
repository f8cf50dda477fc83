import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { FramewellError } from '../../codec/errors.js';

/** One run of the user's ffmpeg, which may be fed on its standard input. */
export class Encoder {
  readonly #child: ChildProcessByStdio<Writable, null, Readable>;
  readonly #ended: Promise<void>;

  /** `about` names the output in an error. */
  constructor(args: string[], about: string) {
    // In a group of its own it does not get the terminal's Ctrl-C, and can finish its file.
    const options = { detached: true, windowsHide: true };
    const child = spawn('ffmpeg', ['-v', 'error', '-y', ...args], {
      ...options,
      stdio: ['pipe', 'ignore', 'pipe'],
    });
    let complaints = '';
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (complaints = (complaints + text).slice(-2000)));
    child.stdin.on('error', () => {});
    this.#child = child;
    this.#ended = once(child, 'close').then(([status]) => {
      // ffmpeg 5 reports success when the disk fills up while it finishes the file.
      if (status === 0 && !/No space left|Error writing trailer/.test(complaints)) return;
      throw new FramewellError(
        'encoder-failed',
        `ffmpeg could not write ${about}. ${complaints.trim()}`,
      );
    });
    this.#ended.catch(() => {});
  }

  /** Resolves once ffmpeg has taken the bytes. */
  async write(bytes: Uint8Array): Promise<void> {
    const failed = await new Promise((resolve) => this.#child.stdin.write(bytes, resolve));
    if (failed) await this.#ended;
  }

  finish(): Promise<void> {
    this.#child.stdin.end();
    return this.#ended;
  }
}
