import { itemTimes, type ItemTimes } from 'framewell';
import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { styleMap } from 'lit/directives/style-map.js';
import type { ProjectEditor } from '../editor.js';
import { moved, trimmed, withItem } from '../project/edits.js';

import { endOf, FPS, labelOf, lengthOf, TRACKS, type Item } from '../project/project.js';
import { drag } from './drag.js';

/** The track in each row, from the top: the frontmost picture first, and music last. */
const ROWS = [2, 1, 0, 3];
const ROW_HEIGHT = 40;
const RULER_STEPS = [1, 2, 5, 10, 30, 60, 300, 1800, 7200];

/** How many seconds the timeline shows. It is fixed during a drag, so that nothing slips from under the pointer. */
let span = 0;
let dragging = false;

export function timelineView(editor: ProjectEditor): TemplateResult {
  const { project, stage } = editor;
  const times = itemTimes(stage.player.sequence);
  if (!dragging) span = Math.max(8, Math.ceil(lengthOf(project) * 1.15));
  const step = RULER_STEPS.find((seconds) => span / seconds <= 20) ?? span;
  const marks = Array.from({ length: Math.ceil(span / step) }, (_, i) => i * step);

  const scrub = (press: PointerEvent): void => {
    const { x, width } = (press.currentTarget as Element).getBoundingClientRect();
    const seek = ({ clientX }: PointerEvent): void =>
      stage.seek(Math.min(1, (clientX - x) / width) * span);
    seek(press);
    drag(press, seek);
  };

  return html`<section class="timeline" aria-label="Timeline">
    <div class="names">${ROWS.map((track) => html`<span>${TRACKS[track].name}</span>`)}</div>
    <div class="lanes" @pointerdown=${scrub}>
      <div class="ruler">
        ${marks.map((time) => html`<span style=${styleMap({ left: percent(time) })}>${time} s</span>`)}
      </div>
      ${repeat(
        project.items,
        ({ id }) => id,
        (item) => itemView(editor, item, times.get(item.id)),
      )}
      <div class="playhead" style=${styleMap({ left: percent(stage.player.time) })}></div>
    </div>
  </section>`;
}

const percent = (seconds: number): string => `${(seconds / span) * 100}%`;

function itemView(editor: ProjectEditor, item: Item, times?: ItemTimes): TemplateResult {
  const { project, history } = editor;
  const missing = editor.media.isMissing(project, item);
  const label = (missing ? 'Missing: ' : '') + labelOf(project, item);
  const row = ROWS.indexOf(item.track);
  const { crossFadeIn: fade = 0, crossFadeOut: covered = 0 } = times ?? {};

  const grab = (edge?: 'start' | 'end') => (press: PointerEvent) => {
    const { width } = (press.currentTarget as Element).closest('.lanes')!.getBoundingClientRect();
    const follow = ({ clientX, clientY }: PointerEvent): void => {
      const seconds = ((clientX - press.clientX) / width) * span;
      const track = ROWS[row + Math.round((clientY - press.clientY) / ROW_HEIGHT)];
      dragging = true;
      history.preview(
        withItem(project, edge ? trimmed(item, edge, seconds) : moved(item, seconds, track)),
      );
    };
    drag(press, follow, (done) => {
      dragging = false;
      history[done ? 'commit' : 'preview']();
    });
  };

  const nudge = (event: KeyboardEvent): void => {
    const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const rows = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!event.altKey || !(frames ?? rows)) return;
    event.preventDefault();
    editor.put(moved(item, (frames ?? 0) / FPS, ROWS[row + (rows ?? 0)]));
  };

  const place = {
    left: percent(item.at),
    width: percent(item.length),
    top: `${24 + row * ROW_HEIGHT}px`,
    zIndex: Math.round(item.at * FPS),
  };
  // The next item covers this item's end, so its trim handle is drawn again on top.
  const raisedEdge = html`<i
    class="edge raised"
    style=${styleMap({ left: percent(endOf(item)), top: place.top })}
    @pointerdown=${grab('end')}
  ></i>`;
  return html`${covered > 0 && editor.pickedItem === item.id ? raisedEdge : nothing}
    <div
      class="item ${item.kind} ${missing ? 'missing' : ''}"
      role="button"
      tabindex="0"
      aria-pressed=${editor.pickedItem === item.id}
      title=${label}
      style=${styleMap(place)}
      @focus=${() => editor.set({ pickedItem: item.id })}
      @pointerdown=${grab()}
      @keydown=${nudge}
    >
      ${fade > 0 ? html`<i class="fade" style=${styleMap({ width: `${(fade / item.length) * 100}%` })}></i>` : nothing}
      <span>${label}</span>
      <i class="edge start" @pointerdown=${grab('start')}></i>
      <i class="edge end" @pointerdown=${grab('end')}></i>
    </div>`;
}
