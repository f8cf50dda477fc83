import { clamp } from '../../codec/numbers.js';
import { DRAW_MS } from '../../codec/read/preview/drag-path.js';

/** A change of a player's frame. `at` is real time in milliseconds, and `time` the player's own in seconds. */
export interface Move {
  at: number;
  time: number;
  frame: number;
}

/** Times real time. Anything slower is play or a scrub, whose every frame is worth decoding. */
const JUMP_SPEED = 10;
/** A move of this many frames is a step, however long they last. */
const STEP_FRAMES = 2;
/** Moves that are further apart than this are not one motion. */
const LONGEST_PAUSE_MS = 100;
/** The exact frame gets two draws to answer a jump. */
const PATIENCE_MS = 1.8 * DRAW_MS;
const MOVES_KEPT = 5;

function isJump(from: Move, to: Move, moves = 1): boolean {
  const ms = clamp(to.at - from.at, DRAW_MS, moves * LONGEST_PAUSE_MS);
  const isFast = Math.abs(to.time - from.time) * 1000 > JUMP_SPEED * ms;
  return isFast && Math.abs(to.frame - from.frame) > STEP_FRAMES;
}

/** Tells when a player's time jumps faster than exact frames come, and where it is heading. */
export class DragTracker {
  /** From a jump that has overtaken a late one, until the time has slowed and its frame is there. */
  dragging = false;
  #moves: Move[] = [];
  /** When the first jump was made that has had no exact frame since. */
  #unansweredSince?: number;

  move(move: Move): void {
    const last = this.#moves.at(-1);
    const carriesOn = last && move.at - last.at <= LONGEST_PAUSE_MS;
    this.#moves = carriesOn ? [...this.#moves.slice(1 - MOVES_KEPT), move] : [move];
    if (!last || !isJump(last, move)) return;
    this.dragging ||= move.at - (this.#unansweredSince ??= move.at) >= PATIENCE_MS;
  }

  /** The exact frame is on show. */
  answered(now: number): void {
    this.#unansweredSince = undefined;
    if (now >= this.stopsAt) this.dragging = false;
  }

  /** After a cut, what went before says nothing. */
  reset(): void {
    this.dragging = false;
    this.#moves = [];
    this.#unansweredSince = undefined;
  }

  /** When the time counts as stopped unless it moves again. -Infinity if it has slowed already. */
  get stopsAt(): number {
    const moves = this.#moves;
    const last = moves.at(-1)!;
    const isFast = moves
      .slice(-3, -1)
      .some((move, i, { length }) => isJump(move, last, length - i));
    if (!isFast) return -Infinity;
    const longestPause = Math.max(...moves.slice(1).map((move, i) => move.at - moves[i].at));
    return last.at + Math.max(longestPause, DRAW_MS) + 0.7 * DRAW_MS;
  }

  /** In frames a millisecond. 0 for jumps to and fro, which lead nowhere. */
  get velocity(): number {
    const moves = this.#moves;
    const [first, last] = [moves[0], moves.at(-1)!];
    const signs = moves.slice(1).map((move, i) => Math.sign(move.frame - moves[i].frame));
    if (signs.length < 2 || new Set(signs).size > 1) return 0;
    return (last.frame - first.frame) / Math.max(DRAW_MS, last.at - first.at);
  }
}
