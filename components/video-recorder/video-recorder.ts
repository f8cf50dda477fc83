import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { FramewellError } from '../../core/errors.js';
import type { VideoRecord } from '../../core/video-record.js';
import { assetFromRecord, ServerLibrary } from '../../runtime/index.js';
import type { Canvas, Library, Movie, Playback, RecordOptions } from '../../runtime/index.js';
import type { Scene, Take, VideoAsset } from '../../runtime/index.js';
import { controls } from '../foundation/controls.js';
import { emit, FramewellElement } from '../foundation/element.js';
import { icon } from '../foundation/icons.js';
import { theme } from '../foundation/theme.js';
import { barView } from './bar-view.js';
import { Deliveries } from './deliveries.js';
import { statusOf } from './delivery-view.js';
import { Form } from './form.js';
import { formView } from './form-view.js';
import { Rendering } from './rendering.js';
import { isCanvas, startTake, type Source } from './start-take.js';
import { STRINGS, type VideoRecorderStrings } from './strings.js';
import { styles } from './styles.js';
import { TakeList } from './take-list.js';

export interface VideoRecorderEventMap extends HTMLElementEventMap {
  /** The encoders are ready, and the next frame is the take's first. */
  recordstart: CustomEvent<{ take: Take }>;
  /** The take has stopped recording. */
  recordend: CustomEvent<{ take: Take }>;
  /** A take or a movie has failed, or could not start. */
  recorderror: CustomEvent<{ error: FramewellError }>;
  /** A movie is about to be rendered. Stop your own loop until `movieend`. */
  moviestart: CustomEvent<null>;
  /** The render is over, and your loop can run again. `movie` is undefined if it failed or never began. */
  movieend: CustomEvent<{ movie?: Movie }>;
  /** A take is ready in the library, and the user has chosen "Import after conversion". */
  asset: CustomEvent<{ asset: VideoAsset; video: VideoRecord }>;
}

/** A server's default upload limit. */
const UPLOAD_BYTES = 2 * 2 ** 30;
const CLOCK_MS = 250;

/**
 * A button that records a canvas, an element or the tab into a library.
 *
 * @tag video-recorder
 * @fires {CustomEvent} recordstart - The encoders are ready
 * @fires {CustomEvent} recordend - The take has stopped
 * @fires {CustomEvent} recorderror - A take or a movie failed
 * @fires {CustomEvent} moviestart - A movie takes the scene over
 * @fires {CustomEvent} movieend - A movie has given it back
 * @fires {CustomEvent} asset - A take is ready in the library
 * @csspart button
 * @csspart open
 * @csspart dialog
 * @csspart preview
 * @csspart bar
 * @csspart dot
 * @csspart time
 * @csspart panel
 * @csspart take
 * @csspart name
 * @csspart status
 * @csspart warning
 * @csspart problem
 * @cssprop --framewell-surface
 * @cssprop --framewell-text
 * @cssprop --framewell-accent
 * @cssprop --framewell-on-accent
 * @cssprop --framewell-danger
 * @cssprop --framewell-stage
 * @cssprop --framewell-radius
 * @cssprop --framewell-font
 */
export class VideoRecorder extends FramewellElement<VideoRecorderEventMap> {
  static override styles = [theme, controls, styles];

  /** What to record: a canvas, another element, or a selector for either. Default: the whole tab. */
  @property() accessor source: Canvas | Element | string | null = null;
  /** With a scene, the dialog also offers to render a movie frame by frame. Default: `null`. */
  @property({ attribute: false }) accessor scene: Scene | null = null;
  /** The node whose output is recorded. Default: the tab's audio, or none for a canvas. */
  @property({ attribute: false }) accessor audio: AudioNode | null = null;
  /** Where takes are uploaded. Default: the library at `server`, or else takes are downloaded. */
  @property({ attribute: false }) accessor library: Library | null = null;
  /** A server's URL up to, and not including, `/videos`. Default: `null`. */
  @property() accessor server: string | null = null;
  /** A take's size limit in bytes. Its attribute is `max-bytes`. Default: 2 GB with a library, or else no limit. */
  @property({ attribute: 'max-bytes', type: Number }) accessor maxBytes: number | null = null;
  /** The host's players. The time that they spend `waiting` is left out of a take. Default: `null`. */
  @property({ attribute: false }) accessor playback: Playback | null = null;
  /** Asks the host to draw its canvas at the take's size, like the `drawAt` option of `record`. */
  @property({ attribute: false }) accessor drawAt: RecordOptions['drawAt'];
  /** Runs one step of the host's loop while the page is hidden, like the `tick` option of `record`. */
  @property({ attribute: false }) accessor tick: RecordOptions['tick'];
  /** Replacements for any of the element's [strings](strings.md). Default: `{}`. */
  @property({ attribute: false }) accessor strings: Partial<VideoRecorderStrings> = {};

