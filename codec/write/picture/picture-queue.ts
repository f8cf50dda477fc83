import pLimit from 'p-limit';
import { FramewellError, messageOf } from '../../../core/errors.js';
import type { WritePlan } from '../plan.js';
import type { Pointer } from './composer.js';
import { Converter } from './converter.js';
import type { PictureEncoder } from './picture-encoder.js';

/**
 * A live frame is dropped once it has waited this long for the converter or the encoder. However slow the machine is,
 * that bounds how long stopping takes and how much a crash loses.
 */
const MAX_WAIT_MS = 500;
/** How many conversions may overlap. A GPU has a long latency, but works on several at once. */
const OVERLAP = { gpu: 8, cpu: 2 };

interface QueuedPicture {
  source: VideoFrame;
  pointer?: Pointer;
  /** Set when the picture is first converted, and reused when it is repeated. */
  converted?: Promise<VideoFrame | undefined>;
}

/** Converts pictures to I420, and passes them to an encoder in order. */
export class PictureQueue {
  readonly #plan: WritePlan;
  readonly #converter: Converter;
  readonly #encode: PictureEncoder['encode'];
  readonly #fail: (error: FramewellError) => void;
  /** The latest conversions, the oldest first. */
  readonly #conversions: Promise<unknown>[];
  readonly #inOrder = pLimit(1);
  #last?: QueuedPicture;

  constructor(
    plan: WritePlan,
    device: GPUDevice | undefined,
    encode: PictureEncoder['encode'],
    fail: (error: FramewellError) => void,
  ) {
    this.#plan = plan;
    this.#converter = new Converter(plan, device);
    this.#encode = encode;
    this.#fail = fail;
    this.#conversions = Array.from({ length: OVERLAP[device ? 'gpu' : 'cpu'] }, () =>
      Promise.resolve(),
    );
  }

  /** Resolves once the last frame that was added has been converted and closed. */
  get read(): Promise<unknown> {
    return this.#conversions.at(-1)!;
  }

  /** Converts blank frames: the first use compiles code and maps memory, which would drop a take's first frames. */
  async warmUp(): Promise<void> {
    const { width: codedWidth, height: codedHeight } = this.#plan;
    const init = { format: 'BGRX', codedWidth, codedHeight, timestamp: 0 } as const;
    const blank = new VideoFrame(new Uint32Array(codedWidth * codedHeight), init);
    for (let round = 0; round < 3; round++) {
      const copy = blank.clone();
      (await this.#converter.convert(copy).finally(() => copy.close())).close();
    }
    blank.close();
  }

  /**
   * Resolves with true if the frame was encoded, or false if it was dropped. Only live frames are dropped: those with
   * `sent`, the `performance.now()` at which they were sent. The queue closes the source.
   */
  add(index: number, source: VideoFrame, pointer?: Pointer, sent?: number): Promise<boolean> {
    void this.#replaceLast({ source, pointer });
    return this.repeat(index, pointer, sent);
  }

  /** Writes the last picture again. The pointer may have moved. */
  repeat(index: number, pointer?: Pointer, sent?: number): Promise<boolean> {
    const picture = this.#last!;
    if (JSON.stringify(pointer) !== JSON.stringify(picture.pointer))
      return this.add(index, picture.source.clone(), pointer, sent);

    const hasWaitedSince = (time: number): boolean =>
      sent !== undefined && index > 0 && performance.now() - time > MAX_WAIT_MS;
    const converting = this.#conversions.shift()!.then(async () => ({
      frame: hasWaitedSince(sent!) ? undefined : await this.#converted(picture),
      at: performance.now(),
    }));
    this.#conversions.push(converting);
    return this.#inOrder(async () => {
      const { frame, at } = await converting;
      if (!frame || hasWaitedSince(at)) return false;
      await this.#encode(index, frame);
      return true;
    });
  }

  /** Resolves once every frame has been encoded or left out. */
  close(): Promise<void> {
    return this.#replaceLast(undefined);
  }

  #converted(picture: QueuedPicture): Promise<VideoFrame | undefined> {
    if (picture.converted) return picture.converted;
    // The source is kept, so that it can be drawn again when only the pointer has moved.
    const source = this.#plan.pointer ? picture.source.clone() : picture.source;
    return (picture.converted = this.#converter
      .convert(source, picture.pointer)
      .catch((error: unknown) => {
        const message = `A picture could not be read: ${messageOf(error)}`;
        return void this.#fail(new FramewellError('capture-failed', message));
      })
      .finally(() => source.close()));
  }

  #replaceLast(picture: QueuedPicture | undefined): Promise<void> {
    const before = this.#last;
    this.#last = picture;
    return this.#inOrder(async () => {
      before?.source.close();
      (await before?.converted)?.close();
    });
  }
}
