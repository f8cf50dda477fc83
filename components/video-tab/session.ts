import type { ReactiveController, ReactiveElement } from 'lit';
import type { FramewellError } from '../../core/errors.js';
import { createAsset, openVideo, parseAsset } from '../../runtime/index.js';
import type { ClipId, Locator, Video, VideoAsset, VideoSource } from '../../runtime/index.js';
import { download } from '../foundation/download.js';
import { emit } from '../foundation/element.js';
import { addressOf, originalAt, type Address } from './address.js';
import { Editor } from './editor.js';
import { Edits } from './edits.js';
import type { FrameCanvas } from './frame-canvas.js';
import { Gestures } from './gestures.js';
import type { VideoTabStrings } from './strings.js';

/**
 * Keeps the video that the host has named open for as long as the tab is in the page. The asset,
 * its history, the pick and the playhead outlast that.
 */
export class Session implements ReactiveController {
  source?: VideoSource;
  edits?: Edits;
  editor?: Editor;
  gestures?: Gestures;
  /** What stands in for the editor while there is none. */
  state: 'empty' | 'loading' | FramewellError = 'empty';
  readonly #element: ReactiveElement;
  readonly #strings: () => VideoTabStrings;
  readonly #canvas: FrameCanvas;
  /** Where `source` is. A host's asset that names the same place uses it too. */
  #own?: Address;
  #open?: Address & { stop: AbortController };
  #output: AudioNode | null = null;
  #picked: ClipId | null = null;
  #time = 0;
  /** Set in this turn, and so meant for an asset that is set after them too. */
  readonly #justSet = new Set<'clip' | 'time'>();
  #playOnLoad = false;
  #downloadError?: FramewellError;

  constructor(element: ReactiveElement, strings: () => VideoTabStrings, canvas: FrameCanvas) {
    this.#element = element;
    this.#strings = strings;
    this.#canvas = canvas;
    element.addController(this);
  }

