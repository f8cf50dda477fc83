import type { Editor } from './editor.js';
import { edgesOf, type Side } from './frame-edits.js';

type KeyAction = () => void;

/** The action for a key, or undefined if the tab does not handle that key. */
export function actionFor(event: KeyboardEvent, editor: Editor): KeyAction | undefined {
  const target = event.composedPath()[0] as HTMLElement;
  const key = letterOf(event);
  const isInput = target instanceof HTMLInputElement;
  if (isInput && (target.type === 'text' || /^(Arrow|Home|End| )/.test(key))) return undefined;
  if (event.ctrlKey || event.metaKey) return historyAction(key, event.shiftKey, editor);
  if (key === ' ' && target instanceof HTMLButtonElement) return undefined;
  const stepping = stepAction(event, target.dataset.side as Side | undefined, editor);
  return stepping ?? (event.altKey ? undefined : commandAction(key, event.repeat, editor));
}

/** The key in lower case. On a non-Latin layout, a letter becomes the Latin letter at the same physical position. */
function letterOf({ key, code }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return /^\p{L}$/u.test(key) && code.startsWith('Key') ? code[3].toLowerCase() : key;
}

function historyAction(key: string, shift: boolean, editor: Editor): KeyAction | undefined {
  if (!editor.edits.ownsHistory) return undefined;
  if (key === 'z' && !shift) return () => editor.undo();
  return key === 'z' || key === 'y' ? () => editor.redo() : undefined;
}

/** Arrows, Home and End move the focused handle, with Alt the picked clip, or else the playhead. */
function stepAction(
  { key, shiftKey, altKey }: KeyboardEvent,
  handle: Side | undefined,
  editor: Editor,
): KeyAction | undefined {
  const { video, picked, transport } = editor;
  const sliderKeys: Record<string, number> = handle ? { ArrowDown: -1, ArrowUp: 1 } : {};
  const step =
    { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key] ?? sliderKeys[key];
  if (!step || (altKey && !picked)) return undefined;

  const from = (frame: number): number => {
    if (!shiftKey || !Number.isFinite(step)) return frame + step;
    const time = video.timeOf(frame) + step;
    // A one-second step always moves at least one frame, even if the current frame lasts longer.
    const reached =
      time >= video.duration ? video.frameCount : video.frameIndexAt(time + 0.5 / video.frameRate);
    return reached === frame ? frame + step : reached;
  };
  const edges = edgesOf(video, picked);
  if (altKey) return () => editor.moveClipTo(from(edges.start));
  if (handle) return () => editor.setEdge(handle, from(edges[handle]));
  return () => editor.jumpTo(from(transport.frame));
}

function commandAction(key: string, repeat: boolean, editor: Editor): KeyAction | undefined {
  const once = (action: KeyAction): KeyAction => (repeat ? () => {} : action);
  const remove = editor.picked && (() => editor.removePicked());
  const actions: Record<string, KeyAction | undefined> = {
    ' ': once(() => editor.togglePlay()),
    j: once(() => editor.shuttle(-1)),
    k: () => editor.stop(),
    l: once(() => editor.shuttle(1)),
    i: once(() => editor.mark('start')),
    o: once(() => editor.mark('end')),
    ArrowUp: () => editor.pickNeighbour(-1),
    ArrowDown: () => editor.pickNeighbour(1),
    Escape: editor.picked && (() => editor.pick(null)),
    Delete: remove,
    Backspace: remove,
    '+': () => editor.zoom(2),
    '=': () => editor.zoom(2),
    '-': () => editor.zoom(0.5),
    '0': () => editor.viewport.fit(),
  };
  return actions[key];
}
