import type { VideoFile } from '../../codec/read/video-file.js';
import type { FramewellError } from '../../core/errors.js';
import type { ClipRange } from './clip-range.js';
import type { PlaybackContext } from './context.js';
import { DragPreviews } from './drag-previews.js';
import { LONGEST_PAUSE_MS } from './drag-tracker.js';
import type { Heading } from './prefetch-plan.js';
import { Prefetcher } from './prefetcher.js';

/** The time that a player is to show, and how that time is moving. */
export interface Cue {
  range: ClipRange;
  time: number;
  /** 0 while the player stands still or is not active. */
  rate: number;
  /** The rate that it will move at, if the host has said. */
  statedRate?: number;
}

interface Shown {
  frame: VideoFrame;
  index: number;
  preview: boolean;
  lent: boolean;
}

/** How long before a loop's end its start is decoded, in seconds. */
const LOOP_NOTICE = 2;
const MAX_ANNOUNCED = 2;
/** After this long with no new frame, one is finished even if the time has moved past it. */
const STALL_MS = 100;
const SCRUB_MS = 2000;
const LONGEST_STEP = 12;
/** A multiple of real time. */
const FAST = 2.5;

/** Decides which frame a player shows, and directs the prefetchers that decode the next ones. */
export class FramePresenter {
  readonly #file: VideoFile;
  readonly #context: PlaybackContext;
  readonly #changed: () => void;
  readonly #previews: DragPreviews;
  #prefetcher: Prefetcher;
  #atLoopStart?: Prefetcher;
  #announced: Prefetcher[] = [];
  #shown?: Shown;
  #target = -1;
  #direction: 1 | -1 = 1;
  #backwardAt = -Infinity;
  #speed = 0;
  /** Cancels the timer that notices the end of fast play, for a host that then sets no time. */
  #cancelSlowDown?: () => void;
  #plannedFor = '';
  #lateSince?: number;
  /** A frame that the time has passed, and that is being finished all the same. */
  #overdue?: number;

  /** `changed` asks for another call of `show`, because a frame has come or failed. */
  constructor(file: VideoFile, context: PlaybackContext, changed: () => void) {
    this.#file = file;
    this.#context = context;
    this.#changed = changed;
    this.#previews = new DragPreviews(file, context, changed);
    this.#prefetcher = new Prefetcher(file, changed);
  }

  get frameIndex(): number | null {
    return this.#shown?.index ?? null;
  }

  get exact(): boolean {
    return this.frameIndex === this.#target && !this.preview;
  }

  get preview(): boolean {
    return this.#shown?.preview ?? false;
  }

  /** True from when the time jumps faster than exact frames come, until the exact frame is there. */
  get dragging(): boolean {
    return this.#previews.dragging;
  }

  /** Whether the time is moving many times as fast as real time. */
  get fast(): boolean {
    return this.dragging || this.#speed > FAST;
  }

  /** Why the exact frame will not come. */
  get failure(): FramewellError | undefined {
    return this.#prefetcher.failureOf(this.#target);
  }

