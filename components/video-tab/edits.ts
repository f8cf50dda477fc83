import type { VideoAsset } from '../../runtime/index.js';

/** One undo step. */
export interface AssetChange {
  /** The asset before the edit. Set it again to undo the edit. */
  before: VideoAsset;
  /** The asset after the edit. */
  after: VideoAsset;
  /** The edit's name for an undo menu, such as "Trim clip". */
  label: string;
}

const MAX_STEPS = 500;

/** The asset under edit: its committed value, its live one during a drag, and its history. */
export class Edits {
  /** Whether the undo history is kept here. Otherwise the host owns it. */
  readonly ownsHistory: boolean;
  readonly #emit: (type: 'input' | 'change', change: AssetChange) => void;
  #committed: VideoAsset;
  #live?: VideoAsset;
  /** The values that the present drag has emitted. */
  #dragValues: VideoAsset[] = [];
  /** Emitted values that the host has not yet assigned back to `asset`, oldest first. */
  #expected: VideoAsset[] = [];
  /** Whether the host has ever assigned a finished edit back to `asset`. */
  #hostEchoes = false;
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

  /** The asset after the last finished edit, which a gesture starts from. */
  get committed(): VideoAsset {
    return this.#committed;
  }

  /** The asset that is displayed, including a drag in progress. */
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

  /**
   * Whether the host is only setting back an asset that the tab emitted: the committed one, one from the current drag,
   * or an earlier edit from a host that is known to set edits back.
   */
  isEcho(asset: VideoAsset): boolean {
    const text = JSON.stringify(asset);
    const matches = (other: VideoAsset): boolean =>
      other === asset || JSON.stringify(other) === text;
    const isCurrent = matches(this.#committed);
    let answered = this.#expected.findIndex(matches) + 1;
    // A drag's last value is emitted twice. A host that skips live values, or has caught up, may set it back once.
    if ((answered > 1 || isCurrent) && matches(this.#expected[answered])) answered++;
    const wasExpected = this.#expected.splice(0, answered).length > 0;
    this.#hostEchoes ||= wasExpected && isCurrent;
    if (isCurrent || (wasExpected && this.#hostEchoes)) return true;
    return this.#dragValues.findLast(matches) !== undefined;
  }

  /** Replaces the asset with one that the host has set. */
  replace(asset: VideoAsset): void {
    this.#committed = asset;
    this.#expected = [];
    this.#endDrag();
  }

  preview(after: VideoAsset, label: string): void {
    if (same(after, this.current)) return;
    this.#live = after;
    this.#dragValues.push(after);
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
    if (this.ownsHistory) this.#past = [...this.#past.slice(1 - MAX_STEPS), change];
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
    // Until the host is known to set edits back, only the latest edit is remembered, to detect whether it does.
    if (!this.#hostEchoes) this.#expected = [];
    if (change.after !== change.before) this.#expected.push(change.after);
    this.#emit(type, change);
  }

  #endDrag(): void {
    this.#live = undefined;
    this.#dragValues = [];
  }
}

const same = (a: VideoAsset, b: VideoAsset): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);
