import type { Size } from '../../../core/size.js';

import type { SequenceLayer } from '../../sequence/layers.js';
import { Schedule } from '../../sequence/schedule.js';
import type { DrawItem, Sequence } from '../../sequence/sequence.js';
import { checkDrawFunction } from '../../sequence/stills.js';
import { BasePlayer, type BasePlayerOptions } from '../base-player.js';
import type { PlaybackContext } from '../context.js';
import { SequencePresenter } from './sequence-presenter.js';

export interface SequencePlayerOptions extends BasePlayerOptions {
  /** Draws the `'drawn'` items. A sequence that has any needs it. */
  draw?: DrawItem;
  /** Whether a free sequence starts over when it reaches its end. Default: `false`. */
  loop?: boolean;
}

/** Gives the layers of a sequence to draw, and plays its audio. It holds players only for the items that are near. */
export abstract class SequencePlayer extends BasePlayer {
  /** @internal */
  protected readonly context: PlaybackContext;
  /** @internal */
  protected readonly presenter: SequencePresenter;
  readonly #draw?: DrawItem;
  #given: Sequence;

  /** @internal */
  constructor(
    context: PlaybackContext,
    sequence: Sequence,
    options: SequencePlayerOptions,
    onClose: () => void,
  ) {
    super(options, onClose);
    this.context = context;
    this.#draw = options.draw;
    this.#given = sequence;
    this.presenter = new SequencePresenter(context, this.#scheduleOf(sequence), this.#draw, () =>
      this.refresh(),
    );
    this.refresh();
  }

  /** Seconds into the sequence. */
  abstract get time(): number;
  abstract set time(seconds: number);

  /** The sequence. Set it after an edit: items keep their players, and videos stay open. */
  get sequence(): Sequence {
    return this.#given;
  }
  set sequence(sequence: Sequence) {
    if (sequence === this.#given) return;
    this.presenter.schedule = this.#scheduleOf(sequence);
    this.#given = sequence;
    this.refresh();
  }

  /** The layers to draw, the first at the back, in the sequence's pixels. They stay valid until the next `playback.update()`. */
  get layers(): SequenceLayer[] {
    return this.layersIn(this.presenter.schedule.sequence);
  }

  /** The same layers, with the sequence fitted into a canvas of another size. */
  layersIn(size: Size): SequenceLayer[] {
    return this.settled() ? this.presenter.layersIn(size) : [];
  }

  /** @internal */
  get isStarting(): boolean {
    return !!this.settled() && this.presenter.isBlank;
  }

  /** @internal */
  get label(): string {
    return `the item "${this.presenter.lateItem?.id}"`;
  }

  /** @internal */
  protected release(): void {
    this.presenter.close();
  }

  #scheduleOf(sequence: Sequence): Schedule {
    const schedule = new Schedule(sequence);
    checkDrawFunction(schedule.sequence, this.#draw);
    return schedule;
  }
}
