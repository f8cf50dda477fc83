import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { FramewellError } from '../../core/errors.js';
import { checkTime } from '../../core/time.js';
import { browserProblem } from '../../runtime/index.js';
import type { ClipId, Locator, VideoAsset, VideoSource } from '../../runtime/index.js';
import { controls } from '../foundation/controls.js';
import { FramewellElement } from '../foundation/element.js';
import { theme } from '../foundation/theme.js';
import type { Editor } from './editor.js';
import type { AssetChange } from './edits.js';
import { fieldsView } from './fields-view.js';
import { FrameCanvas } from './frame-canvas.js';
import type { Gestures } from './gestures.js';
import { actionFor } from './keys.js';
import { exportingView, noticeView, pendingView } from './notice-view.js';
import { Session } from './session.js';
import { STRINGS, type VideoTabStrings } from './strings.js';
import { styles } from './styles.js';
import { spokenClip, timelineView } from './timeline-view.js';
import { toolbarView } from './toolbar-view.js';

export interface VideoTabEventMap extends Omit<HTMLElementEventMap, 'change' | 'input' | 'load'> {
  /** The user has finished an edit, which makes one undo step. */
  change: CustomEvent<AssetChange>;
  /** A drag has changed the asset, and is not finished yet. */
  input: CustomEvent<AssetChange>;
  /** The user has picked a clip, or with null the whole video. */
  pick: CustomEvent<{ clip: ClipId | null }>;
  /** The user or playback has moved the playhead. */
  timechange: CustomEvent<{ time: number }>;
  /** The video is open. */
  load: CustomEvent<{ asset: VideoAsset }>;
  /** The video could not be opened, or can no longer be read. */
  loaderror: CustomEvent<FramewellError>;
}

/**
 * A clip editor for one video.
 *
 * @tag video-tab
 * @fires {CustomEvent} change - One finished edit
 * @fires {CustomEvent} input - The live value of a drag
 * @fires {CustomEvent} pick - A clip has been picked
 * @fires {CustomEvent} timechange - The playhead has moved
 * @fires {CustomEvent} load - The video is open
 * @fires {CustomEvent} loaderror - The video could not be opened
 * @csspart stage
 * @csspart notice
 * @csspart problem
 * @csspart warning
 * @csspart pending
 * @csspart exporting
 * @csspart toolbar
 * @csspart button
 * @csspart readout
 * @csspart timeline
 * @csspart ruler
 * @csspart playhead
 * @csspart strip
 * @csspart band
 * @csspart picked
 * @csspart track
 * @csspart waveform
 * @csspart selection
 * @csspart handle
 * @csspart start
 * @csspart end
 * @csspart fields
 * @cssprop --framewell-surface
 * @cssprop --framewell-text
 * @cssprop --framewell-accent
 * @cssprop --framewell-on-accent
 * @cssprop --framewell-danger
 * @cssprop --framewell-stage
 * @cssprop --framewell-radius
 * @cssprop --framewell-font
 * @cssprop --framewell-playhead
 */
export class VideoTab extends FramewellElement<VideoTabEventMap> {
  static override styles = [theme, controls, styles];

  /** Resolves a `src` of the form `library:<id>`. */
  @property({ attribute: false }) accessor library: Locator | undefined;
  /** The node that the audio goes to, such as the host's master gain. Default: the speakers. */
  @property({ attribute: false }) accessor output: AudioNode | null = null;
  /** Hides the fields for the clip's name and times, volume and loop. Its attribute is `hide-fields`. Default: `false`. */
  @property({ type: Boolean, attribute: 'hide-fields' }) accessor hideFields = false;
  /** Replacements for any of the element's [strings](strings.md). Default: `{}`. */
  @property({ attribute: false }) accessor strings: Partial<VideoTabStrings> = {};

