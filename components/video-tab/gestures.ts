import { clipEnd, type ClipId } from '../../runtime/index.js';
import { moveBand, scrub, spanClip, trimEdge, type Drag } from './drags.js';
import type { Editor } from './editor.js';
import type { Side } from './frame-edits.js';

/** Where a press landed, from the `data-` attributes of the timeline's parts. */
interface HitTarget {
  zone?: 'ruler' | 'strip' | 'track';
  clip?: ClipId;
  side?: Side;
  /** Present on the one SVG path that draws all bands that are too narrow to be elements. */
  crowd?: '';
}

interface Press {
  pointer: number;
  target: HitTarget;
  x: number;
  time: number;
  moved: boolean;
  drag?: Drag;
}

/** A press that moves no more than this many pixels is a click. */
const SLOP = { mouse: 3, other: 8 };
const MIDDLE_BUTTON = 1;

/** Turns the timeline's pointer and wheel events into clicks, drags, pans and zooms. */
export class Gestures {
  readonly #editor: Editor;
  /** The last x position of each pointer that is down. */
  readonly #pointers = new Map<number, number>();
  #press?: Press;
  #panning = false;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  get dragging(): boolean {
    return this.#press !== undefined;
  }

  /** Cancels the drag in progress, and reverts its changes. */
  cancel(): void {
    const press = this.#press;
    this.#press = undefined;
    press?.drag?.cancel();
  }

  /** Ends the drag in progress without reverting it, for when the host has replaced the asset. */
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

    const target = hitTargetOf(event);
    const time = this.#editor.viewport.timeAt(x);
    const drag = target.zone === 'ruler' ? scrub(this.#editor) : undefined;
    this.#press = { pointer: event.pointerId, target, x, time, moved: drag !== undefined, drag };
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
    // Only a mouse wheel's large steps are animated, since a trackpad's are small. A pinch arrives with Ctrl set.
    const notch = Math.abs(deltaY) >= 50;
    viewport.zoom(2 ** (-deltaY / (ctrlKey && !notch ? 70 : 200)), xOf(event), notch);
  };

  #dragFrom({ target, time }: Press): Drag | undefined {
    const editor = this.#editor;
    const { picked } = editor;
    if (!picked) return spanClip(editor, time);
    if (target.side) return trimEdge(editor, picked, target.side, time);
    return target.clip === picked.id ? moveBand(editor, picked, time) : undefined;
  }

  #click({ target, time }: Press): void {
    const editor = this.#editor;
    const { asset, picked } = editor;
    if (target.side && picked) return editor.showEdge(picked.id, target.side);
    if (target.zone === 'strip' && target.crowd === undefined)
      return editor.pick(target.clip ?? null);
    // Where clips overlap, each click picks the next one.
    const hits = asset.clips.filter((clip) => clip.start <= time && time < clipEnd(asset, clip));
    const next = hits.findIndex((clip) => clip === picked) + 1;
    editor.pick(hits.at(next % hits.length)?.id ?? null);
  }

  #panOrPinch(pointer: number, last: number, x: number): void {
    const { viewport } = this.#editor;
    const [, other] = [...this.#pointers].find(([id]) => id !== pointer) ?? [];
    if (other === undefined) return viewport.pan(last - x);
    // Zooms about the other finger, so that each finger stays over the same time.
    const apart = (from: number): number => Math.max(20, Math.abs(from - other));
    viewport.zoom(apart(x) / apart(last), other, false);
  }
}

/** The pointer's x position in the timeline's own pixels, whatever CSS transform the host has applied. */
function xOf(event: MouseEvent): number {
  const timeline = event.currentTarget as HTMLElement;
  const { left, width } = timeline.getBoundingClientRect();
  return ((event.clientX - left) * timeline.offsetWidth) / Math.round(width);
}

function hitTargetOf(event: Event): HitTarget {
  const path = event.composedPath() as Partial<HTMLElement>[];
  const inTimeline = path.slice(0, path.indexOf(event.currentTarget!));
  return Object.assign({}, ...inTimeline.map(({ dataset }) => dataset)) as HitTarget;
}
