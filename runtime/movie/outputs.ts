import { FramewellError } from '../../core/errors.js';
import { sizeText } from '../../core/size.js';
import type { WrittenFrame } from '../../codec/write/movie/frame-accumulator.js';
import { AccumulatorClient } from '../../codec/write/accumulator-client.js';
import { pngName, type PngSequence } from '../../codec/write/movie/png-sequence.js';
import { bitrateFor, type Codecs, type Container, type Processor } from '../../codec/write/plan.js';
import { Recording, type FinishedTake } from '../../codec/write/recording.js';
import type { Stereo } from '../../codec/write/audio/stereo.js';
import { holdLock } from '../../codec/write/store/take-claims.js';
import { TakeFolder } from '../../codec/write/store/take-folder.js';
import { WriteWorker } from '../../codec/write/write-worker.js';
import { datedName, safeFileName } from '../../core/file-name.js';
import { oneOf, refuse, within } from '../../core/option-checks.js';
import { SHORTEST_SIDE } from '../capture/take-size.js';
import { SAMPLE_RATE } from './movie-audio.js';
import type { MoviePlan } from './plan.js';

export type MovieOutput = { format: Container } | PngOutput | RawOutput;

export interface PngOutput {
  format: 'png';
  alpha?: boolean;
  /** Where to write. The browser's own storage by default. */
  directory?: FileSystemDirectoryHandle;
}

/** For a host's own encoder. The render waits for what the functions return. */
export interface RawOutput {
  format: 'raw';
  alpha?: boolean;
  /** `'auto'` is 16, except for a frame that is one opaque 8-bit sample. */
  depth?: 8 | 16 | 'auto';
  /** RGBA from the top row down, little-endian, and not premultiplied. */
  onFrame: (pixels: Uint8Array<ArrayBuffer>, frame: number) => unknown;
  /** The next left and right samples, at 48 kHz. */
  onSound?(sound: Float32Array[]): unknown;
}

export interface OutputOptions {
  /** One MP4 by default. A word stands for `{ format }`. */
  outputs?: (MovieOutput | Container | 'png')[];
  /** "Movie" with the date and time by default. */
  name?: string;
  /** In bits a second. By default twice a take's. */
  bitrate?: number;
  maxBytes?: number;
  /** Keeps the video stored until it is discarded, as a take is, and not for a day. */
  keep?: boolean;
  /** Gets a small picture of the latest frame, up to ten times a second. It is closed afterwards. */
  onPreview?(picture: ImageBitmap): void;
  processor?: Processor;
}

export interface Written {
  files: File[];
  /** The MP4 or Matroska file as a stored take. */
  video?: FinishedTake;
  discard(): Promise<void>;
}

const KEPT_SECONDS = 86_400;

/** All that one render writes to. */
export class Outputs {
  film!: AccumulatorClient;
  link!: WriteWorker;
  readonly alpha: boolean;
  readonly #plan: MoviePlan;
  readonly #options: OutputOptions;
  readonly #list: MovieOutput[];
  readonly #raw: RawOutput[];
  readonly #stills = new Map<MovieOutput, PngSequence>();
  readonly #folders: { folder: TakeFolder; unlock: () => void }[] = [];
  #recording?: Recording;

