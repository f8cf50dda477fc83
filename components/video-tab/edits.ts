import type { VideoAsset } from '../../runtime/asset/asset.js';

/** One undo step. */
export interface AssetChange {
  before: VideoAsset;
  after: VideoAsset;
  label: string;
}

const MOST_STEPS = 500;
/** A host's store may hand back a copy, and a few moves late. */
const MOST_ECHOES = 30;
const LATEST_ECHO_MS = 1000;

/** The asset under edit: its committed value, its live one during a drag, and its history. */
export class Edits {
  /** Whether the undo history is kept here. Otherwise the host owns it. */
  readonly ownsHistory: boolean;
  readonly #emit: (type: 'input' | 'change', change: AssetChange) => void;
  #committed: VideoAsset;
  #live?: VideoAsset;
  /** The live values of the present drag. */
  #emitted: VideoAsset[] = [];
  #unanswered: { asset: VideoAsset; at: number }[] = [];
  #hostAnswers = false;
  #past: AssetChange[] = [];
  #future: AssetChange[] = [];

  constructor(
    asset: VideoAsset,
    ownsHistory: boolean,
    emit: (type: 'input' | 'change', change: AssetChange) => void,
  ) {
    this.#committed = asset;
    this.ownsHistory = ownsHistory;
    this.#emit = emit;
  }

  /** What a gesture starts from. */
  get committed(): VideoAsset {
    return this.#committed;
  }

  /** What is on screen. */
  get current(): VideoAsset {
    return this.#live ?? this.#committed;
  }

  get previewing(): boolean {
    return this.#live !== undefined;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Whether the host is only handing back what it was given. */
  isEcho(asset: VideoAsset): boolean {
    const answered = this.#unanswered.findIndex((sent) => same(sent.asset, asset));
    const sent = this.#unanswered.splice(0, answered + 1).at(-1);
    if (same(asset, this.#committed)) {
      this.#hostAnswers ||= sent !== undefined;
      return true;
    }
    // From a host that does not hand edits back, an earlier one is an undo.
    const late = this.#hostAnswers && sent && performance.now() - sent.at < LATEST_ECHO_MS;
    return (
      late ||
      this.#emitted.includes(asset) ||
      this.#emitted.slice(-MOST_ECHOES).some((other) => same(other, asset))
    );
  }

  /** Takes another value from the host. */
  replace(asset: VideoAsset): void {
    this.#committed = asset;
    this.#unanswered = [];
    this.#endDrag();
  }

  preview(after: VideoAsset, label: string): void {
    if (same(after, this.current)) return;
    this.#live = after;
    this.#emitted.push(after);
    this.#send('input', { before: this.#committed, after, label });
  }

  /** Goes back to the committed value, and tells a host that has been following the live one. */
  cancel(label: string): void {
    this.preview(this.#committed, label);
    this.#endDrag();
  }

  commit(after: VideoAsset, label: string): void {
    if (same(after, this.#committed)) return this.cancel(label);
    const change = { before: this.#committed, after, label };
    if (this.ownsHistory) this.#past = [...this.#past.slice(1 - MOST_STEPS), change];
    this.#future = [];
    this.#apply(change);
  }

  undo(label: (step: string) => string): void {
    const step = this.#past.pop();
    if (!step) return;
    this.#future.push(step);
    this.#apply({ before: step.after, after: step.before, label: label(step.label) });
  }

  redo(label: (step: string) => string): void {
    const step = this.#future.pop();
    if (!step) return;
    this.#past.push(step);
    this.#apply({ ...step, label: label(step.label) });
  }

  #apply(change: AssetChange): void {
    this.#committed = change.after;
    this.#endDrag();
    this.#send('change', { ...change });
  }

  #send(type: 'input' | 'change', change: AssetChange): void {
    if (change.after !== change.before) {
      const sent = { asset: change.after, at: performance.now() };
      this.#unanswered = [...this.#unanswered.slice(1 - MOST_ECHOES), sent];
    }
    this.#emit(type, change);
  }

  #endDrag(): void {
    this.#live = undefined;
    this.#emitted = [];
  }
}

const same = (a: VideoAsset, b: VideoAsset): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);
