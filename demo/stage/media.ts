import { BrowserLibrary, createAsset, type Library } from 'framewell';
import { assetOf, type Item, type Project } from '../project/project.js';

const PREFIX = 'library:';

/** The files that a project names: which of them are missing, and the music, decoded. */
export class Media {
  readonly library: Library;
  readonly #musicLibrary = new BrowserLibrary('demo-music');
  readonly #changed: () => void;
  readonly #loads = new Map<string, Promise<void>>();
  readonly #missing = new Set<string>();
  readonly #music = new Map<string, AudioBuffer>();

  constructor(library: Library, changed: () => void) {
    this.library = library;
    this.#changed = changed;
  }

  /** Resolves once every file has been found, or found to be missing. */
  async load({ assets, items }: Project): Promise<void> {
    const videos = assets.map(({ src }) =>
      this.#once(src, () => createAsset(src, { library: this.library })),
    );
    const music = items.flatMap((item) =>
      item.kind === 'music' ? this.#once(item.src, () => this.#loadMusic(item.src)) : [],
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

  musicAt(src: string): AudioBuffer | undefined {
    return this.#music.get(src);
  }

  /** Stores a music file in the browser, and returns its `src` and its duration. */
  async addMusic(file: File): Promise<{ src: string; duration: number }> {
    const buffer = await decode(file);
    const src = PREFIX + (await this.#musicLibrary.add(file, { convert: false })).id;
    this.forget(src);
    return { src, duration: buffer.duration };
  }

  async #loadMusic(src: string): Promise<void> {
    const file = src.startsWith(PREFIX)
      ? ((await this.#musicLibrary.original(src.slice(PREFIX.length))).source as Blob)
      : await fetch(src);
    this.#music.set(src, await decode(file));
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

async function decode(file: Blob | Response): Promise<AudioBuffer> {
  return new OfflineAudioContext(2, 1, 48_000).decodeAudioData(await file.arrayBuffer());
}