  /** Only checks the options. */
  constructor(plan: MoviePlan, options: OutputOptions) {
    const { outputs = ['mp4'], bitrate = 1e4 } = options;
    if (!Array.isArray(outputs) || outputs.length === 0)
      refuse('outputs', 'a list such as ["mp4"]', outputs);
    this.#plan = plan;
    this.#options = options;
    this.#list = outputs.map((output) =>
      typeof output === 'string' ? { format: output } : output,
    );
    for (const output of this.#list) checkOutput(output, plan);
    within('bitrate', bitrate, 1e4, 1e9);
    this.#raw = this.#list.filter((output) => output.format === 'raw');
    if (new Set(this.#raw.map(({ depth = 8, alpha = false }) => `${depth} ${alpha}`)).size > 1) {
      throw new FramewellError(
        'bad-argument',
        'Raw outputs share their pixels, so they need the same depth and alpha.',
      );
    }
    this.alpha = this.#list.some((output) => 'alpha' in output && output.alpha === true);
  }

  get codecs(): Codecs | undefined {
    return this.#recording?.codecs;
  }

  /** Why nothing more can be written. */
  get failure(): FramewellError | undefined {
    return this.#recording?.failed.reason as FramewellError | undefined;
  }

  /** The caller closes it, also if this fails. */
  async open({ sound, data }: { sound: boolean; data: boolean }): Promise<void> {
    const { width, height, fps, firstFrame } = this.#plan;
    const { processor, maxBytes, bitrate = 2 * bitrateFor(this.#plan, fps) } = this.#options;
    const name = safeFileName(String(this.#options.name ?? '')) || datedName('Movie');
    const containers = [...new Set(this.#list.map(({ format }) => format).filter(isContainer))];
    const sampleRate = sound ? SAMPLE_RATE : undefined;
    const plan = {
      kind: 'movie' as const,
      name,
      containers,
      width,
      height,
      fps,
      bitrate,
      sampleRate,
      maxBytes,
      temporary: !this.#options.keep,
    };
    if (containers.length > 0) this.#recording = await Recording.open(plan, processor);
    this.link = this.#recording?.worker ?? (await WriteWorker.open());

    for (const output of this.#list.filter((output) => output.format === 'png')) {
      const directory = output.directory ?? (await this.#newFolder());
      const isSecond = this.#stills.size > 0;
      this.#stills.set(output, {
        directory,
        name: isSecond ? `${name}_${this.#stills.size + 1}` : name,
        alpha: output.alpha === true,
      });
    }
    const depths = new Set(this.#raw.map(({ depth = 8 }) => depth));
    const depth = depths.has(16) || depths.has('auto') ? 16 : 8;
    const wanted = {
      stills: [...this.#stills.values()],
      raw: this.#raw.length > 0,
      passLoneSamples: !this.alpha && !depths.has(16),
      preview: !!this.#options.onPreview,
    };
    const darkroom = {
      width,
      height,
      depth,
      alpha: this.alpha,
      data,
      firstFrame,
      processor,
      ...wanted,
    } as const;
    this.film = await AccumulatorClient.open(this.link, darkroom, (print, index) =>
      this.#receive(print, firstFrame + index),
    );
  }

  async addSound(sound: Stereo): Promise<void> {
    if (this.#recording) this.film.addAudio(sound);
    for (const output of this.#raw) await output.onSound?.(sound);
  }

  /** Makes the files. After a failure the video stays stored, for `recoverTakes`. */
  async close(frames: number, failed: boolean): Promise<Written> {
    const video = await this.#recording?.finish(frames).finally(() => this.#release());
    this.#release();
    if (!failed && !this.failure && !this.#options.keep)
      await video?.discard({ after: KEPT_SECONDS });

    const files = [];
    for (const output of failed ? [] : this.#list) {
      const stills = this.#stills.get(output);
      files.push(...(video?.files.filter(({ name }) => name.endsWith(`.${output.format}`)) ?? []));
      for (let index = 0; stills && index < frames; index++) {
        const name = pngName(stills, this.#plan.firstFrame + index);
        files.push(await (await stills.directory.getFileHandle(name)).getFile());
      }
    }
    const discard = async (): Promise<void> => {
      await Promise.all([video?.discard(), ...this.#folders.map(({ folder }) => folder.remove())]);
    };
    return { files, video, discard };
  }

  #release(): void {
    this.link?.close();
    for (const { folder, unlock } of this.#folders) {
      // If this fails, the day counts from the start of the render.
      void folder
        .expireAfter(KEPT_SECONDS)
        .catch(() => {})
        .then(unlock);
    }
  }

  async #newFolder(): Promise<FileSystemDirectoryHandle> {
    const folder = new TakeFolder();
    this.#folders.push({ folder, unlock: (await holdLock(folder.lock('making')))! });
    const directory = await folder.create();
    await folder.expireAfter(KEPT_SECONDS);
    return directory;
  }

  async #receive({ pixels, preview }: WrittenFrame, frame: number): Promise<void> {
    if (preview) this.#options.onPreview?.(preview);
    preview?.close();
    for (const output of this.#raw) await output.onFrame(pixels!, frame);
  }
}

const isContainer = (format: string): format is Container => format === 'mp4' || format === 'mkv';

function checkOutput(output: MovieOutput, plan: MoviePlan): void {
  const format = oneOf("An output's format", output?.format, ['mp4', 'mkv', 'png', 'raw']);
  if (output.format === 'raw' && typeof output.onFrame !== 'function')
    refuse('onFrame', 'a function', output.onFrame);
  if (!isContainer(format)) return;
  if ('alpha' in output && output.alpha) {
    throw new FramewellError(
      'bad-argument',
      'A browser cannot encode video with alpha. Write PNG, or use framewell render.',
    );
  }
  if ([plan.width, plan.height].some((side) => side % 2 === 1 || side < SHORTEST_SIDE)) {
    refuse("A video's size", `even and at least ${SHORTEST_SIDE} each way`, sizeText(plan));
  }
}
