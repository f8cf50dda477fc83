// What each kind of drag does with the time under the pointer.

import { randomId } from '../../core/random-id.js';
import type { Clip } from '../../runtime/index.js';
import type { Editor } from './editor.js';
import { edgesOf, movedTo, nearestEdge, withEdge, type Side } from './frame-edits.js';

export interface Drag {
  move(time: number): void;
  finish(): void;
  cancel(): void;
}

export function scrub(editor: Editor): Drag {
  const before = editor.transport.frame;
  return {
    move: (time) => editor.goTo(editor.video.frameIndexAt(time)),
    finish: () => {},
    cancel: () => editor.goTo(before),
  };
}

export function spanClip(editor: Editor, from: number): Drag {
  const { video, edits, strings } = editor;
  const id = randomId();
  const anchor = nearestEdge(video, from);
  const drag = editing(editor, strings.addClip, (time) => {
    const edge = nearestEdge(video, time);
    const asset = edge === anchor ? edits.committed : editor.withNewClip(id, anchor, edge);
    edits.preview(asset, strings.addClip);
    editor.showEdge(id, edge < anchor ? 'start' : 'end');
  });
  return {
    ...drag,
    finish() {
      drag.finish();
      if (editor.asset.clips.some((clip) => clip.id === id)) editor.pick(id);
    },
  };
}

export function trimEdge(editor: Editor, clip: Clip, side: Side, from: number): Drag {
  const { video, edits, strings } = editor;
  // The handle keeps its offset from the pointer, and does not jump to it.
  const grabOffset = from - video.timeOf(edgesOf(video, clip)[side]);
  return editing(editor, strings.trimClip, (time) => {
    const edge = nearestEdge(video, time - grabOffset);
    edits.preview(withEdge(video, edits.committed, clip, side, edge), strings.trimClip);
    editor.showEdge(clip.id, side);
  });
}

export function moveBand(editor: Editor, clip: Clip, from: number): Drag {
  const { video, edits, strings } = editor;
  const grabOffset = from - clip.start;
  return editing(editor, strings.moveClip, (time) => {
    const edge = nearestEdge(video, time - grabOffset);
    edits.preview(movedTo(video, edits.committed, clip, edge), strings.moveClip);
    editor.showEdge(clip.id, 'start');
  });
}

function editing(editor: Editor, label: string, move: Drag['move']): Drag {
  const { edits } = editor;
  const before = editor.transport.frame;
  return {
    move,
    finish: () => edits.commit(edits.current, label),
    cancel() {
      edits.cancel(label);
      editor.goTo(before);
    },
  };
}
