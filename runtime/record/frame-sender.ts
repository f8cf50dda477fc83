import { transfer } from 'comlink';
import { clamp } from '../../core/numbers.js';
import type { Pointer } from '../../codec/write/picture/composer.js';
import type { WritePlan } from '../../codec/write/plan.js';
import type { WriteWorker } from '../../codec/write/write-worker.js';

/** Pictures on their way may hold this many bytes, and this many seconds. */
const ROOM = { bytes: 128 * 2 ** 20, seconds: 0.5 };

/** Sends a take's pictures to its worker, and refuses those that would only pile up there. */
export class FrameSender {
  readonly #worker: WriteWorker;
  readonly #clockOffset: number;
  readonly #pointer?: () => Pointer | undefined;
  readonly #room: number;
  readonly #mostRepeats: number;
  readonly #underWay = { pictures: 0, repeats: 0 };

  /** `clockOffset` is the page's clock less the worker's, in seconds. */
  constructor(
    worker: WriteWorker,
    clockOffset: number,
    { width, height, fps }: WritePlan,
    pointer?: () => Pointer | undefined,
  ) {
    this.#clockOffset = clockOffset;
    this.#worker = worker;
    this.#pointer = pointer;
    this.#mostRepeats = fps + 2;
    this.#room = clamp(ROOM.bytes / (width * height * 4), 4, ROOM.seconds * fps);
  }

  /**
   * Gives whether the frame gets written, or undefined if it was not even sent. `picture` is asked
   * only if there is room, and its frame is closed.
   */
  add(index: number, picture: () => VideoFrame | undefined): Promise<boolean> | undefined {
    const frame = this.#underWay.pictures < this.#room && picture();
    if (!frame) return undefined;
    const { remote } = this.#worker;
    const sending = remote.add(index, this.#now(), transfer(frame, [frame]), this.#pointer?.());
    return this.#count('pictures', sending);
  }

  /** A repeat holds no memory, but must not take the encoder's time from new pictures. */
  repeat(index: number): Promise<boolean> | undefined {
    const { pictures, repeats } = this.#underWay;
    if (pictures + repeats >= (pictures > 1 ? this.#room / 2 : this.#mostRepeats)) return undefined;
    const sending = this.#worker.remote.repeat(index, this.#now(), this.#pointer?.());
    return this.#count('repeats', sending);
  }

  /** On the worker's clock. */
  #now(): number {
    return performance.now() - this.#clockOffset * 1000;
  }

  #count(kind: 'pictures' | 'repeats', sending: Promise<boolean>): Promise<boolean> {
    this.#underWay[kind]++;
    return sending.finally(() => this.#underWay[kind]--);
  }
}
