import { clipEnd, type ClipId } from '../../runtime/index.js';
import { moveBand, scrub, spanClip, trimEdge, type Drag } from './drags.js';
import type { Editor } from './editor.js';
import type { Side } from './frame-edits.js';

/** Where a press landed, from the `data-` attributes of the timeline's parts. */
interface HitTarget {
  zone?: 'ruler' | 'strip' | 'track';
  clip?: ClipId;
  side?: Side;
  /** Present on the bands that are too narrow to be elements of their own. */
  crowd?: '';
}

interface Press {
  pointer: number;
  place: HitTarget;
  x: number;
  time: number;
  moved: boolean;
  drag?: Drag;
}

/** A press that strays no further is a click. */
const SLOP = { mouse: 3, other: 8 };
const MIDDLE_BUTTON = 1;

/** Turns the timeline's pointer and wheel events into clicks, drags, pans and zooms. */
export class Gestures {
  readonly #editor: Editor;
  /** Where each pointer that is down was last. */
  readonly #pointers = new Map<number, number>();
  #press?: Press;
  #panning = false;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  get dragging(): boolean {
    return this.#press !== undefined;
  }

  /** Takes back the drag in progress. */
  cancel(): void {
    const press = this.#press;
    this.#press = undefined;
    press?.drag?.cancel();
  }

  /** Forgets the drag in progress, whose asset has been replaced. */
  abandon(): void {
    this.#press = undefined;
  }

  readonly down = (event: PointerEvent): void => {
    if (event.button > MIDDLE_BUTTON) return;
    if (event.isPrimary) this.#pointers.clear();
    const x = xOf(event);
    this.#pointers.set(event.pointerId, x);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.cancel();
    this.#panning = event.button === MIDDLE_BUTTON || this.#pointers.size > 1;
    if (this.#panning) return;

    const place = placeOf(event);
    const time = this.#editor.viewport.timeAt(x);
    const drag = place.zone === 'ruler' ? scrub(this.#editor) : undefined;
    this.#press = { pointer: event.pointerId, place, x, time, moved: drag !== undefined, drag };
    drag?.move(time);
  };

  readonly move = (event: PointerEvent): void => {
    const last = this.#pointers.get(event.pointerId);
    if (last === undefined) return;
    const x = xOf(event);
    this.#pointers.set(event.pointerId, x);
    if (this.#panning) return this.#panOrPinch(event.pointerId, last, x);

    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    const slop = event.pointerType === 'mouse' ? SLOP.mouse : SLOP.other;
    if (!press.moved && Math.abs(x - press.x) > slop) {
      press.moved = true;
      press.drag = this.#dragFrom(press);
    }
    press.drag?.move(this.#editor.viewport.timeAt(x));
  };

  readonly up = (event: PointerEvent): void => {
    this.#pointers.delete(event.pointerId);
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    if (event.type !== 'pointerup') return this.cancel();
    this.#press = undefined;
    if (press.moved) press.drag?.finish();
    else this.#click(press);
  };

  readonly wheel = (event: WheelEvent): void => {
    event.preventDefault();
    const { viewport } = this.#editor;
    const { deltaX, deltaY, ctrlKey, shiftKey } = event;
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) return viewport.pan(deltaX || deltaY);
    // A trackpad sends many small steps, which are smooth as they are. A pinch adds Ctrl.
    const notch = Math.abs(deltaY) >= 50;
    viewport.zoom(2 ** (-deltaY / (ctrlKey && !notch ? 70 : 200)), xOf(event), notch);
  };

  #dragFrom({ place, time }: Press): Drag | undefined {
    const editor = this.#editor;
    const { picked } = editor;
    if (!picked) return spanClip(editor, time);
    if (place.side) return trimEdge(editor, picked, place.side, time);
    return place.clip === picked.id ? moveBand(editor, picked, time) : undefined;
  }

  #click({ place, time }: Press): void {
    const editor = this.#editor;
    const { asset, picked } = editor;
    if (place.side && picked) return editor.showEdge(picked.id, place.side);
    if (place.zone === 'strip' && place.crowd === undefined) return editor.pick(place.clip ?? null);
    // Where clips overlap, each click goes on to the next.
    const under = asset.clips.filter((clip) => clip.start <= time && time < clipEnd(asset, clip));
    const next = under.findIndex((clip) => clip === picked) + 1;
    editor.pick(under.at(next % under.length)?.id ?? null);
  }

  #panOrPinch(pointer: number, last: number, x: number): void {
    const { viewport } = this.#editor;
    const [, other] = [...this.#pointers].find(([id]) => id !== pointer) ?? [];
    if (other === undefined) return viewport.pan(last - x);
    // Each finger keeps its time, so the view is stretched about the one that has not moved.
    const apart = (from: number): number => Math.max(20, Math.abs(from - other));
    viewport.zoom(apart(x) / apart(last), other, false);
  }
}

/** In the timeline's own pixels, whatever transform the host has put on it. */
function xOf(event: MouseEvent): number {
  const timeline = event.currentTarget as HTMLElement;
  const { left, width } = timeline.getBoundingClientRect();
  return ((event.clientX - left) * timeline.offsetWidth) / Math.round(width);
}

function placeOf(event: Event): HitTarget {
  const path = event.composedPath() as Partial<HTMLElement>[];
  const inTimeline = path.slice(0, path.indexOf(event.currentTarget!));
  return Object.assign({}, ...inTimeline.map(({ dataset }) => dataset)) as HitTarget;
}
