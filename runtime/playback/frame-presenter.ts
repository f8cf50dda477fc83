import type { FramewellError } from '../../core/errors.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import { DragPreviews } from './drag-previews.js';
import { LONGEST_PAUSE_MS } from './drag-tracker.js';
import { Prefetcher } from './prefetcher.js';
import type { LentFrames } from './lent-frames.js';
import type { Heading } from './prefetch-plan.js';
import type { ClipRange } from './clip-range.js';

/** What a player asks of its reel. */
export interface Cue {
  stretch: ClipRange;
  time: number;
  /** 0 while it stands or is switched off. */
  rate: number;
  /** The way it will go when it moves, if the host has said. */
  statedRate?: number;
  /** False in a movie, which waits for every exact frame. */
  mayPreview: boolean;
}

interface Shown {
  frame: VideoFrame;
  index: number;
  preview: boolean;
  lent: boolean;
}

/** How long before a loop's end its start is decoded, in seconds. */
const LOOP_NOTICE = 2;
const MOST_ANNOUNCED = 2;
/** After this long with no new picture, one is finished even if time has moved past it. */
const STARVING_MS = 100;
const SCRUB_MS = 2000;
const LONGEST_STEP = 12;
/** Times real time. */
const FAST = 2.5;

/** A player's picture: which frame it shows, and the heads that fetch the next ones. */
export class FramePresenter {
  readonly #file: VideoFile;
  readonly #loans: LentFrames;
  readonly #changed: () => void;
  readonly #previews: DragPreviews;
  #head: Prefetcher;
  #loopHead?: Prefetcher;
  #announced: Prefetcher[] = [];
  #shown?: Shown;
  #target = -1;
  #direction: 1 | -1 = 1;
  #backwardAt = -Infinity;
  #speed = 0;
  /** Notices the end of fast play, for a host that then sets no time. */
  #slowing?: ReturnType<typeof setTimeout>;
  #aimedFor = '';
  #lateSince?: number;
  #overdue?: number;

