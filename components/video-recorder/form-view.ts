import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { takeSize } from '../../runtime/index.js';
import { OFFERS, type Choices, type ListName, type SwitchName } from './choices.js';
import type { Form } from './form.js';
import type { VideoRecorderStrings } from './strings.js';

const fieldOf = ({ target }: Event): HTMLInputElement & HTMLSelectElement => target as never;

export function formView(
  form: Form,
  start: () => void,
  cancel: () => void,
  strings: VideoRecorderStrings,
): TemplateResult {
  const { choices, sourceSize, error } = form;
  const submit = (event: Event): void => {
    event.preventDefault();
    start();
  };

  function list<Name extends ListName>(
    name: Name,
    text: (value: Choices[Name]) => string,
    enabled = true,
  ): TemplateResult {
    const offers = OFFERS[name] as readonly unknown[] as Choices[Name][];
    return html`<label class="field">
      ${strings[name]}
      <select
        name=${name}
        ?disabled=${!enabled}
        @change=${(event: Event) => form.choose({ [name]: offers[fieldOf(event).selectedIndex] })}
      >
        ${offers.map((value) => html`<option value=${value} .selected=${value === choices[name]}>${text(value)}</option>`)}
      </select>
    </label>`;
  }

  const toggle = ([name, enabled]: [SwitchName, boolean]): TemplateResult =>
    html`<label class="switch">
      <input
        type="checkbox"
        name=${name}
        .checked=${choices[name] && enabled}
        ?disabled=${!enabled}
        @change=${(event: Event) => form.choose({ [name]: fieldOf(event).checked })}
      />
      ${strings[name]}
    </label>`;

  const movieFields = (): TemplateResult =>
    html`${list('movieFps', strings.fpsChoice)} ${list('format', strings.formatChoice)}
      ${list('samples', String)} ${list('shutterAngle', strings.angleChoice)}
      <label class="field">
        ${strings.duration}
        <input
          type="number"
          name="duration"
          required
          min="0.1"
          step="any"
          .value=${String(form.duration)}
          @change=${(event: Event) => (form.duration = fieldOf(event).valueAsNumber)}
        />
      </label>`;

  return html`<form @submit=${submit}>
    <h2 id="title">${strings.title}</h2>
    <label class="field">
      ${strings.name}
      <input
        type="text"
        name="name"
        autocomplete="off"
        .value=${form.name}
        @input=${(event: Event) => (form.name = fieldOf(event).value)}
      />
    </label>
    ${form.offersMovie ? list('mode', strings.modeChoice) : nothing}
    ${list('resolution', (value) => strings.resolutionChoice(value, takeSize(sourceSize, value)), form.offersSizes)}
    ${choices.mode === 'movie' ? movieFields() : list('fps', strings.fpsChoice)}
    <div class="switches">
      ${keyed(choices.mode, (Object.entries(form.switches) as [SwitchName, boolean][]).map(toggle))}
    </div>
    ${error ? html`<p part="problem" role="alert">${strings.errorText(error)}</p>` : nothing}
    <div class="actions">
      <button part="button" type="button" class="worded outlined cancel" @click=${cancel}>
        ${strings.cancel}
      </button>
      <button part="button" class="worded primary start">${strings.start}</button>
    </div>
  </form>`;
}
