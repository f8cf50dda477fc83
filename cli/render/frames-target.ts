import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { MoviePlan } from 'framewell';
import { badArgument } from '../../core/errors.js';
import { Encoder } from './encoder.js';
import { encodeArguments, type RawFormat } from './formats.js';
import type { Job, Output } from './job.js';
import type { Target } from './target.js';

/** A range of frames and the settings they were rendered with. Where ranges overlap, the last one counts. */
interface RenderedRange extends Pick<MoviePlan, 'firstFrame' | 'frames'> {
  settings: Record<string, unknown>;
}

/** PNG files, numbered from time 0. A JSON file beside them says what they were made with. */
export class FramesTarget implements Target {
  readonly #output: Output;
  readonly #before: string;
  readonly #digits: number;
  readonly #after: string;
  readonly #settingsPath: string;
  #render!: RenderedRange;
  #resuming = false;
  #openEncoder?: () => Encoder;
  #encoder?: Encoder;

  constructor(output: Output) {
    const [, before, marks, after] = /^(.*?)(#+)([^#\\/]*)$/s.exec(output.path)!;
    this.#output = output;
    this.#before = before;
    this.#digits = marks.length;
    this.#after = after;
    this.#settingsPath = `${before}settings${after.slice(0, -'.png'.length)}.json`;
  }

  check(plan: MoviePlan, raw: RawFormat, { scene, overwrite, resume }: Job): number {
    const { firstFrame, frames, ...pixelOptions } = plan;
    const { codecName: codec, alpha } = this.#output;
    const fed = `${raw.depth} bits${raw.alpha ? ' with alpha' : ''}`;
    const settings = { scene: basename(scene), ...pixelOptions, codec, alpha, fed };
    this.#render = { firstFrame, frames, settings };
    const existing = this.#frames().filter((frame) => existsSync(this.#pathOf(frame)));
    if (existing.length === 0 || overwrite) return firstFrame;
    const advice = 'Add --resume to go on, or --overwrite to replace it.';
    if (!resume) throw badArgument(`${this.#pathOf(existing[0])} exists. ${advice}`);

    const renders = this.#earlierRenders();
    for (const frame of existing) {
      const old = renders.findLast(
        (each) => frame >= each.firstFrame && frame < each.firstFrame + each.frames,
      )?.settings;
      if (!old)
        throw badArgument(
          `${this.#settingsPath} does not say how frame ${frame} was made, so it cannot be resumed.`,
        );
      const changes = Object.entries(settings)
        .filter(([key, now]) => !isDeepStrictEqual(now, old[key]))
        .map(
          ([key, now]) => `${key} was ${JSON.stringify(old[key])} and is ${JSON.stringify(now)}`,
        );
      if (changes.length > 0)
        throw badArgument(`The frames were made with other settings: ${changes.join('; ')}.`);
    }
    this.#resuming = true;
    return this.#frames().find((frame, i) => existing[i] !== frame) ?? firstFrame + frames;
  }

  /** Existing files stay untouched until the first new frame arrives. */
  start(raw: RawFormat, firstFrame: number): void {
    const { path, codec } = this.#output;
    mkdirSync(dirname(path), { recursive: true });
    const others = this.#earlierRenders().filter((each) => !isDeepStrictEqual(each, this.#render));
    const renders = [...others, this.#render];
    this.#openEncoder = () => {
      // Otherwise a later --resume would mistake the old frames for this render's.
      if (!this.#resuming)
        for (const frame of this.#frames()) rmSync(this.#pathOf(frame), { force: true });
      writeFileSync(this.#settingsPath, `${JSON.stringify({ version: 1, renders }, null, 2)}\n`);
      const pattern = [this.#before, this.#after]
        .map((part) => part.replaceAll('%', '%%'))
        .join(`%0${this.#digits}d`);
      const muxer = ['-f', 'image2', '-atomic_writing', '1', '-start_number', String(firstFrame)];
      return new Encoder([...encodeArguments(raw, codec), ...muxer, pattern], path);
    };
  }

  write(frame: Uint8Array): Promise<void> {
    return (this.#encoder ??= this.#openEncoder!()).write(frame);
  }

  async finish(): Promise<string | undefined> {
    await this.#encoder?.finish();
    return this.#encoder || this.#resuming ? this.#output.path : undefined;
  }

  #earlierRenders(): RenderedRange[] {
    if (!existsSync(this.#settingsPath)) return [];
    const text = readFileSync(this.#settingsPath, 'utf8');
    const { version, renders } = JSON.parse(text) as { version: number; renders: RenderedRange[] };
    if (version === 1 && Array.isArray(renders)) return renders;
    throw badArgument(
      `${this.#settingsPath} is another program's, or a newer framewell's. Choose another name for the frames.`,
    );
  }

  #frames(): number[] {
    return Array.from({ length: this.#render.frames }, (_, i) => this.#render.firstFrame + i);
  }

  #pathOf(frame: number): string {
    return this.#before + String(frame).padStart(this.#digits, '0') + this.#after;
  }
}
