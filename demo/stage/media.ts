import {
  BrowserLibrary,
  createAsset,
  type Library,
  type Locator,
  type VideoLocation,
} from 'framewell';
import { assetOf, type Item, type Project } from '../project/project.js';

const PREFIX = 'library:';

/** The files that a project names: where they are, and which of them are missing. */
export class Media implements Locator {
  readonly library: Library;
  readonly #musicLibrary = new BrowserLibrary('demo-music');
  readonly #changed: () => void;
  readonly #loads = new Map<string, Promise<void>>();
  readonly #missing = new Set<string>();

  constructor(library: Library, changed: () => void) {
    this.library = library;
    this.#changed = changed;
  }

  locate(id: string): Promise<VideoLocation> {
    return this.library.locate(id);
  }

  /** A sequence asks for this only for its audio items. */
  original(id: string): Promise<VideoLocation> {
    return this.#musicLibrary.original(id);
  }

  /** Resolves once every file has been found, or found to be missing. */
  async load({ assets, items }: Project): Promise<void> {
    const videos = assets.map(({ src }) =>
      this.#once(src, () => createAsset(src, { library: this.library })),
    );
    const music = items.flatMap((item) =>
      item.kind === 'music' ? this.#once(item.src, () => this.#findMusic(item.src)) : [],
    );
    await Promise.all([...videos, ...music]);
  }

  /** Makes the next `load` look for this file again. */
  forget(src: string): void {
    this.#loads.delete(src);
  }

  isGone(src: string): boolean {
    return this.#missing.has(src);
  }

  /** True if the item's file is gone, or its clip has been removed. */
  isMissing(project: Project, item: Item): boolean {
    if (item.kind !== 'video') return item.kind === 'music' && this.#missing.has(item.src);
    const { src, clips } = assetOf(project, item);
    return (
      this.#missing.has(src) || (item.clip !== null && !clips.some(({ id }) => id === item.clip))
    );
  }

  /** Stores a music file in the browser, and returns its `src` and its duration. */
  async addMusic(file: File): Promise<{ src: string; duration: number }> {
    const { duration } = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(
      await file.arrayBuffer(),
    );
    const src = PREFIX + (await this.#musicLibrary.add(file, { convert: false })).id;
    this.forget(src);
    return { src, duration };
  }

  async #findMusic(src: string): Promise<unknown> {
    if (src.startsWith(PREFIX)) return this.original(src.slice(PREFIX.length));
    const response = await fetch(src);
    void response.body?.cancel();
    return response.ok || Promise.reject(new Error(response.statusText));
  }

  #once(src: string, load: () => Promise<unknown>): Promise<void> {
    if (!this.#loads.has(src)) {
      const loading = load().then(
        () => this.#missing.delete(src),
        () => this.#missing.add(src),
      );
      this.#loads.set(src, loading.then(this.#changed));
    }
    return this.#loads.get(src)!;
  }
}
