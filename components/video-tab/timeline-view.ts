import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import { clamp } from '../../core/numbers.js';
import { clipEnd, type Clip } from '../../runtime/index.js';
import type { Editor } from './editor.js';
import type { Side } from './frame-edits.js';
import type { Gestures } from './gestures.js';
import { inOrder, stackClips } from './rows.js';
import { ticksFor } from './ticks.js';

// Positions are set through the `style` property, which a strict Content-Security-Policy allows.

const ROW_PIXELS = 24;
/** Past four rows the strip keeps its height and the rows get thinner, down to this. */
const THINNEST_ROW = 6;
const STRIP_PIXELS = 4 * ROW_PIXELS;
/** A narrower band has no room for its name. */
const NAMED_PIXELS = 20;
/** With more bands than this in view, layout would be slow, so the narrow ones are drawn as one SVG path. */
const MAX_BANDS = 60;

export function timelineView(editor: Editor, gestures: Gestures): TemplateResult {
  const { viewport, track, strings, asset, picked, video, transport } = editor;
  const { view, width } = viewport;
  track.show(view, width);
  const playhead = boxOf(editor, editor.time, video.timeOf(transport.frame + 1), 2);
  const clipInputs = [asset, editor.edits.committed, picked, view, width, strings];
  const stopped = transport.rate === 0;
  const time = stopped ? editor.time : Math.floor(editor.time);
  const spoken = strings.spokenTime(time);

  return html`
    <div
      part="timeline"
      class=${picked ? 'picking' : ''}
      @pointerdown=${gestures.down}
      @pointermove=${gestures.move}
      @pointerup=${gestures.up}
      @lostpointercapture=${gestures.up}
      @wheel=${{ handleEvent: gestures.wheel, passive: false }}
    >
      <div
        part="ruler"
        data-zone="ruler"
        role="slider"
        tabindex="0"
        aria-label=${strings.playhead}
        aria-valuemin="0"
        aria-valuemax=${video.duration}
        aria-valuenow=${time}
        aria-valuetext=${stopped ? `${spoken}, ${strings.frame(transport.frame)}` : spoken}
      >
        ${guard([view, width, strings], () => ticksView(editor))}
      </div>
      ${guard(clipInputs, () => stripView(editor))}
      <div part="track" data-zone="track">
        ${track.canvas}
        <svg
          part="waveform"
          ?hidden=${!asset.hasAudio}
          viewBox="0 -1 ${width} 2"
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          <path d=${track.outline} />
        </svg>
        ${guard(clipInputs, () => regionsView(editor))}
      </div>
      <div class="overlay"><div part="playhead" .style=${playhead}></div></div>
    </div>
  `;
}

/** The CSS `left` and `width` for a time range, clamped to just outside the view. */
function boxOf({ viewport }: Editor, start: number, end: number, least = 0): string {
  const [left, right] = [start, end].map((time) =>
    clamp(viewport.xOf(time), -20, viewport.width + 20),
  );
  return `left:${left.toFixed(1)}px;width:${Math.max(least, right - left).toFixed(1)}px`;
}

function ticksView({ viewport, strings }: Editor): TemplateResult {
  const { start, span } = viewport.view;
  const ticks = ticksFor(start, start + span, viewport.width, strings.seconds);
  const x = (time: number): number => Math.round(viewport.xOf(time));
  const marks = ticks.map(({ time, label }) => `M${x(time) + 0.5} 28v${label ? -20 : -5}`);
  const labels = ticks
    .filter(({ time, label }) => label && time >= start && viewport.xOf(time) < viewport.width - 40)
    .map(({ time, label }) => html`<span .style=${`left:${x(time)}px`}>${label}</span>`);
  return html`<div class="overlay" aria-hidden="true">
    <svg><path d=${marks.join('')} /></svg>${labels}
  </div>`;
}

