import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { MoviePlan } from 'framewell';
import { Encoder } from './encoder.js';
import { encodeArguments, type Feed } from './formats.js';
import { mistake, type Job, type Output } from './job.js';
import type { Target } from './target.js';

/** PNG files, numbered from time 0. A JSON file beside them holds the settings that they were made with. */
export class FramesTarget implements Target {
  readonly #output: Output;
  readonly #before: string;
  readonly #digits: number;
  readonly #after: string;
  readonly #settingsPath: string;
  #settings: Record<string, unknown> = {};
  #resuming = false;
  #encoder?: Encoder;
  #frames = 0;

  constructor(output: Output) {
    const [, before, marks, after] = /^(.*?)(#+)([^#\\/]*)$/s.exec(output.path)!;
    this.#output = output;
    this.#before = before;
    this.#digits = marks.length;
    this.#after = after;
    this.#settingsPath = `${before}settings${after.slice(0, -'.png'.length)}.json`;
  }

  check(plan: MoviePlan, { overwrite, resume, outputs }: Job): number {
    // What the other outputs need decides what this one is fed.
    const codecs = outputs.map(({ codecName, alpha }) => codecName + (alpha ? ' with alpha' : ''));
    this.#settings = { version: 1, ...plan, codecs };
    const paths = this.#pathsIn(plan);
    const existing = paths.find((path) => existsSync(path));
    if (!existing || overwrite) return 0;
    if (!resume)
      throw mistake(`${existing} exists. Add --resume to go on, or --overwrite to replace it.`);

    if (!existsSync(this.#settingsPath))
      throw mistake(`${this.#settingsPath} is missing, so the frames cannot be resumed.`);
    const old = JSON.parse(readFileSync(this.#settingsPath, 'utf8')) as Record<string, unknown>;
    const changes = Object.entries(this.#settings)
      .filter(([name, value]) => !isDeepStrictEqual(value, old[name]))
      .map(
        ([name, value]) =>
          `${name} was ${JSON.stringify(old[name])} and is ${JSON.stringify(value)}`,
      );
    if (changes.length > 0)
      throw mistake(`The frames were made with other settings: ${changes.join('; ')}.`);
    this.#resuming = true;
    const missing = paths.findIndex((path) => !existsSync(path));
    return plan.firstFrame + (missing < 0 ? plan.frames : missing);
  }

  start(feed: Feed, plan: MoviePlan, firstFrame: number): void {
    const { path, codec, alpha } = this.#output;
    mkdirSync(dirname(path), { recursive: true });
    // Or a later resume would take them for this render's.
    if (!this.#resuming) for (const old of this.#pathsIn(plan)) rmSync(old, { force: true });
    writeFileSync(this.#settingsPath, `${JSON.stringify(this.#settings, null, 2)}\n`);
    const pattern = [this.#before, this.#after]
      .map((part) => part.replaceAll('%', '%%'))
      .join(`%0${this.#digits}d`);
    const into = [
      '-f',
      'image2',
      '-atomic_writing',
      '1',
      '-start_number',
      String(firstFrame),
      pattern,
    ];
    this.#encoder = new Encoder([...encodeArguments(feed, codec, alpha), ...into], path);
  }

  write(frame: Uint8Array): Promise<void> {
    this.#frames++;
    return this.#encoder!.write(frame);
  }

  async finish(): Promise<string | undefined> {
    await this.#encoder
      ?.finish()
      .catch((error: Error) => this.#frames === 0 || Promise.reject(error));
    return this.#frames > 0 || this.#resuming ? this.#output.path : undefined;
  }

  #pathsIn({ firstFrame, frames }: MoviePlan): string[] {
    return Array.from(
      { length: frames },
      (_, i) => this.#before + String(firstFrame + i).padStart(this.#digits, '0') + this.#after,
    );
  }
}