  get picked(): ClipId | null {
    const gone = this.edits && !this.edits.current.clips.some(({ id }) => id === this.#picked);
    return gone ? null : this.#picked;
  }

  get time(): number {
    return this.editor?.time ?? this.#time;
  }

  /** A fault that leaves the editor usable. */
  get problem(): FramewellError | undefined {
    return this.editor?.transport.error ?? this.#downloadError;
  }

  setSource(source: VideoSource | undefined): void {
    if (source === this.source) return;
    this.source = source;
    this.#own = (source && addressOf(source)) || undefined;
    if (source || this.edits?.ownsHistory) this.#replace(undefined);
  }

  setAsset(given: VideoAsset | undefined): void {
    const { edits } = this;
    if (!given) return edits?.ownsHistory ? undefined : this.#replace(undefined);
    if (edits?.isEcho(given) && (!edits.ownsHistory || edits.previewing)) return;
    // The host's own object, where that is complete, so that it comes back as `before`.
    const parsed = parseAsset(given);
    const asset = Object.keys(parsed).length === Object.keys(given).length ? given : parsed;
    this.#replace(asset);
  }

  setPicked(id: ClipId | null): void {
    this.#noteSet('clip');
    if (id === this.picked) return;
    this.gestures?.cancel();
    this.#picked = id;
    this.editor?.transport.goTo(this.editor.transport.frame);
  }

  setPlaying(playing: boolean): void {
    this.#playOnLoad = playing && !this.editor;
    if (playing) this.editor?.play();
    else this.editor?.stop();
  }

  setTime(seconds: number): void {
    this.#noteSet('time');
    this.#time = seconds;
    const { editor } = this;
    const frame = editor?.video.frameIndexAt(seconds);
    // A host may hand the playhead straight back, which must not stop a play.
    if (!editor || frame === editor.transport.frame) return;
    editor.transport.goTo(frame!);
    editor.viewport.reveal(editor.time);
  }

  /** Opens, swaps or keeps the video, as the element's properties now ask. */
  follow(library: Locator | undefined, output: AudioNode | null): void {
    this.#output = output;
    const wanted = this.edits?.committed.src ?? this.#own?.src;
    const src = this.#element.isConnected ? wanted : undefined;
    const from = (src === this.#own?.src && this.#own?.library) || library;
    if (src !== this.#open?.src || (src && from !== this.#open?.library)) {
      this.#close();
      if (src) void this.#load({ src, library: from });
    }
    this.editor?.transport.update(this.editor.asset, output);
  }

  reopen(): void {
    this.#close();
    this.#element.requestUpdate();
  }

  async download(): Promise<void> {
    this.#downloadError = undefined;
    try {
      await download(await originalAt(this.#open!), this.edits!.current.name);
    } catch (error) {
      this.#downloadError = error as FramewellError;
    }
    this.#element.requestUpdate();
  }

  hostConnected(): void {
    this.#element.requestUpdate();
  }

  /** By the next update, an element that was only moved is back. */
  hostDisconnected(): void {
    this.gestures?.cancel();
    this.#element.requestUpdate();
  }

  #replace(asset: VideoAsset | undefined): void {
    const { edits } = this;
    const before = edits?.committed;
    this.gestures?.abandon();
    if (before && (asset?.id !== before.id || asset.src !== before.src)) {
      const time = this.#justSet.has('time') ? this.#time : 0;
      this.#close();
      this.#time = time;
      if (!this.#justSet.has('clip')) this.#picked = null;
    }
    if (asset && edits && !edits.ownsHistory) edits.replace(asset);
    else this.edits = asset && this.#editsOf(asset, false);
    this.#element.requestUpdate();
  }

  #noteSet(property: 'clip' | 'time'): void {
    this.#justSet.add(property);
    queueMicrotask(() => this.#justSet.clear());
  }

  #editsOf(asset: VideoAsset, ownsHistory: boolean): Edits {
    return new Edits(asset, ownsHistory, (type, change) => {
      const { picked } = this;
      this.#element.requestUpdate();
      emit(this.#element, type, change);
      // An undo can take the picked clip away.
      if (type === 'change' && picked === null && this.#picked !== null) this.#pick(null);
    });
  }

  async #load(address: Address): Promise<void> {
    const stop = new AbortController();
    const { signal } = stop;
    const { src, library } = address;
    this.#open = { ...address, stop };
    this.state = 'loading';
    try {
      const asset = this.edits?.committed ?? (await createAsset(src, { library, signal }));
      const video = await openVideo(asset, { library, signal });
      if (signal.aborted) return video.close();
      signal.addEventListener('abort', () => video.close());
      video.closed.addEventListener('abort', () => this.#fail(video.closed.reason), { signal });
      this.edits ??= this.#editsOf(asset, true);
      this.#startEditing(video, library);
      emit(this.#element, 'load', { asset: this.edits.committed });
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  #startEditing(video: Video, library: Locator | undefined): void {
    const editor: Editor = new Editor(video, library, {
      edits: () => this.edits!,
      strings: this.#strings,
      output: () => this.#output,
      picked: () => this.picked,
      pick: (clip) => this.#pick(clip),
      moved: () => emit(this.#element, 'timechange', { time: editor.time }),
      picture: (frame) => this.editor === editor && this.#canvas.show(frame),
      changed: () => this.#element.requestUpdate(),
    });
    this.editor = editor;
    this.gestures = new Gestures(editor);
    editor.transport.goTo(video.frameIndexAt(this.#time));
    if (this.#playOnLoad) this.setPlaying(true);
  }

  #pick(clip: ClipId | null): void {
    this.#picked = clip;
    this.#element.requestUpdate();
    emit(this.#element, 'pick', { clip });
  }

  #fail(error: unknown): void {
    this.#stopEditing();
    this.state = error as FramewellError;
    this.#element.requestUpdate();
    emit(this.#element, 'loaderror', error);
  }

  #stopEditing(): void {
    this.#time = this.time;
    this.gestures?.abandon();
    this.editor?.close();
    this.editor = this.gestures = this.#downloadError = undefined;
    this.#canvas.show(null);
  }

  #close(): void {
    this.#stopEditing();
    this.#open?.stop.abort();
    this.#open = undefined;
    this.state = 'empty';
  }
}
