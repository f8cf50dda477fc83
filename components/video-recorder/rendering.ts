import { html, type TemplateResult } from 'lit';
import { FramewellError } from '../../core/errors.js';
import { renderMovie, takeSize } from '../../runtime/index.js';
import type { Movie, MovieOptions, MovieProgress } from '../../runtime/index.js';
import type { Form } from './form.js';
import type { VideoRecorderStrings } from './strings.js';

/** A movie that is being rendered, and its view in the dialog. */
export class Rendering {
  readonly #preview = Object.assign(document.createElement('canvas'), { part: 'preview' });
  readonly #stopping = new AbortController();
  readonly #changed: () => void;
  #progress?: MovieProgress;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Renders the movie. Resolves with undefined if the user cancels the folder picker for PNG frames. */
  async run(
    form: Form,
    options: Pick<MovieOptions, 'scene' | 'playback' | 'maxBytes'>,
  ): Promise<Movie | undefined> {
    const { format, resolution, movieFps: fps, samples, shutterAngle, sound } = form.choices;
    const directory = format === 'png' ? await pickFolder() : undefined;
    if (format === 'png' && !directory) return undefined;
    return renderMovie({
      ...options,
      ...takeSize(form.sourceSize, resolution),
      // At the source's size, fitting only drops the last row or column of a canvas with an odd side.
      wrongSize: resolution === 'source' ? 'fit' : 'error',
      name: form.name,
      duration: form.duration,
      fps,
      samples,
      shutter: shutterAngle / 360,
      audio: sound,
      outputs: [format === 'png' ? { format, directory } : format],
      keep: true,
      signal: this.#stopping.signal,
      onPreview: (image) => {
        const { width, height } = image;
        Object.assign(this.#preview, { width, height }).getContext('2d')!.drawImage(image, 0, 0);
        this.#changed();
      },
      onProgress: (progress) => (this.#progress = progress),
    });
  }

  readonly cancel = (): void => this.#stopping.abort();

  view(strings: VideoRecorderStrings): TemplateResult {
    const progress = this.#progress;
    const done = progress ? progress.frame / progress.total : 0;
    return html`<div class="rendering">
      <h2 id="title">${strings.rendering}</h2>
      ${this.#preview}
      <progress aria-labelledby="title" .value=${done}></progress>
      <div class="actions">
        <span part="status">${progress ? strings.progress(progress) : ''}</span>
        <button part="button" class="worded outlined cancel" @click=${this.cancel}>
          ${strings.cancel}
        </button>
      </div>
    </div>`;
  }
}

/** Undefined if the user cancels. */
function pickFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  return showDirectoryPicker({ mode: 'readwrite' }).catch((cause: Error) => {
    if (cause.name === 'AbortError') return undefined;
    const message = `This page may not write PNG frames to a folder. Choose a video format. ${cause.message}`;
    throw new FramewellError('storage-failed', message, { cause });
  });
}