function stripView(editor: Editor): TemplateResult {
  const { asset, picked, strings, viewport } = editor;
  // From the committed asset, so that bands do not change rows in the middle of a drag.
  const { rowOf, rows } = stackClips(editor.edits.committed);
  const height = clamp(STRIP_PIXELS / rows, THINNEST_ROW, ROW_PIXELS);
  const shownRows = Math.min(rows, STRIP_PIXELS / THINNEST_ROW);

  const topOf = (clip: Clip): number => ((rowOf.get(clip.id) ?? 0) % shownRows) * height + 2;
  const widthOf = (clip: Clip): number =>
    viewport.xOf(clipEnd(asset, clip)) - viewport.xOf(clip.start);
  const isChosen = (clip: Clip): boolean => clip === picked || !rowOf.has(clip.id);

  const band = (clip: Clip): TemplateResult => {
    const end = clipEnd(asset, clip);
    const named = widthOf(clip) >= NAMED_PIXELS && height >= 16;
    return html`<div
      part=${isChosen(clip) ? 'band picked' : 'band'}
      id=${clip === picked ? 'picked' : nothing}
      role="option"
      data-clip=${clip.id}
      title=${clip.name}
      aria-selected=${clip === picked}
      aria-label=${guard([clip, strings], () => spokenClip(editor, clip))}
      .style=${`${boxOf(editor, clip.start, end, 3)};top:${topOf(clip)}px;height:${height - 2}px`}
    >
      ${named ? html`<span>${clip.name}</span>` : nothing}
    </div>`;
  };
  const shown = inOrder(asset).filter((clip) => clip === picked || isInView(editor, clip));
  const isBand = (clip: Clip): boolean =>
    shown.length <= MAX_BANDS || isChosen(clip) || widthOf(clip) >= NAMED_PIXELS;
  const bands = shown.filter(isBand);
  const narrow = shown.filter((clip) => !isBand(clip));
  const narrowPaths = narrow.map((clip) => {
    const width = Math.max(1, widthOf(clip)).toFixed(1);
    return `M${viewport.xOf(clip.start).toFixed(1)} ${topOf(clip)}h${width}v${height - 2}h-${width}z`;
  });
  return html`
    <div
      part="strip"
      data-zone="strip"
      data-hint=${asset.clips.length === 0 ? strings.noClips : nothing}
      role="listbox"
      tabindex="0"
      aria-label=${strings.clips}
      aria-activedescendant=${picked ? 'picked' : nothing}
      .style=${`height:${shownRows * height + 2}px`}
    >
      <svg class="crowd" aria-hidden="true"><path data-crowd d=${narrowPaths.join('')} /></svg>
      ${repeat(bands, (clip) => clip.id, band)}
    </div>
  `;
}

export function spokenClip({ strings, asset }: Editor, clip: Clip): string {
  const [start, end] = [strings.spokenTime(clip.start), strings.spokenTime(clipEnd(asset, clip))];
  return strings.spokenClip(clip.name, start, end);
}

function isInView({ viewport: { view }, asset }: Editor, clip: Clip): boolean {
  return clipEnd(asset, clip) > view.start && clip.start < view.start + view.span;
}

function regionsView(editor: Editor): TemplateResult {
  const { asset, viewport, picked } = editor;
  const x = (time: number): string => clamp(viewport.xOf(time), -2, viewport.width + 2).toFixed(1);
  const faint = asset.clips
    .filter((clip) => clip !== picked && isInView(editor, clip))
    .map((clip) => `M${x(clip.start)} -2H${x(clipEnd(asset, clip))}V200H${x(clip.start)}z`);
  return html`
    <div class="overlay">
      <svg class="faint" aria-hidden="true"><path d=${faint.join('')} /></svg>
      ${picked ? html`<div part="selection" .style=${boxOf(editor, picked.start, clipEnd(asset, picked))}></div>` : nothing}
    </div>
    ${picked ? [handleView(editor, picked, 'start'), handleView(editor, picked, 'end')] : nothing}
  `;
}

function handleView({ viewport, asset, strings }: Editor, clip: Clip, side: Side): TemplateResult {
  const end = clipEnd(asset, clip);
  const [least, time, most] =
    side === 'start' ? [0, clip.start, end] : [clip.start, end, asset.duration];
  const x = viewport.xOf(time);
  // Out of view it is not drawn, but keeps its place in the tab order.
  const away = x < -1 || x > viewport.width + 1;
  return html`<div
    part="handle ${side}"
    class=${away ? 'away' : ''}
    data-side=${side}
    role="slider"
    tabindex="0"
    aria-label=${side === 'start' ? strings.startHandle : strings.endHandle}
    aria-valuemin=${least}
    aria-valuemax=${most}
    aria-valuenow=${time}
    aria-valuetext=${strings.spokenTime(time)}
    .style=${`left:${clamp(x, 0, viewport.width).toFixed(1)}px`}
    @focus=${() => viewport.reveal(Math.min(time, asset.duration - 0.001))}
  ></div>`;
}
