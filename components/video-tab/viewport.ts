import { clamp } from '../../core/numbers.js';

/** The part of the video that the timeline shows, in seconds. */
export interface TimeRange {
  readonly start: number;
  readonly span: number;
}

const FEWEST_FRAMES = 6;
const GLIDE_MS = 140;

/** Zooms and pans a view. */
export class Viewport {
  /** The timeline's width in CSS pixels. */
  width = 0;
  readonly #duration: number;
  readonly #shortest: number;
  readonly #changed: () => void;
  #view: TimeRange;
  /** Where a glide is heading. */
  #goal: TimeRange;
  #glide = 0;

  constructor(video: { duration: number; frameRate: number }, changed: () => void) {
    this.#duration = video.duration;
    this.#shortest = Math.min(video.duration, FEWEST_FRAMES / video.frameRate);
    this.#changed = changed;
    this.#view = this.#goal = { start: 0, span: video.duration };
  }

  get view(): TimeRange {
    return this.#view;
  }

  timeAt(x: number): number {
    return this.#view.start + (x / this.width) * this.#view.span;
  }

  xOf(time: number): number {
    return ((time - this.#view.start) / this.#view.span) * this.width;
  }

  /** Magnifies by `factor`, keeping the time at `x` in its place. Steps add up during a glide. */
  zoom(factor: number, x: number, glide: boolean): void {
    const span = clamp(this.#goal.span / factor, this.#shortest, this.#duration);
    this.#show({ start: this.timeAt(x) - (x / this.width) * span, span }, glide);
  }

  pan(pixels: number): void {
    this.#show({ ...this.#view, start: this.timeAt(pixels) }, false);
  }

  fit(): void {
    this.#show({ start: 0, span: this.#duration }, true);
  }

  /** Turns the page if a time is out of view. */
  reveal(time: number): void {
    const { start, span } = this.#goal;
    if (time >= start && time < start + span) return;
    this.#show({ start: time - span * (time < start ? 0.9 : 0.1), span }, false);
  }

  #show({ start, span }: TimeRange, glide: boolean): void {
    cancelAnimationFrame(this.#glide);
    const from = this.#view;
    const goal = (this.#goal = { start: clamp(start, 0, this.#duration - span), span });
    const began = performance.now();
    const moves = glide && !matchMedia('(prefers-reduced-motion: reduce)').matches;
    const step = (): void => {
      const left = moves ? Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 3 : 0;
      // Mixing both linearly keeps the point that is zoomed about still.
      this.#view = {
        start: goal.start + (from.start - goal.start) * left,
        span: goal.span + (from.span - goal.span) * left,
      };
      if (left > 0) this.#glide = requestAnimationFrame(step);
      this.#changed();
    };
    if (moves) this.#glide = requestAnimationFrame(step);
    else step();
  }
}
