import { html, nothing, type TemplateResult } from 'lit';
import { icon, type IconName } from '../foundation/icons.js';
import { formatTime } from '../foundation/time-text.js';
import type { Editor } from './editor.js';
import type { SaveAction } from './saving.js';
import type { VideoTabStrings } from './strings.js';

type ButtonName = IconName & keyof VideoTabStrings;

export function toolbarView(
  editor: Editor,
  save: (what: SaveAction) => void,
  isExporting: boolean,
): TemplateResult {
  const { strings, transport, edits, picked } = editor;
  const { rate, frame } = transport;
  const button = (
    name: ButtonName,
    key: string,
    action: () => void,
    enabled = true,
  ): TemplateResult => html`
    <button
      part="button"
      class=${name === 'play' || name === 'stop' ? 'primary' : name}
      aria-label=${strings[name]}
      title=${key ? strings.withKey(strings[name], key) : strings[name]}
      ?disabled=${!enabled}
      @click=${action}
    >
      ${icon(name)}
    </button>
  `;
  const history = html`
    ${button('undo', 'Ctrl+Z', () => editor.undo(), edits.canUndo)}
    ${button('redo', 'Ctrl+Y', () => editor.redo(), edits.canRedo)}
  `;

  return html`
    <div part="toolbar">
      <div class="group">
        ${button('previous', '←', () => editor.jumpTo(transport.frame - 1))}
        ${button(rate === 0 ? 'play' : 'stop', ' ', () => editor.togglePlay())}
        ${button('next', '→', () => editor.jumpTo(transport.frame + 1))}
      </div>
      <div part="readout">
        <b>${formatTime(editor.time)}</b>
        <span class="total">/ ${formatTime(editor.video.duration)}</span>
        <span>${strings.frame(frame)}</span>
        ${rate === 0 || rate === 1 ? nothing : html`<b>${strings.speed(rate)}</b>`}
      </div>
      <div class="group">
        ${button('setStart', 'I', () => editor.mark('start'))}
        ${button('setEnd', 'O', () => editor.mark('end'))}
        ${button('remove', 'Delete', () => editor.removePicked(), picked !== undefined)}
        ${edits.ownsHistory ? history : nothing}
      </div>
      <div class="group">
        ${button('zoomOut', '-', () => editor.zoom(0.5))}
        ${button('zoomIn', '+', () => editor.zoom(2))}
        ${button('fit', '0', () => editor.viewport.fit())}
      </div>
      <div class="group">
        ${button('saveFrame', '', () => save('saveFrame'))}
        ${button('exportClip', '', () => save('exportClip'), !isExporting)}
        ${button('download', '', () => save('download'))}
      </div>
    </div>
  `;
}
