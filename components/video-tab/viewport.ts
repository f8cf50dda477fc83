import { clamp } from '../../core/numbers.js';

/** The part of the video that the timeline shows, in seconds. */
export interface TimeRange {
  readonly start: number;
  readonly span: number;
}

const FEWEST_FRAMES = 6;
const ANIMATION_MS = 140;

/** Zooms and pans a view. */
export class Viewport {
  /** The timeline's width in CSS pixels. */
  width = 0;
  readonly #duration: number;
  readonly #shortest: number;
  readonly #changed: () => void;
  #view: TimeRange;
  /** The view that the running animation ends at. */
  #goal: TimeRange;
  #animationFrame = 0;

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

  /** Magnifies by `factor`, keeping the time at `x` in place. Zooms during an animation add up. */
  zoom(factor: number, x: number, animate: boolean): void {
    const span = clamp(this.#goal.span / factor, this.#shortest, this.#duration);
    this.#show({ start: this.timeAt(x) - (x / this.width) * span, span }, animate);
  }

  pan(pixels: number): void {
    this.#show({ ...this.#view, start: this.timeAt(pixels) }, false);
  }

  fit(): void {
    this.#show({ start: 0, span: this.#duration }, true);
  }

  /** If a time is out of view, scrolls until it is just inside the far edge, like turning a page. */
  reveal(time: number): void {
    const { start, span } = this.#goal;
    if (time >= start && time < start + span) return;
    this.#show({ start: time - span * (time < start ? 0.9 : 0.1), span }, false);
  }

  #show({ start, span }: TimeRange, animate: boolean): void {
    cancelAnimationFrame(this.#animationFrame);
    const from = this.#view;
    const goal = (this.#goal = { start: clamp(start, 0, this.#duration - span), span });
    const began = performance.now();
    const isAnimated = animate && !matchMedia('(prefers-reduced-motion: reduce)').matches;
    const step = (): void => {
      const remaining = isAnimated
        ? Math.max(0, 1 - (performance.now() - began) / ANIMATION_MS) ** 3
        : 0;
      // Interpolating both values linearly keeps the centre of the zoom in place.
      this.#view = {
        start: goal.start + (from.start - goal.start) * remaining,
        span: goal.span + (from.span - goal.span) * remaining,
      };
      if (remaining > 0) this.#animationFrame = requestAnimationFrame(step);
      this.#changed();
    };
    if (isAnimated) this.#animationFrame = requestAnimationFrame(step);
    else step();
  }
}