  #allStrings = STRINGS;
  readonly #frameCanvas = new FrameCanvas(this);
  readonly #session = new Session(this, () => this.#allStrings, this.#frameCanvas);
  readonly #resizes = new ResizeObserver(([{ contentRect }]) => {
    const { editor } = this.#session;
    if (editor) editor.viewport.width = contentRect.width;
    this.requestUpdate();
  });
  #timeline?: Element | null;
  #hadFocus = false;

  /** The video to edit: a URL, a `library:<id>` or a Blob. The element then keeps its own asset and undo history. */
  @property()
  set src(source: VideoSource | null | undefined) {
    this.#session.setSource(source || undefined);
  }
  get src(): VideoSource | undefined {
    return this.#session.source;
  }

  /** The asset as last edited. Once the host sets it, the host owns it and the undo history. */
  @property({ attribute: false })
  set asset(asset: VideoAsset | null | undefined) {
    this.#session.setAsset(asset ?? undefined);
  }
  get asset(): VideoAsset | undefined {
    return this.#session.edits?.committed;
  }

  /** The picked clip's id, or null for the whole video. Default: `null`. */
  @property({ attribute: false })
  set clip(id: ClipId | null | undefined) {
    this.#session.setPicked(id ?? null);
  }
  get clip(): ClipId | null {
    return this.#session.picked;
  }

  /** The playhead's position: the time at which the displayed frame starts. Default: `0`. */
  @property({ attribute: false })
  set time(seconds: number) {
    checkTime(seconds);
    this.#session.setTime(seconds);
  }
  get time(): number {
    return this.#session.time;
  }

  /** Whether the video is playing. */
  get playing(): boolean {
    return Boolean(this.#session.editor?.transport.rate);
  }

  /** Plays the picked clip, or the whole video. If the video is still opening, it plays once it is open. */
  play(): void {
    this.#session.setPlaying(true);
  }

  /** Stops playing, and stays on the current frame. */
  stop(): void {
    this.#session.setPlaying(false);
  }

  /** Moves the keyboard focus into the element, so that its keys work. */
  override focus(options?: FocusOptions): void {
    if (this.isConnected && !this.hasUpdated) this.performUpdate();
    const find = (selector: string): HTMLElement | null | undefined =>
      this.shadowRoot?.querySelector(selector);
    (find('[part=ruler]') ?? find('.frame'))?.focus(options);
  }

  protected override willUpdate(changed: Map<PropertyKey, unknown>): void {
    if (changed.has('strings')) this.#allStrings = { ...STRINGS, ...this.strings };
    this.#hadFocus = Boolean(this.shadowRoot?.activeElement);
    this.#session.follow(this.library, this.output);
  }

  protected override render(): TemplateResult {
    const session = this.#session;
    const { editor, gestures, problem } = session;
    const strings = this.#allStrings;
    return html`
      <div
        class="frame ${editor?.video.hasAlpha ? 'transparent' : ''}"
        tabindex="-1"
        @keydown=${this.#keydown}
        @pointerdown=${this.#press}
        @mousedown=${this.#press}
      >
        <div part="stage">
          <div
            class="picture"
            role="img"
            ?hidden=${!editor}
            aria-busy=${Boolean(editor?.transport.pending)}
            aria-label=${strings.picture(this.asset?.name ?? '')}
          >
            ${this.#frameCanvas.canvas}
          </div>
          ${editor ? nothing : noticeView(browserProblem('decode') ?? session.state, strings, () => session.reopen())}
          ${editor ? pendingView(editor.transport, strings) : nothing}
          ${exportingView(session.saving, strings)}
          ${editor?.video.warning && !problem ? html`<p part="warning" role="status">${strings.warningText(editor.video.warning)}</p>` : nothing}
          ${problem ? html`<p part="problem" role="alert">${strings.errorText(problem)}</p>` : nothing}
        </div>
        ${editor && gestures ? keyed(editor, this.#renderEditor(editor, gestures)) : nothing}
      </div>
    `;
  }

  #renderEditor(editor: Editor, gestures: Gestures): TemplateResult {
    const session = this.#session;
    const picked = editor.picked ? spokenClip(editor, editor.picked) : editor.strings.wholeVideo;
    return html`
      ${toolbarView(editor, (what) => session.save(what), !!session.saving.exporting)}
      ${timelineView(editor, gestures)} ${this.hideFields ? nothing : fieldsView(editor)}
      <div class="unseen" role="status">${gestures.dragging ? nothing : picked}</div>
    `;
  }

  protected override updated(): void {
    const timeline = this.renderRoot.querySelector('[part=timeline]');
    if (timeline !== this.#timeline) {
      this.#resizes.disconnect();
      if (timeline) this.#resizes.observe(timeline);
      this.#timeline = timeline;
    }
    // The focus may have been on something that an edit removed or disabled.
    const focused = this.shadowRoot!.activeElement;
    const lost =
      !focused || focused.matches(':disabled') || (timeline && focused.matches('.frame'));
    if (this.#hadFocus && lost) this.focus({ preventScroll: true });
  }

  #keydown(event: KeyboardEvent): void {
    const { editor, gestures } = this.#session;
    if (!editor || !gestures) return;
    const action = actionFor(event, editor);
    if (gestures.dragging) {
      // Any other edit would be lost when the drag ends.
      if (event.key === 'Escape') gestures.cancel();
      else if (!action) return;
    } else if (action) action();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** A click focuses the ruler or the clicked handle, so that Space and the arrows work. Fields and notices are exempt. */
  #press(event: MouseEvent): void {
    const target = event.target as Element;
    if (target.closest('label, [part=notice], [part=exporting]')) return;
    if (event.type === 'mousedown') event.preventDefault();
    // This happens at pointerdown, so that a field commits its text before a touch picks another clip.
    else (target.closest<HTMLElement>('[data-side]') ?? this).focus({ preventScroll: true });
  }
}
