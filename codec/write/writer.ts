import type { FramewellError } from '../../core/errors.js';
import { JoinedTrack } from './export/joined-track.js';
import { Splicer } from './export/splicer.js';
import type { PacketSink } from './packets.js';
import { PictureEncoder } from './picture/picture-encoder.js';
import { PictureQueue } from './picture/picture-queue.js';
import type { Codecs, WritePlan } from './plan.js';
import { AudioTrackEncoder } from './audio/audio-track-encoder.js';
import { Journal } from './store/journal.js';
import type { TakeFolder } from './store/take-folder.js';

/** Encodes frames and audio into a journal. Takes, movies and exports differ only in what sets the pace. */
export class Writer {
  /** Why it has stopped writing. What it wrote before is kept. */
  failure?: FramewellError;
  /** Not set for a take, whose audio is encoded in the mixing worker, which sends its packets to `sink`. */
  audio?: AudioTrackEncoder;
  /** Where the last packet of audio ends, in seconds. */
  audioLength = 0;
  readonly pictures: PictureQueue;
  /** Set only for an export, which writes its video through this and not through `pictures`. */
  splicer?: Splicer;
  readonly #plan: WritePlan;
  readonly #journal: Journal;
  readonly #onFailure: (error: FramewellError) => void;
  readonly #broken = new Set<string>();
  #videoEncoder!: PictureEncoder;

  /** Resolves once the encoders are ready. The caller closes it. */
  static async open(
    folder: TakeFolder,
    plan: WritePlan,
    device: GPUDevice | undefined,
    onFailure: (error: FramewellError) => void,
  ): Promise<Writer> {
    const writer = new Writer(plan, await Journal.open(folder, plan), device, onFailure);
    try {
      const { colour, sampleRate, kind } = plan;
      const track = colour && new JoinedTrack(writer.sink, colour);
      [writer.#videoEncoder, writer.audio] = await Promise.all([
        PictureEncoder.open(plan, track ?? writer.sink),
        sampleRate && kind !== 'take' ? AudioTrackEncoder.open(sampleRate, writer.sink) : undefined,
      ]);
      if (track)
        writer.splicer = new Splicer({ ...plan, colour }, writer.#videoEncoder, track, device);
      else await writer.pictures.warmUp();
      if (writer.failure) throw writer.failure;
      return writer;
    } catch (error) {
      writer.#journal.close();
      throw error;
    }
  }

  private constructor(
    plan: WritePlan,
    journal: Journal,
    device: GPUDevice | undefined,
    onFailure: (error: FramewellError) => void,
  ) {
    this.#plan = plan;
    this.#journal = journal;
    this.pictures = new PictureQueue(
      plan,
      device,
      async (index, picture) =>
        this.failure ? undefined : this.#videoEncoder.encode(index, picture),
      (error) => this.sink.fail(error),
    );
    this.#onFailure = onFailure;
  }

  get codecs(): Codecs {
    const { codec, hardware } = this.#videoEncoder.candidate;
    return { codec, hardware, sound: this.audio?.codec ?? null };
  }

  /** `length` is in frames. */
  async close(length: number): Promise<void> {
    await this.pictures.close();
    await Promise.all([this.#videoEncoder.flush(), this.audio?.flush()]);
    // After a failure the take ends with its last written frame.
    this.#write('end', () => this.#journal.end(this.failure ? 0 : length / this.#plan.fps));
    this.#videoEncoder.close();
    this.audio?.close();
    this.#journal.close();
  }

  readonly sink: PacketSink = {
    describe: (track, config) => this.#write(track, () => this.#journal.describe(track, config)),
    add: (packet) => {
      this.#write(packet.track, () => this.#journal.add(packet));
      if (packet.track === 'sound') this.audioLength = packet.time + packet.duration;
    },
    fail: (error) => {
      if (!this.failure) this.#onFailure((this.failure = error));
    },
  };

  /** After a failed write, skips the rest of that track, which could not be decoded. The other track goes on. */
  #write(part: string, entry: () => void): void {
    try {
      if (!this.#broken.has(part)) entry();
    } catch (error) {
      this.#broken.add(part);
      this.sink.fail(error as FramewellError);
    }
  }
}
