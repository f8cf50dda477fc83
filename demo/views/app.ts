import type { VideoRecorderEventMap } from 'framewell/elements';
import { html, nothing, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import type { ProjectEditor } from '../editor.js';
import { newTitle } from '../project/edits.js';
import { EMPTY, FPS, lengthOf } from '../project/project.js';
import { inspectorView } from './inspector.js';
import { clipsView, libraryView } from './sources.js';
import { timelineView } from './timeline.js';

const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value;

export function appView(editor: ProjectEditor, tick: () => void): TemplateResult {
  const { notice } = editor;
  return html`${headerView(editor, tick)}
    <main>${libraryView(editor)} ${clipsView(editor)} ${previewView(editor)}</main>
    <footer>${timelineView(editor)} ${inspectorView(editor)}</footer>
    ${notice ? html`<p class="notice" role="alert">${notice}<button @click=${() => editor.set({ notice: '' })}>Dismiss</button></p>` : nothing}
    ${exportView(editor)}`;
}

function headerView(editor: ProjectEditor, tick: () => void): TemplateResult {
  const { project, history, stage, recorded } = editor;
  return html`<header class="bar">
    <h1>framewell</h1>
    <input
      name="project"
      aria-label="Name"
      .value=${project.name}
      @change=${(event: Event) => history.commit({ ...project, name: valueOf(event) })}
    />
    <button class="undo" ?disabled=${!history.canUndo} @click=${() => history.undo()}>Undo</button>
    <button class="redo" ?disabled=${!history.canRedo} @click=${() => history.redo()}>Redo</button>
    <button class="new" @click=${() => editor.replace(EMPTY)}>New</button>
    ${fileButton('Open', 'open', '.json', (file) => editor.openFile(file))}
    <button class="save" @click=${() => editor.save()}>Save</button>
    <span class="gap"></span>
    <select
      name="recorded"
      aria-label="What to record"
      @change=${(event: Event) => editor.set({ recorded: valueOf(event) as ProjectEditor['recorded'] })}
    >
      <option value="preview">Preview</option>
      <option value="editor">Whole editor</option>
    </select>
    <video-recorder
      .source=${recorded === 'preview' ? stage.canvas : null}
      .audio=${editor.master}
      .library=${editor.media.library}
      .playback=${stage.playback}
      .drawAt=${stage.drawAt}
      .tick=${tick}
      @recordstart=${() => (editor.master.context as AudioContext).resume()}
      @asset=${({ detail }: VideoRecorderEventMap['asset']) => editor.importAsset(detail.asset)}
    ></video-recorder>
    <button
      class="primary export"
      ?disabled=${lengthOf(project) === 0}
      @click=${() => editor.export()}
    >
      Export
    </button>
  </header>`;
}

function previewView(editor: ProjectEditor): TemplateResult {
  const { project } = editor;
  const { canvas, standIn, player, playing } = editor.stage;
  const label = standIn === 'preview' ? 'Preview quality' : 'Loading the frame…';
  return html`<section class="preview" aria-label="Preview">
    <div class="screen" aria-busy=${Boolean(standIn)}>
      ${canvas} ${standIn ? html`<p class="stand-in ${standIn}">${label}</p>` : nothing}
    </div>
    <div class="bar">
      <button class="primary play" @click=${() => editor.togglePlay()}>
        ${playing ? 'Stop' : 'Play'}
      </button>
      <output>${timecode(player.time)} / ${timecode(lengthOf(project))}</output>
      <span class="gap"></span>
      <button class="add-title" @click=${() => editor.put(newTitle(player.time))}>Add title</button>
      ${fileButton('Add music', 'music', 'audio/*', (file) => editor.addMusic(file))}
    </div>
  </section>`;
}

function exportView({ exporting }: ProjectEditor): TemplateResult | typeof nothing {
  if (!exporting) return nothing;
  const { frame = 0, total = 1, timeLeft } = exporting.progress ?? {};
  const cancel = (): void => exporting.stop.abort();
  return html`<dialog aria-label="Export" ${ref(showModal)} @cancel=${cancel}>
    <h2>Exporting</h2>
    <progress max=${total} value=${frame}></progress>
    <div class="bar">
      <output
        >${timeLeft === undefined ? '' : `Frame ${frame} of ${total}, ${Math.ceil(timeLeft)} s left`}</output
      >
      <span class="gap"></span>
      <button class="cancel" @click=${cancel}>Cancel</button>
    </div>
  </dialog>`;
}

/** Opens the dialog a microtask later, when Lit has put it into the page. */
const showModal = (dialog?: Element): void =>
  queueMicrotask(() => (dialog as HTMLDialogElement | undefined)?.showModal());

function fileButton(
  label: string,
  name: string,
  accept: string,
  use: (file: File) => Promise<void>,
): TemplateResult {
  const chosen = ({ target }: Event): void => {
    const input = target as HTMLInputElement;
    for (const file of input.files!) void use(file);
    input.value = '';
  };
  const choose = ({ target }: Event): void =>
    ((target as Element).nextElementSibling as HTMLElement).click();
  return html`<button @click=${choose}>${label}</button
    ><input type="file" name=${name} accept=${accept} hidden @change=${chosen} />`;
}

/** Minutes, seconds and frames. */
function timecode(seconds: number): string {
  const frames = Math.floor(seconds * FPS + 0.01);
  return [frames / FPS / 60, (frames / FPS) % 60, frames % FPS]
    .map((part) => String(Math.floor(part)).padStart(2, '0'))
    .join(':');
}
