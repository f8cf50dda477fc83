import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import type { ProjectEditor } from '../editor.js';
import { moved, trimmed, withItem } from '../project/edits.js';
import { labelOf, LOOKS, type Item, type ClipItem } from '../project/project.js';
import { speedView } from './speed.js';

const fieldOf = ({ target }: Event): HTMLInputElement => target as HTMLInputElement;

export function inspectorView(editor: ProjectEditor): TemplateResult {
  const { item } = editor;
  const hint = html`<p class="hint">
    Pick something on the timeline. Drag it to move it, and its edges to trim it. A clip that starts
    over another's end cross-fades.
  </p>`;
  return html`<section class="inspector" aria-label="Inspector">
    ${item ? keyed(item.id, fieldsView(editor, item)) : hint}
  </section>`;
}

function fieldsView(editor: ProjectEditor, item: Item): TemplateResult {
  const { history, project } = editor;
  const values = item as unknown as Record<string, number>;

  const seconds = (
    label: string,
    name: string,
    edit = (value: number): Item => ({ ...item, [name]: value }),
  ): TemplateResult => {
    const shown = String(Number(values[name].toFixed(3)));
    const changed = (event: Event): void => {
      const field = fieldOf(event);
      if (field.checkValidity()) editor.put(edit(field.valueAsNumber));
      else field.value = shown;
    };
    return html`<label
      >${label}<input
        name=${name}
        type="number"
        required
        min="0"
        max="86400"
        step="any"
        .value=${shown}
        @change=${changed}
    /></label>`;
  };

  /** Previews a field's value on each `input` event, and commits one undo step on `change`. */
  const sliding =
    (name: string, valueOf: (field: HTMLInputElement) => unknown) => (event: Event) => {
      const changed = withItem(project, { ...item, [name]: valueOf(fieldOf(event)) });
      history[event.type === 'input' ? 'preview' : 'commit'](changed);
    };
  const slider = (label: string, name: string, min: number, max: number): TemplateResult => {
    const slide = sliding(name, (field) => field.valueAsNumber);
    return html`<label
      >${label}<input
        name=${name}
        type="range"
        min=${min}
        max=${max}
        step="0.01"
        .value=${live(String(values[name]))}
        @input=${slide}
        @change=${slide}
    /></label>`;
  };
  const [type, tint] = ['text', 'tint'].map((name) => sliding(name, (field) => field.value));

  const videoFields = (video: ClipItem): TemplateResult => {
    const hasShaders = Object.keys(editor.stage.looks).length > 0;
    return html`<label
        >Tint<input name="tint" type="color" .value=${video.tint} @input=${tint} @change=${tint}
      /></label>
      <label title=${hasShaders ? '' : 'Shaders need WebGPU.'}
        >Shader
        <select
          name="look"
          ?disabled=${!hasShaders}
          @change=${sliding('look', (field) => field.value)}
        >
          ${LOOKS.map((look) => html`<option .selected=${live(look === video.look)}>${look}</option>`)}
        </select>
      </label>
      ${speedView(editor, video)}`;
  };

  return html`<h2>
      <span>${labelOf(project, item)}</span
      ><button class="remove" @click=${() => editor.removeItem()}>Remove</button>
    </h2>
    ${seconds('Start', 'at', (at) => moved(item, at - item.at))}
    ${seconds('Length', 'length', (length) => trimmed(item, 'end', length - item.length))}
    ${item.kind === 'music' ? nothing : [seconds('Fade in', 'fadeIn'), seconds('Fade out', 'fadeOut')]}
    ${
      item.kind === 'title'
        ? html`<label class="wide"
              >Text<textarea
                name="text"
                .value=${live(item.text)}
                @input=${type}
                @change=${type}
              ></textarea></label
            >${slider('Size', 'size', 0.03, 0.4)}`
        : [
            seconds('Sound in', 'soundIn'),
            seconds('Sound out', 'soundOut'),
            slider('Volume', 'volume', 0, 1),
          ]
    }
    ${item.kind === 'video' ? videoFields(item) : nothing}`;
}
