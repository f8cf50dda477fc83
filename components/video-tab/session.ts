import type { ReactiveController, ReactiveElement } from 'lit';
import type { FramewellError } from '../../core/errors.js';
import { createAsset, openVideo, parseAsset } from '../../runtime/index.js';
import type { ClipId, Locator, Video, VideoAsset, VideoSource } from '../../runtime/index.js';

import { emit } from '../foundation/element.js';
import { assetSourceOf, type AssetSource } from './asset-source.js';
import { Editor } from './editor.js';
import { Edits } from './edits.js';
import type { FrameCanvas } from './frame-canvas.js';
import { Gestures } from './gestures.js';
import { Saving, type SaveAction } from './saving.js';
import type { VideoTabStrings } from './strings.js';

/** Keeps the video open while the tab is in the page. The asset, history, picked clip and playhead are kept longer. */
export class Session implements ReactiveController {
  source?: VideoSource;
  edits?: Edits;
  editor?: Editor;
  gestures?: Gestures;
  /** Which notice to show while there is no editor. */
  state: 'empty' | 'loading' | FramewellError = 'empty';
  readonly saving = new Saving(() => this.#element.requestUpdate());
  readonly #element: ReactiveElement;
  readonly #strings: () => VideoTabStrings;
  readonly #canvas: FrameCanvas;
  /** The `src` and locator for `source`. An asset from the host with the same `src` uses this locator too. */
  #ownSource?: AssetSource;
  #open?: AssetSource & { stop: AbortController };
  #output: AudioNode | null = null;
  #picked: ClipId | null = null;
  #time = 0;
  /** The properties that the host has only just set. They are not reset if it sets another asset in the same turn. */
  readonly #justSet = new Set<'clip' | 'time'>();
  #playOnLoad = false;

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

  /** An error that leaves the editor usable. */
  get problem(): FramewellError | undefined {
    return this.editor?.transport.error ?? this.saving.error;
  }

  setSource(source: VideoSource | undefined): void {
    if (source === this.source) return;
    this.source = source;
    this.#ownSource = (source && assetSourceOf(source)) || undefined;
    if (source || this.edits?.ownsHistory) this.#replace(undefined);
  }

  setAsset(given: VideoAsset | undefined): void {
    const { edits } = this;
    if (!given) return edits?.ownsHistory ? undefined : this.#replace(undefined);
    if (edits?.isEcho(given) && (!edits.ownsHistory || edits.previewing)) return;
    // Keeps the host's own object unless defaults had to be filled in, so that events give that object as `before`.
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
    // A host may set `time` to the value that it has just been told, which must not stop playback.
    if (!editor || frame === editor.transport.frame) return;
    editor.transport.goTo(frame!);
    editor.viewport.reveal(editor.time);
  }

  /** Opens, swaps or keeps the video, as the element's properties now ask. */
  follow(library: Locator | undefined, output: AudioNode | null): void {
    this.#output = output;
    const wanted = this.edits?.committed.src ?? this.#ownSource?.src;
    const src = this.#element.isConnected ? wanted : undefined;
    const locator = (src === this.#ownSource?.src && this.#ownSource?.library) || library;
    if (src !== this.#open?.src || (src && locator !== this.#open?.library)) {
      this.#close();
      if (src) void this.#load({ src, library: locator });
    }
    this.editor?.transport.update(this.editor.asset, output);
  }

  reopen(): void {
    this.#close();
    this.#element.requestUpdate();
  }

  save(what: SaveAction): void {
    const [editor, source] = [this.editor!, this.#open!];
    if (what === 'download') void this.saving.download(editor, source);
    else if (what === 'exportClip') void this.saving.exportClip(editor, source.library);
    else void this.saving.saveFrame(editor);
  }

  hostConnected(): void {
    this.#element.requestUpdate();
  }

  /** The video is closed at the next update, unless the element was only moved and has reconnected by then. */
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
      // An undo can remove the picked clip.
      if (type === 'change' && picked === null && this.#picked !== null) this.#pick(null);
    });
  }

  async #load(assetSource: AssetSource): Promise<void> {
    const stop = new AbortController();
    const { signal } = stop;
    const { src, library } = assetSource;
    this.#open = { ...assetSource, stop };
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
      showFrame: (frame) => this.editor === editor && this.#canvas.show(frame),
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
    this.editor = this.gestures = this.saving.error = undefined;
    this.#canvas.show(null);
  }

  #close(): void {
    this.#stopEditing();
    this.#open?.stop.abort();
    this.#open = undefined;
    this.state = 'empty';
  }
}
