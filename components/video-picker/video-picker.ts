import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { FramewellError } from '../../core/errors.js';
import type { VideoRecord } from '../../core/video-record.js';
import {
  announceLibraryChange,
  assetFromRecord,
  BrowserLibrary,
  browserProblem,
  ServerLibrary,
} from '../../runtime/index.js';
import type { Library, VideoAsset } from '../../runtime/index.js';
import { controls } from '../foundation/controls.js';
import { download } from '../foundation/download.js';
import { emit, FramewellElement } from '../foundation/element.js';
import { icon } from '../foundation/icons.js';
import { singleClicks } from '../foundation/single-clicks.js';
import { theme } from '../foundation/theme.js';
import { acceptDrops } from './drops.js';
import { Listing } from './listing.js';
import { Posters } from './posters.js';
import { uploadRowView, videoRowView } from './rows-view.js';
import { STRINGS, type VideoPickerStrings } from './strings.js';
import { styles } from './styles.js';
import { UploadQueue, type Upload } from './uploads.js';

export interface VideoPickerEventMap extends HTMLElementEventMap {
  /** The user chose a video, or one that was uploaded here is ready. */
  asset: CustomEvent<{ asset: VideoAsset; video: VideoRecord; uploaded: boolean }>;
  /** The user has deleted a video. */
  videodelete: CustomEvent<{ video: VideoRecord }>;
}

/** All that the picker holds for one library. */
interface LibraryState {
  library: Library;
  listing: Listing;
  uploads: UploadQueue;
  posters: Posters;
}

/**
 * Lists a library's videos, uploads new ones, and gives the host an asset for the one that is chosen.
 *
 * @tag video-picker
 * @fires {CustomEvent} asset - A video was chosen, or an upload is ready
 * @fires {CustomEvent} videodelete - A video has been deleted
 * @csspart toolbar
 * @csspart button
 * @csspart list
 * @csspart row
 * @csspart poster
 * @csspart name
 * @csspart status
 * @csspart warning
 * @csspart notice
 * @csspart problem
 * @csspart drop
 * @cssprop --framewell-surface
 * @cssprop --framewell-text
 * @cssprop --framewell-accent
 * @cssprop --framewell-on-accent
 * @cssprop --framewell-danger
 * @cssprop --framewell-stage
 * @cssprop --framewell-radius
 * @cssprop --framewell-font
 */
export class VideoPicker extends FramewellElement<VideoPickerEventMap> {
  static override styles = [theme, controls, styles];

  /** A server's URL up to, and not including, `/videos`. Default: none, so videos are kept in the browser. */
  @property() accessor server: string | null = null;
  /** An element, or a selector for one, that also accepts dropped files. Its attribute is `drop-target`. Default: `null`. */
  @property({ attribute: 'drop-target' }) accessor dropTarget: EventTarget | string | null = null;
  /** Returns a question that replaces the usual one before a video is deleted, such as for a video that is in use. */
  @property({ attribute: false }) accessor deleteWarning:
    ((video: VideoRecord) => string | undefined) | undefined;
  /** Replacements for any of the element's [strings](strings.md). Default: `{}`. */
  @property({ attribute: false }) accessor strings: Partial<VideoPickerStrings> = {};

  @state() private accessor confirming: string | undefined;
  @state() private accessor hovering = false;
  @state() private accessor announcement = '';
  /** Why the user's last action failed. */
  @state() private accessor actionError: FramewellError | undefined;

  #hostLibrary?: Library;
  #own?: { server: string | null; library: Library };
  #state?: LibraryState;
  #drops?: AbortController;

  /** The library to list. Default: a `ServerLibrary` for `server`, or else a `BrowserLibrary`. */
  @property({ attribute: false })
  set library(library: Library | null | undefined) {
    this.#hostLibrary = library ?? undefined;
  }
  get library(): Library {
    const server = this.server ?? null;
    if (this.#own?.server !== server) {
      const library = server === null ? new BrowserLibrary() : new ServerLibrary(server);
      this.#own = { server, library };
    }
    return this.#hostLibrary ?? this.#own.library;
  }

  /** Adds files as if the user had chosen them. */
  upload(files: Iterable<File>): void {
    this.#current().uploads.add(files);
  }

  /** Lists the library again, after something else has changed it. */
  refresh(): Promise<void> {
    return this.#current().listing.refresh();
  }

