import pLimit from 'p-limit';
import type { FramewellError } from '../../core/errors.js';
import type { WritePlan } from '../../codec/write/plan.js';
import type { Recording } from '../../codec/write/recording.js';
import type { FrameSource } from './frame-source.js';
import { FrameTicker } from './frame-ticker.js';
import { MissCounter } from './miss-counter.js';
import type { FrameSender } from './frame-sender.js';
import { FrameNumberer } from './frame-numberer.js';
import type { TakeAudio } from './take-audio.js';
import { nothingRecorded, Take, type TakeResult } from './take.js';

/** While a player waits for its frame, at most this many seconds are left out of the take. */
const LONGEST_WAIT = 3;
/** If a canvas is not drawn on for this many animation frames, the take starts with its current content. */
const FRAMES_TO_START = 30;
const ADVICE = 'A lower resolution or frame rate would help, as would closing other programs.';
const AUDIO_LOST =
  'Some of the audio was lost, and the take is silent there. The machine stalled, or the audio was disconnected.';

export interface LiveParts {
  plan: WritePlan;
  recording: Recording;
  source: FrameSource;
  sender: FrameSender;
  audio?: TakeAudio;
  tick?: () => void;
  playback?: { readonly waiting: boolean };
  /** Aborting it releases the source. */
  stopping: AbortController;
}

/** A take in real time. Its clock starts with its first frame. */
export class LiveTake extends Take {
  readonly #parts: LiveParts;
  readonly #numberer: FrameNumberer;
  readonly #misses: MissCounter;
  readonly #ticker: FrameTicker;
  #started = false;
  /** Since when, and for how many animation frames, the take has been waiting for its first frame. */
  #awaited?: { since: number; frames: number };
  #waitingSince?: number;
  /** True if the source's latest frame was not sent, because it came in a pause, too early, or at a full queue. */
  #unsent = false;
  /** Makes the miss counter see frames in order, each once the writer has answered for it. */
  readonly #inOrder = pLimit(1);
  #error?: FramewellError;

