import {
  AccumulatorClient,
  closeSample,
  type DrawnSample,
} from '../../codec/write/accumulator-client.js';
import { SAMPLE_RATE, type Stereo } from '../../codec/write/audio/stereo.js';
import type { AccumulatorPlan, WrittenFrame } from '../../codec/write/movie/frame-accumulator.js';
import { pngName, type PngSequence } from '../../codec/write/movie/png-sequence.js';
import { bitrateFor, type Codecs } from '../../codec/write/plan.js';
import { Recording, type FinishedTake } from '../../codec/write/recording.js';
import { holdLock } from '../../codec/write/store/take-claims.js';
import { TakeFolder } from '../../codec/write/store/take-folder.js';
import { WriteWorker } from '../../codec/write/write-worker.js';
import type { FramewellError } from '../../core/errors.js';
import { datedName, safeFileName } from '../../core/file-name.js';
import { DAY } from '../../core/time.js';
import { removeExpired } from '../capture/stored-takes.js';

import { checkedOutputs, isContainer, keepsAlpha } from './outputs.js';
import type { MovieOutput, OutputOptions, RawOutput } from './outputs.js';
import type { MoviePlan } from './plan.js';

export interface WrittenMovie {
  files: File[];
  /** The MP4 or Matroska file as a stored take. */
  video?: FinishedTake;
  discard(): Promise<void>;
}

/** Writes frames and audio to all of a movie's outputs, at whatever pace they come. */
export class MovieWriter {
  /** How many frames have been added. */
  frames = 0;
  /**
   * Whether each kind of sample that it takes keeps transparency. Opaque outputs average samples of their own, since a
   * transparent average that is put onto black has darker edges.
   */
  readonly sampleKinds: boolean[];
  readonly #plan: MoviePlan;
  readonly #options: OutputOptions;
  readonly #outputs: MovieOutput[];
  readonly #raw: RawOutput[];
  readonly #sequences = new Map<MovieOutput, PngSequence>();
  readonly #folders: { folder: TakeFolder; unlock: () => void }[] = [];
  #recording?: Recording;
  /** One of each for each kind of sample. */
  readonly #workers: WriteWorker[] = [];
  readonly #accumulators: AccumulatorClient[] = [];
  /** Those that have written the present frame, which is drawn again if another has lost its device. */
  readonly #done = new Set<AccumulatorClient>();

  /** Checks the options. Nothing starts until `open`. */
  constructor(plan: MoviePlan, options: OutputOptions) {
    this.#plan = plan;
    this.#options = options;
    this.#outputs = checkedOutputs(options, plan);
    this.#raw = this.#outputs.filter((output) => output.format === 'raw');
    this.sampleKinds = [false, true].filter((alpha) =>
      this.#outputs.some((output) => keepsAlpha(output) === alpha),
    );
  }

  get codecs(): Codecs | undefined {
    return this.#recording?.codecs;
  }

  /** Why nothing more can be written. */
  get failure(): FramewellError | undefined {
    return this.#recording?.failed.reason as FramewellError | undefined;
  }

