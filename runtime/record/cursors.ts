import arrow from 'text:./cursors/arrow.svg';
import crosshair from 'text:./cursors/crosshair.svg';
import hand from 'text:./cursors/hand.svg';
import resizeEw from 'text:./cursors/resize-ew.svg';
import resizeNesw from 'text:./cursors/resize-nesw.svg';
import resizeNs from 'text:./cursors/resize-ns.svg';
import resizeNwse from 'text:./cursors/resize-nwse.svg';
import text from 'text:./cursors/text.svg';
import type { Pointer } from '../../codec/write/picture/composer.js';

/** Each file, and the CSS cursors that it stands for. */
const CURSORS = {
  arrow: [arrow, 'default'],
  hand: [hand, 'pointer', 'grab', 'grabbing'],
  text: [text, 'text', 'vertical-text'],
  crosshair: [crosshair, 'crosshair', 'cell', 'move', 'all-scroll'],
  'resize-ew': [resizeEw, 'ew-resize', 'e-resize', 'w-resize', 'col-resize'],
  'resize-ns': [resizeNs, 'ns-resize', 'n-resize', 's-resize', 'row-resize'],
  'resize-nwse': [resizeNwse, 'nwse-resize', 'nw-resize', 'se-resize'],
  'resize-nesw': [resizeNesw, 'nesw-resize', 'ne-resize', 'sw-resize'],
};

export type CursorName = keyof typeof CURSORS;

type Shape = Pick<Pointer, 'path' | 'hotSpot'>;

/** A value for the CSS `cursor` property, so that the page shows the same pointer that is drawn into a take. */
export function cssCursor(name: CursorName): string {
  const [svg, keyword] = CURSORS[name];
  const [x, y] = shapeIn(svg).hotSpot;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}") ${x} ${y}, ${keyword}`;
}

/** The shape for a computed CSS `cursor`. A `url()` cursor is replaced by its fallback keyword. */
export function shapeFor(cursor: string): Shape | undefined {
  const keyword = cursor.slice(cursor.lastIndexOf(',') + 1).trim();
  if (keyword === 'none') return undefined;
  const [svg] = Object.values(CURSORS).find((entry) => entry.includes(keyword)) ?? CURSORS.arrow;
  return shapeIn(svg);
}

/** Extracts the SVG's path. Unlike an image, a path is sharp at any size and allowed by any Content-Security-Policy. */
function shapeIn(svg: string): Shape {
  const [, x, y, path] = /data-hot-spot="(\d+) (\d+)".* d="(.*?)"/s.exec(svg)!;
  return { path, hotSpot: [Number(x), Number(y)] };
}
