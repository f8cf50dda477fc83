import type { FramewellError } from '../../core/errors.js';
import { datedName } from '../../core/file-name.js';
import type { Size } from '../../core/size.js';
import { browserProblem, type Scene } from '../../runtime/index.js';
import { DEFAULT_CHOICES, remember, rememberedChoices } from './choices.js';
import type { Choices, SwitchName } from './choices.js';
import { isCanvas, sizeOfSource, type Source } from './start-take.js';

/** What the host has given the recorder, which decides what the dialog can offer. */
export interface RecorderInputs {
  source: Source;
  scene: Scene | null;
  hasMixer: boolean;
  hasPlayers: boolean;
  hasLibrary: boolean;
}

const DEFAULT_SECONDS = 10;

/** The state of the dialog. */
export class Form {
  name = '';
  /** The movie's length, in seconds. */
  duration = DEFAULT_SECONDS;
  error?: FramewellError;
  readonly #inputs: () => RecorderInputs;
  readonly #changed: () => void;
  #chosen = DEFAULT_CHOICES;

  constructor(inputs: () => RecorderInputs, changed: () => void) {
    this.#inputs = inputs;
    this.#changed = changed;
  }

  get offersMovie(): boolean {
    return this.#inputs().scene !== null;
  }

  /** A movie's frames are not scaled, so other sizes are offered only if the scene can draw at them. */
  get offersSizes(): boolean {
    return this.#mode === 'take' || this.#inputs().scene?.drawAt !== undefined;
  }

  /** The user's choices, with defaults in place of those that the host's inputs rule out. */
  get choices(): Choices {
    const resolution = this.offersSizes ? this.#chosen.resolution : 'source';
    return { ...this.#chosen, mode: this.#mode, resolution };
  }

  get sourceSize(): Size {
    const { source, scene } = this.#inputs();
    return sizeOfSource(this.#mode === 'movie' ? scene!.canvas : source);
  }

  /** The switches of this mode, and whether each can be used. */
  get switches(): Partial<Record<SwitchName, boolean>> {
    const { source, scene, hasMixer, hasPlayers, hasLibrary } = this.#inputs();
    const isMovie = this.#mode === 'movie';
    const isVideo = !isMovie || this.#chosen.format !== 'png';
    const convert = hasLibrary && isVideo;
    const library = { convert, import: convert && this.#chosen.convert };
    if (isMovie)
      return { sound: isVideo && (hasPlayers || !!scene!.sound || !!scene!.playback), ...library };
    const pointer = source instanceof HTMLCanvasElement;
    return { pointer, sound: hasMixer || !isCanvas(source), microphone: true, ...library };
  }

  /** Resets the form to the remembered choices. `baseName` starts the suggested file name. */
  async reset(baseName: string): Promise<void> {
    this.#chosen = await rememberedChoices();
    this.name = datedName(baseName);
    this.duration = this.#inputs().scene?.duration ?? DEFAULT_SECONDS;
    this.error = browserProblem('encode');
    this.#changed();
  }

  choose(changes: Partial<Choices>): void {
    this.#chosen = { ...this.#chosen, ...changes };
    remember(this.#chosen);
    this.#changed();
  }

  get #mode(): Choices['mode'] {
    return this.offersMovie ? this.#chosen.mode : 'take';
  }
}