  /** The frame on show, which then stays open until the host's next update. */
  lend(): VideoFrame | null {
    if (this.#shown) this.#shown.lent = true;
    return this.#shown?.frame ?? null;
  }

  /**
   * Shows the cue's frame if it is there, and decodes towards it and beyond.
   * After a `cut` no other frame will do. With nothing on show, a late frame does only if `acceptsLate`.
   */
  show(cue: Cue, cut: boolean, acceptsLate: boolean): void {
    const now = this.#context.clock.now() * 1000;
    const target = cue.range.frameAt(cue.time);
    const isOutsideClip = [this.frameIndex, this.#overdue].some(
      (n) => typeof n === 'number' && !cue.range.holds(n),
    );
    if (cut || isOutsideClip) {
      if (this.frameIndex !== target || this.preview) this.#replace(undefined);
      this.#overdue = this.#lateSince = undefined;
    }
    const previews = this.#previews;
    const wasMoving = previews.moving;
    if (cut || !this.#context.previews) previews.reset();
    if (cut || target !== this.#target) previews.move({ at: now, time: cue.time, frame: target });
    this.#chooseDirection(cue, target, cut, now);
    this.#target = target;

    const exact = this.exact || this.#take(target);
    previews.update(target, cue.range, exact);
    if (exact) this.#lateSince = undefined;
    else if (previews.dragging) this.#showPreview(cue.range);
    const { areEnough } = previews;
    if (exact || areEnough || (wasMoving && !previews.moving)) this.#overdue = undefined;
    if (areEnough) {
      this.#plannedFor = '';
      return this.#prefetcher.pause();
    }
    if (!exact) this.#showOverdue(now, acceptsLate);
    this.#prefetch(cue, now);
  }

  /** Decodes the first frames of a cut that is to come. */
  announce(range: ClipRange, time: number, rate: number): void {
    const frame = range.frameAt(time);
    if (this.#announced.some((prefetcher) => prefetcher.frame === frame)) return;
    const prefetcher = new Prefetcher(this.#file, this.#changed);
    prefetcher.moveTo(waitingAt(frame, rate), range);
    if (this.#announced.push(prefetcher) > MAX_ANNOUNCED) this.#announced.shift()!.close();
  }

  /** Orders failed frames again at the next `show`. */
  retry(): void {
    this.#prefetcher.forgetFailures();
    this.#plannedFor = '';
  }

  close(): void {
    this.#replace(undefined);
    this.#cancelSlowDown?.();
    this.#previews.reset();
    for (const prefetcher of [this.#prefetcher, this.#atLoopStart, ...this.#announced])
      prefetcher?.close();
  }

  /** How far the frame on show is from the target. */
  get #distance(): number {
    return Math.abs((this.frameIndex ?? Infinity) - this.#target);
  }

  #showPreview(range: ClipRange): void {
    const nearer = this.#previews.take(this.#target, range, this.#distance);
    if (nearer) this.#replace({ ...nearer, preview: true, lent: false });
  }

  /** Shows late frames. A long scrub, or a machine too slow for the video, would otherwise show nothing new. */
  #showOverdue(now: number, acceptsLate: boolean): void {
    const overdue = this.#overdue;
    const prefetcher = this.#prefetcher;
    if (overdue !== undefined && (prefetcher.has(overdue) || prefetcher.failureOf(overdue))) {
      const { dragging, moving } = this.#previews;
      const isNearer = Math.abs(overdue - this.#target) <= this.#distance;
      // Once the time has slowed, full-size frames take over even if they are late.
      if ((!moving || isNearer) && this.#take(overdue) && dragging && !moving)
        this.#previews.reset();
      this.#overdue = undefined;
    }
    const stalled = now - (this.#lateSince ??= now) > STALL_MS;
    if (stalled && (this.#shown || acceptsLate)) this.#overdue ??= this.#target;
  }

  /** Settles the direction, and hands over to a prefetcher that is waiting at the target. */
  #chooseDirection({ rate, statedRate }: Cue, target: number, cut: boolean, now: number): void {
    const move = target - this.#target;
    const step = !cut && this.#target >= 0 && move !== 0 && Math.abs(move) <= LONGEST_STEP;
    const waiting = [...this.#announced, this.#atLoopStart].find((prefetcher) =>
      prefetcher?.leadsTo(target),
    );
    if (waiting && (cut || (move !== 0 && !this.#prefetcher.leadsTo(target)))) {
      this.#prefetcher.close();
      this.#prefetcher = waiting;
      this.#announced = this.#announced.filter((prefetcher) => prefetcher !== waiting);
      if (this.#atLoopStart === waiting) this.#atLoopStart = undefined;
      this.#overdue = undefined;
    } else if (step && !(rate > 0.5 && move < -1)) {
      this.#direction = move < 0 ? -1 : 1;
      if (move < 0) this.#backwardAt = now;
      return;
    }
    if (move !== 0 || cut || statedRate) this.#direction = (rate || statedRate || 1) < 0 ? -1 : 1;
  }

  /**
   * Whether to decode the target and nothing after it, which brings it sooner. The decoder then has
   * to start over for the next frames, so that is for the end of a drag, and for a first frame that is a keyframe.
   */
  #decodesTargetOnly({ rate, statedRate }: Cue): boolean {
    if (this.exact || rate !== 0) return false;
    const { keyFrames } = this.#file.timeline;
    const isFirst = !this.#shown && !statedRate;
    return this.dragging || (isFirst && keyFrames.includes(this.#target));
  }

  #prefetch(cue: Cue, now: number): void {
    const { range, time, rate, statedRate = 1 } = cue;
    // From about 4x on the cue has no rate, because the rate estimator takes each step for a jump.
    const measured = this.#previews.speedAt(now);
    this.#cancelSlowDown?.();
    if (measured > FAST)
      this.#cancelSlowDown = this.#context.clock.after(
        (LONGEST_PAUSE_MS + 1) / 1000,
        this.#changed,
      );
    this.#speed = measured > FAST ? Math.round(measured) : Math.ceil(Math.abs(rate) * 4) / 4;
    const heading = {
      frame: this.#target,
      direction: this.#direction,
      speed: this.#speed,
      startSpeed: Math.abs(statedRate),
      scrubbing: now - this.#backwardAt < SCRUB_MS,
      targetOnly: this.#decodesTargetOnly(cue),
    };
    const wraps = range.loop && range.lapAt(time + rate * LOOP_NOTICE) !== range.lapAt(time);
    // Most draws change nothing.
    const plannedFor = [
      ...Object.values(heading),
      range.first,
      range.last,
      wraps,
      this.#overdue,
    ].join();
    if (plannedFor === this.#plannedFor) return;
    this.#plannedFor = plannedFor;
    this.#prefetcher.moveTo(heading, range, this.#overdue);

    const lapStart = rate < 0 ? range.last : range.first;
    if (wraps && this.#atLoopStart?.frame !== lapStart) {
      this.#atLoopStart ??= new Prefetcher(this.#file, this.#changed);
      this.#atLoopStart.moveTo(waitingAt(lapStart, rate), range);
    } else if (!wraps && rate !== 0) {
      this.#atLoopStart?.close();
      this.#atLoopStart = undefined;
    }
  }

  #take(index: number): boolean {
    const frame = this.#prefetcher.take(index);
    if (frame) this.#replace({ frame, index, preview: false, lent: false });
    return frame !== undefined;
  }

  #replace(shown: Shown | undefined): void {
    if (this.#shown?.lent) this.#context.lentFrames.add(this.#shown.frame);
    else this.#shown?.frame.close();
    this.#shown = shown;
  }
}

function waitingAt(frame: number, rate: number): Heading {
  return { frame, direction: rate < 0 ? -1 : 1, speed: 0, scrubbing: false };
}
