import type { MoviePlan } from 'framewell';
import { assemble } from './channels.js';
import type { RawFormat } from './formats.js';
import { FramesTarget } from './frames-target.js';
import type { Job } from './job.js';
import type { Target } from './target.js';
import { VideoTarget } from './video-target.js';

/** Passes the page's opaque frames, or its transparent ones, to the outputs that take them. */
export class FrameFeed {
  readonly alpha: boolean;
  readonly depth: 8 | 16;
  /** By the output's place in the job. */
  readonly targets = new Map<number, Target>();
  #format!: RawFormat;
  #buffers: Uint8Array[] = [];
  #writing: Promise<unknown> = Promise.resolve();

  /** One feed for each kind of frame that the job needs. */
  static allFor(job: Job): FrameFeed[] {
    return [false, true]
      .map((alpha) => new FrameFeed(job, alpha))
      .filter(({ targets }) => targets.size > 0);
  }

  private constructor({ outputs }: Job, alpha: boolean) {
    this.alpha = alpha;
    // Opaque frames must not depend on whether there are transparent outputs.
    this.depth = outputs.some((output) => output.codec.depth === 16 && (alpha || !output.alpha))
      ? 16
      : 8;
    for (const [index, output] of outputs.entries()) {
      const Kind = output.codec.extension === '.png' ? FramesTarget : VideoTarget;
      if (output.alpha === alpha) this.targets.set(index, new Kind(output));
    }
  }

  /** Throws if an output cannot be written, and changes nothing. Returns the first frame that any needs. */
  check(plan: MoviePlan, job: Job): number {
    const { width, height, fps } = plan;
    this.#format = { width, height, fps, depth: this.depth, alpha: this.alpha };
    return Math.min(
      ...this.targets.values().map((target) => target.check(plan, this.#format, job)),
    );
  }

  start(firstFrame: number): void {
    const { width, height, depth, alpha } = this.#format;
    for (const target of this.targets.values()) target.start(this.#format, firstFrame);
    this.#buffers = [0, 1].map(
      () => new Uint8Array((width * height * (alpha ? 4 : 3) * depth) / 8),
    );
  }

  /** Two buffers alternate, so the next frame is received while ffmpeg reads this one. */
  async write(chunks: Uint8Array[]): Promise<void> {
    const [bytes] = this.#buffers.reverse();
    assemble(chunks, bytes);
    await this.#writing;
    this.#writing = Promise.all(this.targets.values().map((target) => target.write(bytes)));
    this.#writing.catch(() => {});
  }
}