  override focus(options?: FocusOptions): void {
    this.shadowRoot?.querySelector('input')?.focus(options);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#state?.listing.start();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // Uploads continue, and their `asset` events fire once the picker is back in the page.
    this.#state?.listing.stop();
    this.#drops?.abort();
    this.#drops = undefined;
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!this.isConnected || (this.#drops && !changed.has('dropTarget'))) return;
    this.#drops?.abort();
    const { signal } = (this.#drops = new AbortController());
    const { dropTarget } = this;

    const listener = {
      hover: (over: boolean) => (this.hovering = over),
      drop: (files: File[]) => this.upload(files),
    };
    acceptDrops(this, listener, signal);
    if (typeof dropTarget === 'string')
      acceptDrops(this.getRootNode(), listener, signal, dropTarget);
    else if (dropTarget) acceptDrops(dropTarget, listener, signal);
  }

  protected override render(): TemplateResult {
    const strings = { ...STRINGS, ...this.strings };
    const { listing, uploads, posters } = this.#current();
    const { videos = [], search } = listing;
    const error = browserProblem('decode') ?? listing.error ?? this.actionError;
    const chooser = (): HTMLInputElement => this.renderRoot.querySelector('[type=file]')!;
    const chosen = (): void => {
      this.upload(chooser().files!);
      chooser().value = '';
    };
    const uploadRow = (upload: Upload): TemplateResult => uploadRowView(upload, uploads, strings);
    const videoRow = (video: VideoRecord): TemplateResult => this.#renderVideo(video, strings);
    posters.keepOnly(new Set(videos.map(({ id }) => id)));

    return html`
      <div class="frame" @keydown=${this.#keydown}>
        <div part="toolbar">
          <input
            type="search"
            aria-label=${strings.search}
            placeholder=${strings.search}
            .value=${search}
            @input=${(event: Event) => listing.find((event.target as HTMLInputElement).value)}
          />
          <button part="button" class="primary worded upload" @click=${() => chooser().click()}>
            ${icon('upload')} ${strings.upload}
          </button>
          <input type="file" multiple hidden @change=${chosen} />
        </div>
        ${error ? html`<p part="problem" role="alert">${strings.errorText(error)}</p>` : nothing}
        <div class="scroller">
          <ul part="list" aria-label=${strings.videos} @click=${singleClicks}>
            ${repeat(uploads.list, (upload) => upload, uploadRow)}
            ${repeat(videos, ({ id }) => id, videoRow)}
          </ul>
          ${listing.hasMore ? moreButton(listing, strings) : nothing}
          ${videos.length + uploads.list.length === 0 && !listing.error ? noticeView(listing, strings) : nothing}
        </div>
        <div part="drop" ?hidden=${!this.hovering}>${strings.drop}</div>
        <div class="unseen" role="status">${this.announcement}</div>
      </div>
    `;
  }

  #renderVideo(video: VideoRecord, strings: VideoPickerStrings): TemplateResult {
    const { library, posters } = this.#current();
    const { id, name } = video;
    const row = {
      video,
      poster: video.state === 'ready' ? posters.of(id) : undefined,
      confirming: this.confirming === id,
      question: (this.confirming === id && this.deleteWarning?.(video)) || strings.confirmRemove,
      use: () => this.#emitAsset(video, false),
      convert: () => void this.#attempt(() => library.convert(id).then(announceLibraryChange)),
      download: () => void this.#attempt(async () => download(await library.original(id), name)),
      setConfirming: (open: boolean) => void this.#setConfirming(id, open),
      remove: () => {
        this.confirming = undefined;
        this.focus();
        void this.#attempt(async () => {
          await library.remove(id);
          announceLibraryChange();
          emit(this, 'videodelete', { video });
        });
      },
    };
    return videoRowView(row, strings);
  }

  #current(): LibraryState {
    const { library } = this;
    if (this.#state?.library === library) return this.#state;
    if (this.#state) {
      // The new object may be a client of the same library, so uploads in progress stay listed.
      const { listing, uploads } = this.#state;
      listing.library = uploads.library = library;
      listing.videos = undefined;
      void listing.refresh();
      return (this.#state = { library, listing, uploads, posters: new Posters(library) });
    }
    const changed = (): void => this.requestUpdate();
    const listing = new Listing(library, { changed, settled: (video) => this.#settled(video) });
    const uploads = new UploadQueue(library, changed, (video) => {
      void listing.follow(video);
      announceLibraryChange();
      return listing.refresh();
    });
    if (this.isConnected) listing.start();
    return (this.#state = { library, listing, uploads, posters: new Posters(library) });
  }

  #settled(video: VideoRecord): void {
    const strings = { ...STRINGS, ...this.strings };
    this.announcement = (video.info ? strings.announceReady : strings.announceFailed)(video.name);
    this.#emitAsset(video, true);
  }

  #emitAsset(video: VideoRecord, uploaded: boolean): void {
    const asset = assetFromRecord(video);
    if (asset) emit(this, 'asset', { asset, video, uploaded });
  }

  /** Opens the delete confirmation and focuses Cancel, or closes it and focuses Delete again. */
  async #setConfirming(id: string, open: boolean): Promise<void> {
    this.confirming = open ? id : undefined;
    await this.updateComplete;
    const button = `[data-id="${CSS.escape(id)}"] button.${open ? 'cancel' : 'remove'}`;
    this.renderRoot.querySelector<HTMLElement>(button)?.focus();
  }

  async #attempt(action: () => Promise<unknown>): Promise<void> {
    this.actionError = undefined;
    // If the server is unreachable, the listing shows that error instead, and clears it when the server is back.
    const error = await action().then(
      () => undefined,
      (thrown: FramewellError) => thrown,
    );
    await this.refresh();
    if (!this.#current().listing.error) this.actionError = error;
  }

  #keydown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || this.confirming === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    void this.#setConfirming(this.confirming, false);
  }
}

function moreButton(listing: Listing, strings: VideoPickerStrings): TemplateResult {
  const showMore = (): void => listing.showMore();
  return html`<button part="button" class="worded outlined more" @click=${showMore}>
    ${strings.more}
  </button>`;
}

function noticeView({ videos, search }: Listing, strings: VideoPickerStrings): TemplateResult {
  const loading = html`<div class="spinner"></div>
    ${strings.loading}`;
  const empty = html`${icon('film')}<strong>${strings.emptyTitle}</strong>
    <p>${strings.emptyText}</p>`;
  const content = !videos ? loading : search ? strings.noMatch : empty;
  return html`<div part="notice" class="notice">${content}</div>`;
}