  constructor(parts: LiveParts) {
    const { plan, recording, source, audio, stopping } = parts;
    const { width, height, fps } = plan;
    super({ width, height, fps, ...recording.codecs, sound: audio?.codec ?? null });
    this.#parts = parts;
    this.#misses = new MissCounter(fps);
    this.#numberer = new FrameNumberer(fps, {
      idle: (index) => this.#fill(index),
      missed: (index) => (source.independent ? this.#fill(index) : this.#note(index, undefined)),
    });
    this.#ticker = new FrameTicker(stopping.signal, {
      dueAfter: (time) => this.#numberer.dueAfter(time),
      frame: () => this.#guard(() => this.#advance(false)),
      tick: () => this.#guard(() => this.#tickWhileHidden()),
    });
    recording.failed.addEventListener('abort', () => this.end());
    if (audio) audio.onLoss = () => this.warn({ code: 'audio-lost', message: AUDIO_LOST });
    source.start({
      frame: (time) => this.#guard(() => this.#place(time)),
      ended: (error) => {
        this.#error ??= error;
        this.end();
      },
    });
  }

  get time(): number {
    return this.#numberer.length / this.format.fps;
  }

  capture(): void {
    const time = this.#ticker.now();
    this.#guard(() => this.#parts.source.poll('capture') && this.#place(time));
  }

  override pause(): void {
    super.pause();
    this.#guard(() => this.#hold(performance.now() / 1000));
  }

  protected async finish(): Promise<TakeResult> {
    const { recording, audio, stopping } = this.#parts;
    const now = performance.now() / 1000;
    try {
      if (!this.#started) this.#startWithoutNewFrame(now);
      this.#hold(now);
    } catch (error) {
      this.#error ??= error as FramewellError;
    }
    stopping.abort();

    const lostAudio = (await audio?.finish(this.time)) ?? 0;
    const kept = await recording.finish(this.#numberer.length);
    const error = this.#error ?? (recording.failed.reason as FramewellError | undefined);
    if (!kept) throw error ?? nothingRecorded();
    const [{ frames }, missed] = [kept, this.#misses.count];
    if (this.#misses.manyIn(this.#numberer.length)) {
      const message = `${missed} of ${frames + missed} frames were left out. ${ADVICE}`;
      this.warn({ code: 'missed', missed, frames, message });
    }
    return { ...kept, missed, lostAudio, error };
  }

  /** Runs `work`. An error ends the take, and is never thrown into the host's loop. */
  #guard(work: () => unknown): void {
    try {
      if (!this.ended) work();
    } catch (error) {
      this.#error = error as FramewellError;
      this.end();
    }
  }

  #tickWhileHidden(): void {
    const { tick } = this.#parts;
    try {
      tick?.();
    } catch (error) {
      reportError(error);
    }
    if (!this.ended) this.#advance(tick !== undefined && this.#parts.source.poll('tick'));
  }

  #advance(drawn: boolean): void {
    const { source } = this.#parts;
    const time = this.#ticker.now();
    if (drawn) this.#place(time);
    if (!this.#runsAt(time)) return;
    if (this.#started) return this.#numberer.advance(time, source.latency);
    this.#awaited ??= { since: time, frames: 0 };
    if (source.independent || ++this.#awaited.frames > FRAMES_TO_START)
      this.#startWithoutNewFrame(time);
  }

  #place(time: number): void {
    if (this.#runsAt(time)) {
      if (!this.#started) return this.#start(time);
      // Gaps before this frame must repeat the previous one, and not be filled with this one.
      this.#unsent = false;
      const index = this.#numberer.place(time);
      if (index !== undefined) return this.#note(index, this.#send(index));
    }
    this.#unsent = true;
  }

  /** Fills a gap with the source's latest frame if that is still unsent, and otherwise repeats the previous frame. */
  #fill(index: number): void {
    this.#note(index, this.#unsent ? this.#send(index) : this.#parts.sender.repeat(index));
  }

  #send(index: number): Promise<boolean> | undefined {
    const writing = this.#parts.sender.add(index, () => this.#parts.source.takeLatest());
    this.#unsent = !writing;
    return writing;
  }

  #start(time: number): void {
    const writing = this.#send(0);
    if (!writing) return;
    this.#started = true;
    this.#run(time);
    this.#note(this.#numberer.place(time)!, writing);
    this.dispatchEvent(new CustomEvent('start', { detail: this.format }));
  }

  #startWithoutNewFrame(now: number): void {
    const since = Math.max(this.#awaited?.since ?? now, now - 1);
    this.#start(since);
    for (let time = since; this.#numberer.running && time < now; time += 1 / this.format.fps) {
      this.#numberer.advance(time, Infinity);
    }
  }

  /** Holds the clock while the take is paused or a player is waiting, and runs it otherwise. Returns whether it may run. */
  #runsAt(time: number): boolean {
    this.#waitingSince = this.#parts.playback?.waiting ? (this.#waitingSince ?? time) : undefined;
    const held = this.paused || time - (this.#waitingSince ?? -Infinity) < LONGEST_WAIT;
    if (held) this.#hold(time);
    else if (this.#started && !this.#numberer.running) this.#run(time);
    return !held;
  }

  #run(time: number): void {
    this.#numberer.run(time);
    this.#parts.audio?.run(time, this.time);
  }

  #hold(time: number): void {
    this.#awaited = undefined;
    if (!this.#numberer.running) return;
    this.#numberer.hold(time);
    this.#parts.audio?.hold(this.time);
  }

  #note(index: number, writing: Promise<boolean> | undefined): void {
    void this.#inOrder(async () => {
      const fps = this.#misses.note(index, !(await writing));
      if (fps === undefined) return;
      const message = `The recording reaches only ${fps} of ${this.format.fps} frames a second. ${ADVICE}`;
      this.warn({ code: 'slow', fps, message });
    });
  }
}
