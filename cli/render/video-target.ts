import { existsSync, mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { MoviePlan } from 'framewell';
import { badArgument } from '../../core/errors.js';
import { rename } from '../../server/store/durable.js';
import { Encoder } from './encoder.js';
import { encodeArguments, type RawFormat } from './formats.js';
import type { Job, Output } from './job.js';
import type { Target } from './target.js';

const MOV_FLAGS: Record<string, string> = {
  '.mp4': '+faststart+write_colr',
  '.mov': '+write_colr',
};

/**
 * A video file, which gets its final name once it is complete. The audio is muxed in afterwards, because ffmpeg reads
 * two pipes in its own order and would wait on one while the other is full.
 */
export class VideoTarget implements Target {
  readonly #output: Output;
  readonly #partialPath: string;
  #encoder?: Encoder;
  #frames = 0;
  #fps = 1;

  constructor(output: Output) {
    this.#output = output;
    this.#partialPath = this.#partial('picture');
  }

  check({ width, height, firstFrame }: MoviePlan, _: RawFormat, { overwrite }: Job): number {
    const { path, codec, codecName } = this.#output;
    const [across, down] = codec.alignment;
    if (width % across || height % down || Math.min(width, height) < 32) {
      throw badArgument(
        `${codecName} needs a size of at least 32×32 that is a multiple of ${across}×${down}, not ${width}×${height}.`,
      );
    }
    if (existsSync(path) && !overwrite)
      throw badArgument(`${path} exists. Add --overwrite to replace it.`);
    return firstFrame;
  }

  start(raw: RawFormat): void {
    const { path, codec, bitrate } = this.#output;
    mkdirSync(dirname(path), { recursive: true });
    this.#fps = raw.fps;
    const args = [
      ...encodeArguments(raw, codec, bitrate),
      ...this.#outputArguments(this.#partialPath),
    ];
    this.#encoder = new Encoder(args, path);
  }

  /** Takes a finished MP4 in place of frames. Its video is copied, and its audio becomes this output's kind. */
  adopt(source: string, frames: number, fps: number): void {
    const { path } = this.#output;
    mkdirSync(dirname(path), { recursive: true });
    [this.#frames, this.#fps] = [frames, fps];
    this.#encoder = new Encoder(
      [
        '-nostdin',
        '-i',
        `file:${source}`,
        '-c:v',
        'copy',
        ...this.#audioArguments(),
        ...this.#outputArguments(this.#partialPath),
      ],
      path,
    );
  }

  write(frame: Uint8Array): Promise<void> {
    this.#frames++;
    return this.#encoder!.write(frame);
  }

  async finish(audioPath: string | undefined, failed: boolean): Promise<string | undefined> {
    const { path, codec } = this.#output;
    const muxed = this.#partial('sound');
    try {
      await this.#encoder?.finish();
    } catch (error) {
      await rm(this.#partialPath, { force: true });
      if (this.#frames > 0) throw error;
    }
    if (this.#frames === 0) return void (await rm(this.#partialPath, { force: true }));
    if (audioPath) {
      const rawAudio = ['-f', 'f32le', '-ar', '48000', '-ac', '2'];
      const inputs = ['-i', `file:${this.#partialPath}`, ...rawAudio, '-i', `file:${audioPath}`];

      const muxer = new Encoder(
        [...inputs, '-c:v', 'copy', ...this.#audioArguments(), ...this.#outputArguments(muxed)],
        `the sound into ${this.#partialPath}`,
      );
      await muxer.finish().catch(async (error: unknown) => {
        await rm(muxed, { force: true });
        throw error;
      });
      await rename(muxed, this.#partialPath);
    }
    // The partial result of a failed render must not replace an existing file.
    const name = failed && existsSync(path) ? `${path}.failed${codec.extension}` : path;
    await rename(this.#partialPath, name);
    return name;
  }

  /** They make the audio exactly as long as the frames. */
  #audioArguments(): string[] {
    const samples = Math.round((this.#frames / this.#fps) * 48_000);
    return [
      '-af',
      `aresample=48000,apad=whole_len=${samples},atrim=end_sample=${samples}`,
      ...this.#output.codec.audio!,
    ];
  }

  #partial(stage: string): string {
    return `${this.#output.path}.${stage}-${process.pid}.partial${this.#output.codec.extension}`;
  }

  #outputArguments(path: string): string[] {
    const flags = MOV_FLAGS[this.#output.codec.extension];
    return [...(flags ? ['-movflags', flags] : []), `file:${path}`];
  }
}