  /** `changed` asks for another call of `show`, because a frame has come or failed. */
  constructor(file: VideoFile, loans: LentFrames, changed: () => void) {
    this.#file = file;
    this.#loans = loans;
    this.#changed = changed;
    this.#previews = new DragPreviews(file, changed);
    this.#head = new Prefetcher(file, changed);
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

  /** Whether the time has been jumping faster than exact frames come, and its own has not come yet. */
  get dragging(): boolean {
    return this.#previews.dragging;
  }

  /** Whether the time is moving many times as fast as real time. */
  get fast(): boolean {
    return this.dragging || this.#speed > FAST;
  }

  /** Why the exact frame will not come. */
  get failure(): FramewellError | undefined {
    return this.#head.cursor.failureOf(this.#target);
  }

  /** The frame on show, which then stays open until the host's next update. */
  lend(): VideoFrame | null {
    if (this.#shown) this.#shown.lent = true;
    return this.#shown?.frame ?? null;
  }

  /**
   * Shows the cue's frame if it is there, and decodes towards it and beyond.
   * After a `cut` no other frame will do. Without a picture, a late one does only if `impatient`.
   */
  show(cue: Cue, cut: boolean, impatient: boolean): void {
    const now = performance.now();
    const target = cue.stretch.frameAt(cue.time);
    const strayed = [this.frameIndex, this.#overdue].some(
      (n) => typeof n === 'number' && !cue.stretch.holds(n),
    );
    if (cut || strayed) {
      if (this.frameIndex !== target || this.preview) this.#replace(undefined);
      this.#overdue = this.#lateSince = undefined;
    }
    const previews = this.#previews;
    const wasMoving = previews.moving;
    if (cut || !cue.mayPreview) previews.reset();
    if (cut || target !== this.#target) previews.move({ at: now, time: cue.time, frame: target });
    this.#steer(cue, target, cut, now);
    this.#target = target;

    const exact = this.exact || this.#take(target);
    previews.update(target, cue.stretch, exact);
    if (exact) this.#lateSince = undefined;
    else if (previews.dragging) this.#showPreview(cue.stretch);
    const { suffice } = previews;
    if (exact || suffice || (wasMoving && !previews.moving)) this.#overdue = undefined;
    if (suffice) {
      this.#aimedFor = '';
      return this.#head.pause();
    }
    if (!exact) this.#showOverdue(now, impatient);
    this.#aim(cue, now);
  }

  /** Decodes the first frames of a cut that is to come. */
  announce(stretch: ClipRange, time: number, rate: number): void {
    const frame = stretch.frameAt(time);
    if (this.#announced.some((head) => head.frame === frame)) return;
    const head = new Prefetcher(this.#file, this.#changed);
    head.aim(waitingAt(frame, rate), stretch);
    if (this.#announced.push(head) > MOST_ANNOUNCED) this.#announced.shift()!.close();
  }

  /** Orders failed frames again at the next `show`. */
  retry(): void {
    this.#head.cursor.forgetFailures();
    this.#aimedFor = '';
  }

  close(): void {
    this.#replace(undefined);
    clearTimeout(this.#slowing);
    this.#previews.reset();
    for (const head of [this.#head, this.#loopHead, ...this.#announced]) head?.close();
  }

  /** How many frames the picture on show is from the target. */
  get #distance(): number {
    return Math.abs((this.frameIndex ?? Infinity) - this.#target);
  }

  #showPreview(stretch: ClipRange): void {
    const nearer = this.#previews.take(this.#target, stretch, this.#distance);
    if (nearer) this.#replace({ ...nearer, preview: true, lent: false });
  }

  /** A long scrub, or a machine too slow for the video, would otherwise never show anything. */
  #showOverdue(now: number, impatient: boolean): void {
    const overdue = this.#overdue;
    const { cursor } = this.#head;
    if (overdue !== undefined && (cursor.has(overdue) || cursor.failureOf(overdue))) {
      const { dragging, moving } = this.#previews;
      const isNearer = Math.abs(overdue - this.#target) <= this.#distance;
      // Once the time has slowed, full pictures take over even if they are late.
      if ((!moving || isNearer) && this.#take(overdue) && dragging && !moving)
        this.#previews.reset();
      this.#overdue = undefined;
    }
    const starving = now - (this.#lateSince ??= now) > STARVING_MS;
    if (starving && (this.#shown || impatient)) this.#overdue ??= this.#target;
  }

  /** Settles the direction, and hands over to a head that is waiting at the target. */
  #steer({ rate, statedRate }: Cue, target: number, cut: boolean, now: number): void {
    const move = target - this.#target;
    const step = !cut && this.#target >= 0 && move !== 0 && Math.abs(move) <= LONGEST_STEP;
    const waiting = [...this.#announced, this.#loopHead].find((head) => head?.leadsTo(target));
    if (waiting && (cut || (move !== 0 && !this.#head.leadsTo(target)))) {
      this.#head.close();
      this.#head = waiting;
      this.#announced = this.#announced.filter((head) => head !== waiting);
      if (this.#loopHead === waiting) this.#loopHead = undefined;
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
   * to start over for the next frames, so that is for the end of a drag, and for a first picture that is a keyframe.
   */
  #goesAlone({ rate, statedRate }: Cue): boolean {
    if (this.exact || rate !== 0) return false;
    const { keyFrames } = this.#file.timeline;
    const isFirst = !this.#shown && !statedRate;
    return this.dragging || (isFirst && keyFrames.includes(this.#target));
  }

  #aim(cue: Cue, now: number): void {
    const { stretch, time, rate, statedRate = 1 } = cue;
    // From about 4x on, the cue has no rate: to the ear each step is a jump.
    const measured = this.#previews.speedAt(now);
    clearTimeout(this.#slowing);
    if (measured > FAST) this.#slowing = setTimeout(this.#changed, LONGEST_PAUSE_MS + 1);
    this.#speed = measured > FAST ? Math.round(measured) : Math.ceil(Math.abs(rate) * 4) / 4;
    const heading = {
      frame: this.#target,
      direction: this.#direction,
      speed: this.#speed,
      startSpeed: Math.abs(statedRate),
      scrubbing: now - this.#backwardAt < SCRUB_MS,
      alone: this.#goesAlone(cue),
    };
    const wraps = stretch.loop && stretch.lapAt(time + rate * LOOP_NOTICE) !== stretch.lapAt(time);
    // Most draws change nothing.
    const aimedFor = [
      ...Object.values(heading),
      stretch.first,
      stretch.last,
      wraps,
      this.#overdue,
    ].join();
    if (aimedFor === this.#aimedFor) return;
    this.#aimedFor = aimedFor;
    this.#head.aim(heading, stretch, this.#overdue);

    const lapStart = rate < 0 ? stretch.last : stretch.first;
    if (wraps && this.#loopHead?.frame !== lapStart) {
      this.#loopHead ??= new Prefetcher(this.#file, this.#changed);
      this.#loopHead.aim(waitingAt(lapStart, rate), stretch);
    } else if (!wraps && rate !== 0) {
      this.#loopHead?.close();
      this.#loopHead = undefined;
    }
  }

  #take(index: number): boolean {
    const frame = this.#head.cursor.take(index);
    if (frame) this.#replace({ frame, index, preview: false, lent: false });
    return frame !== undefined;
  }

  #replace(shown: Shown | undefined): void {
    if (this.#shown?.lent) this.#loans.add(this.#shown.frame);
    else this.#shown?.frame.close();
    this.#shown = shown;
  }
}

function waitingAt(frame: number, rate: number): Heading {
  return { frame, direction: rate < 0 ? -1 : 1, speed: 0, scrubbing: false };
}