  /** Starts the encoders. The caller finishes the writer, also if this fails. */
  async open({ hasAudio, data }: { hasAudio: boolean; data: boolean }): Promise<void> {
    const { width, height, fps } = this.#plan;
    const { processor, maxBytes, keep, bitrate = 2 * bitrateFor(this.#plan, fps) } = this.#options;
    const name = safeFileName(String(this.#options.name ?? '')) || datedName('Movie');
    const containers = [...new Set(this.#outputs.map(({ format }) => format).filter(isContainer))];
    const sampleRate = hasAudio ? SAMPLE_RATE : undefined;
    const temporary = !keep;
    const video = { name, containers, width, height, fps, bitrate, sampleRate, maxBytes };
    await removeExpired();
    if (containers.length > 0)
      this.#recording = await Recording.open({ kind: 'movie', ...video, temporary }, processor);

    for (const output of this.#outputs.filter((output) => output.format === 'png')) {
      const number = this.#sequences.size + 1;
      this.#sequences.set(output, {
        directory: output.directory ?? (await this.#newFolder()),
        name: number > 1 ? `${name}_${number}` : name,
        alpha: output.alpha === true,
      });
    }
    for (const alpha of this.sampleKinds) await this.#openAccumulator(alpha, data);
  }

  /** Adds one of the samples that the next frame is the average of, in each of the `sampleKinds`, and closes it. */
  async addSample(sample: DrawnSample[]): Promise<void> {
    await Promise.all(
      this.#accumulators.map((accumulator, kind) => accumulator.addSample(sample[kind])),
    );
  }

  clearSamples(): void {
    for (const accumulator of this.#accumulators) accumulator.clear();
  }

  /** Writes the average of the samples so far and `last`, which it closes. False if they were lost with the device. */
  async addFrame(last: DrawnSample[] = []): Promise<boolean> {
    const write = async (accumulator: AccumulatorClient, kind: number): Promise<void> => {
      if (this.#done.has(accumulator)) return (closeSample(last[kind]), accumulator.clear());
      if (await accumulator.writeFrame(this.frames, last[kind])) this.#done.add(accumulator);
    };
    await Promise.all(this.#accumulators.map(write));
    if (this.#done.size < this.#accumulators.length) return false;
    this.#done.clear();
    this.frames++;
    return true;
  }

  async addAudio(audio: Stereo): Promise<void> {
    if (this.#recording) this.#accumulators[0].addAudio(audio);
    for (const output of this.#raw) await output.onSound?.(audio);
  }

  /** Waits for the frames that are still on their way to the outputs. */
  async flush(): Promise<void> {
    await Promise.all(this.#accumulators.map((accumulator) => accumulator.finish()));
  }

  /** Makes the files, after a `flush`. If the render has `failed`, the video stays stored for `recoverTakes`. */
  async finish(failed: boolean): Promise<WrittenMovie> {
    const video = await Promise.resolve(this.#recording?.finish(this.frames)).finally(() =>
      this.#release(),
    );
    if (!failed && !this.failure && !this.#options.keep) await video?.discard({ after: DAY });

    const files = [];
    for (const output of failed ? [] : this.#outputs) {
      const sequence = this.#sequences.get(output);
      files.push(...(video?.files.filter(({ name }) => name.endsWith(`.${output.format}`)) ?? []));
      for (let index = 0; sequence && index < this.frames; index++) {
        const name = pngName(sequence, this.#plan.firstFrame + index);
        files.push(await (await sequence.directory.getFileHandle(name)).getFile());
      }
    }
    const discard = async (): Promise<void> => {
      await Promise.all([video?.discard(), ...this.#folders.map(({ folder }) => folder.remove())]);
    };
    return { files, video, discard };
  }

  async #openAccumulator(alpha: boolean, data: boolean): Promise<void> {
    const { width, height, firstFrame } = this.#plan;
    const { processor, onPreview } = this.#options;
    const raw = this.#raw.filter((output) => keepsAlpha(output) === alpha);
    const depths = new Set(raw.map(({ depth }) => depth));
    const plan: AccumulatorPlan = {
      width,
      height,
      alpha,
      data,
      firstFrame,
      processor,
      depth: depths.has(16) || depths.has('auto') ? 16 : 8,
      pngSequences: [...this.#sequences.values()].filter((sequence) => sequence.alpha === alpha),
      raw: raw.length > 0,
      passLoneSamples: !alpha && !depths.has(16),
      preview: !!onPreview && this.#accumulators.length === 0,
    };
    const receive = async ({ pixels, preview }: WrittenFrame, index: number): Promise<void> => {
      if (preview) onPreview?.(preview);
      preview?.close();
      for (const output of raw) await output.onFrame(pixels!, firstFrame + index);
    };
    const worker = (!alpha && this.#recording?.worker) || (await WriteWorker.open());
    this.#workers.push(worker);
    this.#accumulators.push(await AccumulatorClient.open(worker, plan, receive));
  }

  #release(): void {
    for (const worker of this.#workers) worker.close();
    for (const { folder, unlock } of this.#folders) {
      // If this fails, the folder keeps the expiry that was set when the render started.
      void folder.expireAfter(DAY).then(unlock, unlock);
    }
  }

  async #newFolder(): Promise<FileSystemDirectoryHandle> {
    const folder = new TakeFolder();
    this.#folders.push({ folder, unlock: (await holdLock(folder.lock('making')))! });
    const directory = await folder.create();
    await folder.expireAfter(DAY);
    return directory;
  }
}
