import { html, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import { clipEnd, renameClip } from '../../runtime/index.js';
import { formatTime, parseTime } from '../foundation/time-text.js';
import type { Editor } from './editor.js';
import { nearestEdge, type Side } from './frame-edits.js';

const inputOf = (event: Event): HTMLInputElement => event.target as HTMLInputElement;

export function fieldsView(editor: Editor): TemplateResult {
  const { strings, asset, picked, edits, video } = editor;
  const volumeIn = (event: Event): typeof asset => ({
    ...edits.committed,
    volume: inputOf(event).valueAsNumber,
  });

  // This also runs on `pointerup`, because a slider that is released where it began fires no `change`.
  function settleVolume(event: Event): void {
    if (edits.previewing) edits.commit(volumeIn(event), strings.changeVolume);
  }

  function cancelVolume(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !edits.previewing) return;
    event.stopPropagation();
    edits.cancel(strings.changeVolume);
    // Disabling a slider is the one way to end its drag.
    const slider = inputOf(event);
    slider.disabled = true;
    slider.disabled = false;
  }

  function rename(text: string): string {
    const clip = editor.picked;
    if (clip && text.trim())
      edits.commit(renameClip(editor.asset, clip.id, text.trim()), strings.renameClip);
    return editor.picked?.name ?? '';
  }

  function edgeText(side: Side): string {
    const clip = editor.picked ?? { start: 0, end: 0 };
    return formatTime(side === 'start' ? clip.start : clipEnd(editor.asset, clip));
  }

  function setEdge(side: Side, text: string): string | undefined {
    const time = parseTime(text);
    if (time === undefined) return undefined;
    editor.setEdge(side, nearestEdge(video, time));
    return edgeText(side);
  }

  /** `store` applies the user's text. It returns the text as stored, or undefined if it cannot be parsed. */
  function textField(
    name: 'name' | Side,
    value: string,
    store: (text: string) => string | undefined,
  ): TemplateResult {
    // The field may lose the focus after another clip has been picked, and must not change that clip.
    const accept = (text: string): string | undefined =>
      editor.picked?.id === picked?.id ? store(text) : text;
    function settle(input: HTMLInputElement, text: string | undefined): void {
      input.ariaInvalid = String(text === undefined);
      input.setCustomValidity(text === undefined ? strings.badTime : '');
      if (text !== undefined) input.value = text;
    }
    function keydown(event: KeyboardEvent): void {
      if (event.key === 'Enter' && !event.isComposing) {
        settle(inputOf(event), accept(inputOf(event).value));
        inputOf(event).reportValidity();
      } else if (event.key === 'Escape' && inputOf(event).value !== value) {
        event.stopPropagation();
        settle(inputOf(event), value);
      }
    }
    // On leaving the field, text that cannot be parsed is replaced by the stored value.
    const blur = (event: Event): void => {
      const input = inputOf(event);
      settle(input, input.value === value ? value : (accept(input.value) ?? value));
    };
    return html`<label class=${name}>
      <span>${strings[name]}</span>
      <input
        type="text"
        name=${name}
        autocomplete="off"
        spellcheck="false"
        .value=${value}
        ?disabled=${!picked}
        @keydown=${keydown}
        @blur=${blur}
      />
    </label>`;
  }

  const nameField = textField('name', picked?.name ?? strings.wholeVideo, rename);
  const edgeField = (side: Side): TemplateResult =>
    textField(side, edgeText(side), (text) => setEdge(side, text));

  return html`
    <div part="fields">
      ${keyed(picked?.id, html`${nameField} ${edgeField('start')} ${edgeField('end')}`)}
      <label class="volume">
        <span>${strings.volume}</span>
        <input
          type="range"
          name="volume"
          max="1"
          step="0.01"
          aria-valuetext="${Math.round(asset.volume * 100)} %"
          .value=${live(String(asset.volume))}
          ?disabled=${!asset.hasAudio}
          @input=${(event: Event) => edits.preview(volumeIn(event), strings.changeVolume)}
          @change=${settleVolume}
          @pointerup=${settleVolume}
          @keydown=${cancelVolume}
        />
      </label>
      <label>
        <input
          type="checkbox"
          name="loop"
          .checked=${live(asset.loop)}
          @change=${(event: Event) => edits.commit({ ...editor.asset, loop: inputOf(event).checked }, strings.changeLoop)}
        />
        <span>${strings.loop}</span>
      </label>
    </div>
  `;
}
