import { html, LitElement, nothing, svg, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { messageOf } from '../../codec/errors.js';
import { clamp } from '../../codec/numbers.js';
import { openVideo, type Video, type VideoSource } from '../../runtime/index.js';
import { theme } from '../foundation/theme.js';
import { formatTime, speakTime } from '../foundation/time-text.js';
import { Screen } from './screen.js';
import { styles } from './styles.js';
import { ticksFor } from './ticks.js';

/** Shows a video and lets the user go to any frame of it. */
export class VideoTab extends LitElement {
  static override styles = [theme, styles];
  static override shadowRootOptions = { ...LitElement.shadowRootOptions, delegatesFocus: true };

  /** A URL or, as a property, also a Blob. */
  @property() accessor src: VideoSource | undefined;

  @state() private accessor video: Video | undefined;
  @state() private accessor frame = 0;
  @state() private accessor problem = '';

  readonly #screen = new Screen(this);
  #session?: AbortController;

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) void this.#open();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#session?.abort();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('src')) void this.#open();
  }

  protected override render(): TemplateResult {
    return html`
      <div class="stage">
        ${this.#screen.canvas} ${this.problem ? html`<p role="alert">${this.problem}</p>` : nothing}
      </div>
      ${this.video ? this.#renderRuler(this.video) : nothing}
    `;
  }

  #renderRuler(video: Video): TemplateResult {
    const time = video.timeOf(this.frame);
    const x = (seconds: number): string => `${(100 * seconds) / video.duration}%`;
    return html`
      <p class="readout">${formatTime(time)} · frame ${this.frame}</p>
      <svg
        role="slider"
        tabindex="0"
        aria-label="Playhead"
        aria-valuemin="0"
        aria-valuemax=${video.duration}
        aria-valuenow=${time}
        aria-valuetext=${speakTime(time)}
        @pointerdown=${this.#point}
        @pointermove=${this.#point}
        @keydown=${this.#step}
      >
        ${ticksFor(0, video.duration, this.clientWidth).map(
          ({ time, label }) => svg`
            <line x1=${x(time)} x2=${x(time)} y1=${label ? 8 : 28} y2="100%" />
            <text x=${x(time)} dx="4" y="18">${label}</text>`,
        )}
        <line class="playhead" x1=${x(time)} x2=${x(time)} y2="100%" />
      </svg>
    `;
  }

  async #open(): Promise<void> {
    this.#session?.abort();
    const { signal } = (this.#session = new AbortController());
    this.video = undefined;
    this.problem = '';
    this.#screen.show(null);
    if (!this.src || !this.isConnected) return;
    try {
      const video = await openVideo(this.src, { signal });
      signal.addEventListener('abort', () => video.close());
      this.video = video;
      void this.#goTo(0);
    } catch (error) {
      if (!signal.aborted) this.problem = messageOf(error);
    }
  }

  #point(event: PointerEvent): void {
    const ruler = event.currentTarget as Element;
    if (event.type === 'pointerdown' && event.button === 0) ruler.setPointerCapture(event.pointerId);
    if (!this.video || !ruler.hasPointerCapture(event.pointerId)) return;
    const { left, width } = ruler.getBoundingClientRect();
    void this.#goTo(this.video.frameIndexAt(((event.clientX - left) / width) * this.video.duration));
  }

  #step(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    void this.#goTo(this.frame + step);
  }

  #fetchingFrom?: Video;

  /** One frame is fetched at a time, and then the newest that was asked for meanwhile. */
  async #goTo(frame: number): Promise<void> {
    const video = this.video!;
    this.frame = clamp(frame, 0, video.frameCount - 1);
    if (this.#fetchingFrom === video) return;
    this.#fetchingFrom = video;
    for (let shown; this.video === video && shown !== this.frame; ) {
      shown = this.frame;
      const result = await video.frameAt(video.timeOf(shown)).catch(messageOf);
      const picture = typeof result === 'string' ? null : result;
      if (this.video === video && this.isConnected) {
        this.#screen.show(picture);
        this.problem = typeof result === 'string' ? result : '';
      }
      picture?.close();
    }
    if (this.#fetchingFrom === video) this.#fetchingFrom = undefined;
  }
}
