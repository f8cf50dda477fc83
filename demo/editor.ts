import { exportSequence, type Library, type MovieProgress, type VideoAsset } from 'framewell';
import { newMusic, withAsset, withItem, withoutItem } from './project/edits.js';
import { History } from './project/history.js';
import { parseProject, textOf } from './project/parse.js';
import { EMPTY, lengthOf, type Item, type Project } from './project/project.js';
import { sampleProject } from './project/sample.js';
import { onStoredElsewhere, store, storedProject } from './project/storage.js';
import { Media } from './stage/media.js';
import { drawCard } from './stage/sequence.js';
import { Stage } from './stage/stage.js';

/** The editor's state, and all that can be done with it. Views read it and call it. */
export class ProjectEditor {
  readonly master = new AudioContext().createGain();
  readonly media: Media;

  history!: History;
  stage!: Stage;
  pickedItem?: string;
  /** The id of the asset that the clip tab shows. */
  pickedAsset?: string;
  recorded: 'preview' | 'editor' = 'preview';
  notice = '';
  exporting?: { stop: AbortController; progress?: MovieProgress };
  /** True when the views need to be rendered again. */
  dirty = true;

  static async open(library: Library): Promise<ProjectEditor> {
    const editor = new ProjectEditor(library);
    editor.stage = await Stage.create(editor.media, editor.master);
    const stored = await editor.#attempt('The last project could not be opened.', storedProject);
    const project =
      stored ?? (await editor.#attempt('The sample could not be opened.', sampleProject)) ?? EMPTY;
    editor.history = new History(project, (committed) => {
      editor.#load();
      if (!committed) return;
      editor.notice = '';
      void editor.#attempt('The project is not kept in this browser. Save it.', () =>
        store(editor.project),
      );
    });
    onStoredElsewhere((changed) => editor.history.commit(changed));
    editor.#load();
    // Start after the sample's fade from black.
    if (!stored) editor.stage.seek(2);
    return editor;
  }

  private constructor(library: Library) {
    this.master.connect(this.master.context.destination);
    this.media = new Media(library, () => this.#load());
  }

  get project(): Project {
    return this.history.project;
  }

  get item(): Item | undefined {
    return this.project.items.find(({ id }) => id === this.pickedItem);
  }

  get asset(): VideoAsset | undefined {
    return this.project.assets.find(({ id }) => id === this.pickedAsset) ?? this.project.assets[0];
  }

  set(
    changes: Partial<
      Pick<ProjectEditor, 'pickedItem' | 'pickedAsset' | 'recorded' | 'notice' | 'exporting'>
    >,
  ): void {
    Object.assign(this, changes, { dirty: true });
  }

  togglePlay(): void {
    void (this.master.context as AudioContext).resume();
    this.stage.toggle();
  }

  /** Adds or replaces an item, and picks it. */
  put(item: Item): void {
    this.pickedItem = item.id;
    this.history.commit(withItem(this.project, item));
  }

  removeItem(): void {
    if (this.item) this.history.commit(withoutItem(this.project, this.item.id));
  }

  /** Adds a video to the project. If the project has it already, even as missing, its clips are kept. */
  importAsset(asset: VideoAsset): void {
    const known = this.project.assets.find(({ src }) => src === asset.src) ?? asset;
    this.pickedAsset = known.id;
    this.media.forget(known.src);
    this.history.commit(withAsset(this.project, known));
  }

  noteDeleted(src: string): void {
    this.media.forget(src);
    this.#load();
  }

  async addMusic(file: File): Promise<void> {
    await this.#attempt(`${file.name} could not be read as music.`, async () => {
      const { src, duration } = await this.media.addMusic(file);
      this.put(newMusic(file.name, src, Math.min(duration, lengthOf(this.project) || duration)));
    });
  }

  /** Replaces the whole project. This can be undone, like any edit. */
  replace(project: Project): void {
    this.stage.seek(0);
    this.history.commit(project);
  }

  async openFile(file: File): Promise<void> {
    await this.#attempt(`${file.name} is not a project.`, async () =>
      this.replace(parseProject(await textOf(file))),
    );
  }

  save(): void {
    download(new File([JSON.stringify(this.project, null, 2)], `${this.project.name}.json`));
  }

  async export(): Promise<void> {
    const exporting: ProjectEditor['exporting'] = { stop: new AbortController() };
    this.stage.seek(this.stage.player.time);
    await this.media.load(this.project);
    const lacking = this.project.items.some((item) => this.media.isMissing(this.project, item));
    if (lacking && !confirm('Some items are missing. Export all the same?')) return;
    this.set({ exporting, notice: '' });
    await this.#attempt('The export failed.', async () => {
      const { signal } = exporting.stop;
      await exportSequence(this.stage.player.sequence, {
        library: this.media,
        draw: drawCard,
        name: this.project.name,
        signal,
        onProgress: (progress) => this.set({ exporting: Object.assign(exporting, { progress }) }),
      }).then(
        ({ file }) => download(file),
        (error: Error) => signal.aborted || Promise.reject(error),
      );
    });
    this.set({ exporting: undefined });
  }

  #load(): void {
    this.dirty = true;
    this.stage.load(this.project);
    void this.media.load(this.project);
  }

  async #attempt<T>(failure: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.set({ notice: `${failure} ${(error as Error).message}` });
      return undefined;
    }
  }
}

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}