  @state() private accessor rendering: Rendering | undefined;
  /** Warnings about the running take. */
  @state() private accessor notes: string[] = [];
  @query('dialog') private accessor dialog!: HTMLDialogElement;

  #take?: Take;
  /** The library for `server`, which is created once and then reused. */
  #own?: { server: string; library: Library };
  #starting = false;
  #wasConnected = false;
  readonly #form = new Form(
    () => ({
      source: this.#source() ?? null,
      scene: this.scene,
      hasMixer: !!this.audio,
      hasPlayers: !!this.playback,
      hasLibrary: !!this.#library(),
    }),
    () => this.requestUpdate(),
  );
  readonly #deliveries = new Deliveries({
    library: () => this.#library(),
    isInPage: () => this.isConnected,
    choices: () => this.#form.choices,
    changed: () => this.requestUpdate(),
    ready: (video) => emit(this, 'asset', { asset: assetFromRecord(video), video }),
  });
  readonly #takeList = new TakeList(this, this.#deliveries);

  /** The take that is being made. */
  get take(): Take | null {
    return this.#take ?? null;
  }

  /** Call it after each draw of a canvas. It costs nothing while there is no take. */
  capture(): void {
    void this.#take?.capture();
  }

  /** Shows the dialog, as the button does. */
  async open(): Promise<void> {
    if (this.#take || this.#starting || this.rendering) return;
    await this.#form.reset(this.#allStrings().defaultName);
    await this.updateComplete;
    this.dialog.showModal();
  }

  override focus(options?: FocusOptions): void {
    this.shadowRoot?.querySelector<HTMLElement>(this.#take ? '.stop' : '.open')?.focus(options);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
    if (this.#wasConnected) return;
    this.#wasConnected = true;
    this.#findStored();
    void this.#form.reset('');
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A running take continues while the element is out of the page.
    this.#deliveries.release();
  }

  protected override render(): TemplateResult {
    const strings = this.#allStrings();
    const take = this.#take;
    const togglePause = (): void => {
      take![take!.paused ? 'resume' : 'pause']();
      this.requestUpdate();
    };
    const start = (): void =>
      void (this.#form.choices.mode === 'movie' ? this.#renderMovie() : this.#start());

    return html`
      <div class="place ${take ? 'taken' : ''}">
        <button
          part="button open"
          class="outlined open"
          aria-haspopup="dialog"
          ?hidden=${!!take}
          @click=${() => this.open()}
        >
          ${icon('record')} ${strings.record}
        </button>
        ${this.#takeList.button(!!take, strings)}
      </div>
      <div part="bar" popover="manual" role="group" aria-label=${strings.recording}>
        ${take ? barView(take, togglePause, () => void take.stop().catch(() => {}), strings) : nothing}
      </div>
      <div part="panel" popover="manual">
        ${this.notes.map((note) => html`<p part="warning">${note}</p>`)}
        ${this.#takeList.view(!!take, strings)}
      </div>
      <dialog part="dialog" aria-labelledby="title" @cancel=${this.rendering?.cancel}>
        ${this.rendering?.view(strings) ?? formView(this.#form, start, () => this.dialog.close(), strings)}
      </dialog>
      <div class="unseen" role="status">${this.#announcement(strings)}</div>
    `;
  }

  /** The bar and the panel are popovers, because the top layer stays out of a recording of an element. */
  protected override updated(): void {
    if (!this.isConnected) return;
    const showsList = !this.#take && this.#takeList.isOpen;
    const [bar, panel] = this.renderRoot.querySelectorAll<HTMLElement>('[popover]');
    bar.togglePopover(!!this.#take);
    panel.togglePopover(showsList || this.notes.length > 0);
  }

  #allStrings(): VideoRecorderStrings {
    return { ...STRINGS, ...this.strings };
  }

  #library(): Library | undefined {
    const { library, server } = this;
    if (library || typeof server !== 'string') return library ?? undefined;
    if (this.#own?.server !== server) this.#own = { server, library: new ServerLibrary(server) };
    return this.#own.library;
  }

  #findStored(): void {
    // If this browser cannot record, the error is shown when the user opens the dialog.
    this.#deliveries.findStored().catch(() => {});
  }

  /** Undefined if a selector finds nothing. */
  #source(): Source | undefined {
    if (typeof this.source !== 'string') return this.source ?? null;
    return (this.getRootNode() as ParentNode).querySelector(this.source) ?? undefined;
  }

  /** The options of takes and movies alike. */
  #commonOptions(): Pick<RecordOptions, 'maxBytes' | 'playback'> {
    const maxBytes = this.maxBytes ?? (this.#library() ? UPLOAD_BYTES : undefined);
    return { maxBytes, playback: this.playback ?? undefined };
  }

  #announcement(strings: VideoRecorderStrings): string {
    if (this.#take)
      return this.notes.at(-1) ?? (this.#take.paused ? strings.paused : strings.recording);
    // Progress is not read out step by step.
    const last = this.#deliveries.list.findLast(({ state }) => state !== 'kept');
    return last ? statusOf({ ...last, progress: 0 }, strings) : '';
  }

  async #start(): Promise<void> {
    const { audio, drawAt, tick } = this;
    const { name, choices } = this.#form;
    const source = this.#source();
    this.#starting = true;
    this.#form.error = undefined;
    // An open dialog would appear in the first frames of a tab recording.
    this.dialog.close();
    try {
      if (source === undefined)
        throw new FramewellError('capture-failed', 'The element to record is not in the page.');
      const options = { name, audio, drawAt, tick, ...this.#commonOptions() };
      this.#follow(await startTake(source, choices, options));
      await this.updateComplete;
      // With a canvas the focus stays with the host, so that a key that its game uses cannot press Stop.
      if (!isCanvas(source)) this.focus();
    } catch (error) {
      this.#fail(error as FramewellError);
    } finally {
      this.#starting = false;
    }
  }

  #follow(take: Take): void {
    this.#take = take;
    const clock = setInterval(() => this.requestUpdate(), CLOCK_MS);
    const notes = new Map<string, string>();
    take.addEventListener('warning', ({ detail }) => {
      if (detail.code === 'not-recording') return;
      // The final count of missed frames replaces the earlier `slow` warning.
      const kind = detail.code === 'missed' ? 'slow' : detail.code;
      notes.set(kind, this.#allStrings().warningText(detail));
      this.notes = [...notes.values()];
    });
    take.addEventListener('end', () => {
      clearInterval(clock);
      emit(this, 'recordend', { take });
      void this.#deliver(take);
    });
    this.requestUpdate();
    emit(this, 'recordstart', { take });
  }

  async #deliver(take: Take): Promise<void> {
    const focused = this.matches(':focus-within');
    this.requestUpdate();
    try {
      const result = await take.result;
      if (result.error) emit(this, 'recorderror', { error: result.error });
      const ending = result.error ? [this.#allStrings().errorText(result.error)] : [];
      void this.#deliveries.deliver(this.#deliveries.add(result, [...ending, ...this.notes]));
    } catch (error) {
      this.#fail(error as FramewellError);
    }
    this.#take = undefined;
    this.notes = [];
    this.#takeList.resetOpen();
    await this.updateComplete;
    if (focused) this.focus();
  }

  async #renderMovie(): Promise<void> {
    const rendering = (this.rendering = new Rendering(() => this.requestUpdate()));
    void this.updateComplete.then(() => this.dialog.querySelector('button')?.focus());
    emit(this, 'moviestart', null);
    let movie: Movie | undefined;
    try {
      movie = await rendering.run(this.#form, { scene: this.scene!, ...this.#commonOptions() });
      if (movie) this.dialog.close();
      // The video of a cancelled render is only listed, for the user to keep or discard.
      const delivery = movie?.video && this.#deliveries.add(movie.video, []);
      if (delivery && !movie!.cancelled) void this.#deliveries.deliver(delivery);
    } catch (error) {
      this.#fail(error as FramewellError);
    }
    this.rendering = undefined;
    this.#takeList.resetOpen();
    emit(this, 'movieend', { movie });
  }

  #fail(error: FramewellError): void {
    this.#form.error = error;
    this.requestUpdate();
    if (this.isConnected && !this.dialog.open) this.dialog.showModal();
    emit(this, 'recorderror', { error });
    // What was recorded before the failure may be stored.
    this.#findStored();
  }
}
