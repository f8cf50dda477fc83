import { FramewellError, messageOf } from '../errors.js';
import type { PacketSink } from './packets.js';
import type { Pointer } from './picture/composer.js';
import { Converter } from './picture/converter.js';
import { PictureEncoder } from './picture/picture-encoder.js';
import type { Codecs, Plan } from './plan.js';
import { SoundEncoder } from './sound/sound-encoder.js';
import { Journal } from './store/journal.js';
import type { TakeFolder } from './store/take-folder.js';

/** Pictures and sound in, a journal out. Takes and movies differ only in who paces it. */
export class Writer {
  /** Why it has stopped writing. What it wrote before is kept. */
  failure?: FramewellError;
  sound?: SoundEncoder;
  readonly #plan: Plan;
  readonly #journal: Journal;
  readonly #converter: Converter;
  readonly #onFailure: (error: FramewellError) => void;
  readonly #broken = new Set<string>();
  #picture!: PictureEncoder;
  /** Conversions overlap, and reach the encoder in their order. */
  #queue = Promise.resolve();
  #last?: { source?: VideoFrame; pointer?: Pointer; converted: Promise<VideoFrame | undefined> };

  /** Resolves once the encoders are ready. The caller closes it. */
  static async open(
    folder: TakeFolder,
    plan: Plan,
    device: GPUDevice | undefined,
    onFailure: (error: FramewellError) => void,
  ): Promise<Writer> {
    const writer = new Writer(plan, await Journal.open(folder, plan.maxBytes), device, onFailure);
    try {
      writer.#picture = await PictureEncoder.open(plan, writer.#sink);
      if (plan.sampleRate) writer.sound = await SoundEncoder.open(plan.sampleRate, writer.#sink);
      await writer.#warmUp();
      if (writer.failure) throw writer.failure;
      return writer;
    } catch (error) {
      writer.#journal.close();
      throw error;
    }
  }

  private constructor(
    plan: Plan,
    journal: Journal,
    device: GPUDevice | undefined,
    onFailure: (error: FramewellError) => void,
  ) {
    this.#plan = plan;
    this.#journal = journal;
    this.#converter = new Converter(plan, device);
    this.#onFailure = onFailure;
  }

  get codecs(): Codecs {
    const { codec, hardware } = this.#picture.candidate;
    return { codec, hardware, sound: this.sound?.codec ?? null };
  }

  /** Resolves once the last frame that was added has been converted and closed. */
  get read(): Promise<unknown> | undefined {
    return this.#last?.converted;
  }

  /** Resolves once the encoder has the frame. The writer closes it. */
  add(index: number, source: VideoFrame, pointer?: Pointer): Promise<void> {
    const before = this.#last;
    const converted = this.#converter
      .convert(source, pointer)
      .catch((error: unknown) => {
        this.#sink.fail(
          new FramewellError('capture-failed', `A picture could not be read: ${messageOf(error)}`),
        );
        return undefined;
      })
      .finally(() => source.close());
    this.#last = { source: this.#plan.pointer ? source.clone() : undefined, pointer, converted };
    this.#queue = this.#queue.then(async () => {
      before?.source?.close();
      (await before?.converted)?.close();
    });
    return this.#encodeLast(index);
  }

  /** Writes the last picture again. The pointer may have moved. */
  repeat(index: number, pointer?: Pointer): Promise<void> {
    const last = this.#last!;
    const same = JSON.stringify(pointer) === JSON.stringify(last.pointer);
    return same ? this.#encodeLast(index) : this.add(index, last.source!.clone(), pointer);
  }

  /** `length` is in frames. */
  async close(length: number): Promise<void> {
    await this.#queue;
    await Promise.all([this.#picture.flush(), this.sound?.flush()]);
    // After a failure the take ends with its last picture.
    this.#write('end', () => this.#journal.end(this.failure ? 0 : length / this.#plan.fps));
    this.#picture.close();
    this.sound?.close();
    this.#journal.close();
    this.#last?.source?.close();
    (await this.#last?.converted)?.close();
  }

  #encodeLast(index: number): Promise<void> {
    const { converted } = this.#last!;
    return (this.#queue = this.#queue.then(async () => {
      const picture = await converted;
      if (picture && !this.failure) await this.#picture.encode(index, picture);
    }));
  }

  /** Code is compiled and memory is mapped on first use, which would cost the first frames. */
  async #warmUp(): Promise<void> {
    const { width: codedWidth, height: codedHeight } = this.#plan;
    const init = { format: 'BGRX', codedWidth, codedHeight, timestamp: 0 } as const;
    const blank = new VideoFrame(new Uint32Array(codedWidth * codedHeight), init);
    for (let round = 0; round < 3; round++) {
      const copy = blank.clone();
      (await this.#converter.convert(copy).finally(() => copy.close())).close();
    }
    blank.close();
  }

  readonly #sink: PacketSink = {
    describe: (track, config) => this.#write(track, () => this.#journal.describe(track, config)),
    add: (packet) => this.#write(packet.track, () => this.#journal.add(packet)),
    fail: (error) => {
      if (!this.failure) this.#onFailure((this.failure = error));
    },
  };

  /** After a packet that was lost, no later one of its track would decode. The other track goes on. */
  #write(part: string, entry: () => void): void {
    try {
      if (!this.#broken.has(part)) entry();
    } catch (error) {
      this.#broken.add(part);
      this.#sink.fail(error as FramewellError);
    }
  }
}
