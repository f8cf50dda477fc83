import { fitInside, type Box } from '../../core/size.js';
import type { Pointer } from '../../codec/write/picture/composer.js';
import { shapeFor } from './cursors.js';

/** Follows the mouse. Returns a function that gives the pointer's position and shape while it is over the canvas. */
export function watchPointer(
  canvas: HTMLCanvasElement,
  signal: AbortSignal,
): () => Pointer | undefined {
  const page = canvas.ownerDocument;
  let mouse: { x: number; y: number; over: Element } | undefined;
  const moved = (event: PointerEvent): void => {
    const [over] = event.composedPath();
    const shows = event.pointerType !== 'touch' && over instanceof Element;
    mouse = shows ? { x: event.clientX, y: event.clientY, over } : undefined;
  };
  const left = ({ relatedTarget }: PointerEvent): void => {
    if (!relatedTarget) mouse = undefined;
  };
  const options = { capture: true, passive: true, signal };
  for (const type of ['pointerover', 'pointermove', 'pointerdown'] as const)
    page.addEventListener(type, moved, options);
  page.addEventListener('pointerout', left, options);

  return () => {
    if (!mouse || page.pointerLockElement) return undefined;
    const box = contentBox(canvas);
    const [x, y] = [(mouse.x - box.x) / box.width, (mouse.y - box.y) / box.height];
    const shape =
      x >= 0 && x <= 1 && y >= 0 && y <= 1 && shapeFor(getComputedStyle(mouse.over).cursor);
    return shape ? { ...shape, x, y, unit: 1 / box.width } : undefined;
  };
}

/** Where on the screen the canvas's pixels are. */
function contentBox(canvas: HTMLCanvasElement): Box {
  const style = getComputedStyle(canvas);
  const outer = canvas.getBoundingClientRect();
  const zoom = outer.width / canvas.offsetWidth;
  const inset = (side: 'Left' | 'Top' | 'Right' | 'Bottom'): number =>
    zoom * (parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]));
  const [left, top, right, bottom] = [inset('Left'), inset('Top'), inset('Right'), inset('Bottom')];
  const area = { width: outer.width - left - right, height: outer.height - top - bottom };
  const box = style.objectFit === 'contain' ? fitInside(canvas, area) : { x: 0, y: 0, ...area };
  return { ...box, x: outer.x + left + box.x, y: outer.y + top + box.y };
}
