import {
  playToEnd,
  removeKey,
  setKey,
  timeOnCurve,
  type Curve,
  type CurveKey,
  type Ease,
} from 'framewell';
import { html, render, svg } from 'lit';

const FPS = 60;
const EASES: Ease[] = ['linear', 'step', 'ease-in', 'ease-out', 'ease-in-out'];
const [WIDTH, HEIGHT] = [600, 170];

/** Draws a time curve, with the scene's clock across and the clip's time up, and edits its keys. */
export class CurveEditor {
  /** The scene's length in seconds. */
  readonly span = 12;
  curve: Curve = [
    { at: 0, time: 0, ease: 'linear' },
    { at: 4, time: 4, ease: 'ease-in-out' },
    { at: 7, time: 1.5, ease: 'step' },
    { at: 8, time: 1.5, ease: 'ease-in' },
    { at: 12, time: 8, ease: 'step' },
  ];
  readonly #root: HTMLElement;
  #picked = this.curve[1];
  #duration = 1;
  #note = '';

  constructor(root: HTMLElement) {
    this.#root = root;
  }

  show(at: number, duration: number): void {
    this.#duration = duration;
    const top = Math.max(duration, ...this.curve.map((key) => key.time));
    const x = (seconds: number): number => (seconds / this.span) * WIDTH;
    const y = (seconds: number): number => HEIGHT - (seconds / top) * HEIGHT;
    const points = Array.from(
      { length: WIDTH + 1 },
      (_, px) => `${px},${y(timeOnCurve(this.curve, (px / WIDTH) * this.span))}`,
    );
    const point = (event: PointerEvent): void => this.#point(event, top);
    render(
      html`
        <svg
          viewBox="-8 -8 ${WIDTH + 16} ${HEIGHT + 16}"
          @pointerdown=${point}
          @pointermove=${point}
        >
          <rect y=${y(duration)} width=${WIDTH} height=${HEIGHT - y(duration)} />
          <line x1=${x(at)} x2=${x(at)} y2=${HEIGHT} />
          <polyline points=${points.join(' ')} />
          ${this.curve.map(
            (key, index) => svg`<circle data-key=${index} cx=${x(key.at)} cy=${y(key.time)} r="6"
              class=${key.at === this.#picked.at ? 'picked' : ''} />`,
          )}
        </svg>
        <p class="row">
          <select aria-label="Ease" @change=${this.#setEase}>
            ${EASES.map((ease) => html`<option .selected=${ease === this.#picked.ease}>${ease}</option>`)}
          </select>
          <button @click=${this.#playToEnd}>1x to the end</button>
          <button ?disabled=${this.curve.length < 2} @click=${this.#remove}>Remove key</button>
          <output>${this.#note}</output>
        </p>
      `,
      this.#root,
      { host: this },
    );
  }

  /** A press picks the key under it or adds one, and a drag moves that key. */
  #point(event: PointerEvent, top: number): void {
    const graph = event.currentTarget as SVGSVGElement;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      graph.getScreenCTM()!.inverse(),
    );
    const unit = (value: number): number => Math.min(1, Math.max(0, value));
    const place = {
      at: Math.round(unit(x / WIDTH) * this.span * FPS) / FPS,
      time: unit(1 - y / HEIGHT) * top,
    };
    if (event.type === 'pointerdown') {
      graph.setPointerCapture(event.pointerId);
      this.#put(
        this.curve[Number((event.target as SVGElement).dataset.key)] ?? {
          ...place,
          ease: 'linear',
        },
      );
    } else if (graph.hasPointerCapture(event.pointerId)) {
      // A key that is dragged past another must not replace it.
      const taken = this.curve.some((key) => Math.abs(key.at - place.at) < 0.5 / FPS);
      this.curve = removeKey(this.curve, this.#picked.at);
      this.#put({ ...this.#picked, ...place, ...(taken && { at: this.#picked.at }) });
    }
  }

  #put(key: CurveKey): void {
    this.curve = setKey(this.curve, key);
    this.#picked = key;
    this.#note = '';
  }

  #setEase(event: Event): void {
    this.#put({ ...this.#picked, ease: (event.target as HTMLSelectElement).value as Ease });
  }

  #playToEnd(): void {
    const result = playToEnd(this.curve, {
      frame: Math.round(this.#picked.at * FPS),
      fps: FPS,
      duration: this.#duration,
    });
    if (result.curve) {
      this.curve = result.curve;
      this.#put({ ...this.#picked, ease: 'linear' });
    } else {
      this.#note = result.reason;
    }
  }

  #remove(): void {
    this.curve = removeKey(this.curve, this.#picked.at);
    this.#put(this.curve[0]);
  }
}
