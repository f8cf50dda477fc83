import { html, nothing, type TemplateResult } from 'lit';
import type { FramewellError } from '../../codec/errors.js';
import type { Size } from '../../codec/size.js';
import { takeSize } from '../../runtime/record/take-size.js';
import { OFFERS, type Choices } from './choices.js';
import type { VideoRecorderStrings } from './strings.js';

type Switch = {
  [Name in keyof Choices]: Choices[Name] extends boolean ? Name : never;
}[keyof Choices];

export interface Form {
  name: string;
  choices: Choices;
  sourceSize: Size;
  /** The switches that make sense for this source and this host. */
  available: Record<Switch, boolean>;
  error?: FramewellError;
  rename(name: string): void;
  choose(changes: Partial<Choices>): void;
  start(): void;
  cancel(): void;
}

export function formView(form: Form, strings: VideoRecorderStrings): TemplateResult {
  const { choices, sourceSize, error } = form;
  const submit = (event: Event): void => {
    event.preventDefault();
    form.start();
  };

  function list<Name extends keyof typeof OFFERS>(
    name: Name,
    text: (value: Choices[Name]) => string,
  ): TemplateResult {
    const offers = OFFERS[name] as Choices[Name][];
    const chosen = ({ target }: Event): void =>
      form.choose({ [name]: offers[(target as HTMLSelectElement).selectedIndex] });
    return html`<label class="field">
      ${strings[name]}
      <select name=${name} @change=${chosen}>
        ${offers.map((value) => html`<option value=${value} .selected=${value === choices[name]}>${text(value)}</option>`)}
      </select>
    </label>`;
  }

  const toggle = (name: Switch): TemplateResult =>
    html`<label class="switch">
      <input
        type="checkbox"
        name=${name}
        .checked=${choices[name] && form.available[name]}
        ?disabled=${!form.available[name]}
        @change=${({ target }: Event) => form.choose({ [name]: (target as HTMLInputElement).checked })}
      />
      ${strings[name]}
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
        @input=${({ target }: Event) => form.rename((target as HTMLInputElement).value)}
      />
    </label>
    ${list('resolution', (value) => strings.resolutionChoice(value, takeSize(sourceSize, value)))}
    ${list('fps', strings.fpsChoice)}
    <div class="switches">
      ${(['pointer', 'sound', 'microphone', 'convert', 'import'] as const).map(toggle)}
    </div>
    ${error ? html`<p part="problem" role="alert">${strings.errorText(error)}</p>` : nothing}
    <div class="actions">
      <button
        part="button"
        type="button"
        class="worded outlined cancel"
        @click=${() => form.cancel()}
      >
        ${strings.cancel}
      </button>
      <button part="button" class="worded primary start">${strings.start}</button>
    </div>
  </form>`;
}
