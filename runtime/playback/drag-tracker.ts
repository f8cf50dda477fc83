import { clamp } from '../../core/numbers.js';
import { DRAW_MS } from '../../codec/read/preview/drag-path.js';

/** A change of a player's frame. `at` is the clock's time in milliseconds, and `time` the player's own in seconds. */
export interface Move {
  at: number;
  time: number;
  frame: number;
}

/** A multiple of real time. Anything slower is play or a scrub, whose every frame is worth decoding. */
const JUMP_SPEED = 10;
/** A move of this many frames is a step, however long they last. */
const STEP_FRAMES = 2;
/** Moves that are further apart than this are not one motion. */
export const LONGEST_PAUSE_MS = 100;
/** The exact frame gets two draws to answer a jump. */
const EXACT_FRAME_MS = 1.8 * DRAW_MS;
const MOVES_KEPT = 5;
const SLACK_MS = 2;

function isJump(from: Move, to: Move, moves = 1): boolean {
  const ms = clamp(to.at - from.at, DRAW_MS, moves * LONGEST_PAUSE_MS);
  const isFast = Math.abs(to.time - from.time) * 1000 > JUMP_SPEED * ms;
  return isFast && Math.abs(to.frame - from.frame) > STEP_FRAMES;
}

function velocityOf(moves: Move[]): number {
  const [first, last] = [moves[0], moves.at(-1)!];
  const way = Math.sign(last.frame - first.frame);
  const turns = moves.some(
    (move, i) => i > 0 && Math.sign(move.frame - moves[i - 1].frame) !== way,
  );
  if (moves.length < 3 || turns) return 0;
  return (last.frame - first.frame) / Math.max(DRAW_MS, last.at - first.at);
}

/** Tells when a player's time jumps faster than exact frames come, and where it is heading. */
export class DragTracker {
  /** True from a jump that comes before an earlier jump's frame, until the time has slowed and its frame is there. */
  dragging = false;
  /** Whether the latest moves, taken together, are a jump. */
  moving = false;
  /** In frames a millisecond. 0 for jumps to and fro, which lead nowhere. */
  velocity = 0;
  #moves: Move[] = [];
  /** When the first jump was made that has had no exact frame since. */
  #unansweredSince?: number;

  move(move: Move): void {
    const last = this.#moves.at(-1);
    const carriesOn = last && move.at - last.at <= LONGEST_PAUSE_MS;
    this.#moves = carriesOn ? [...this.#moves.slice(1 - MOVES_KEPT), move] : [move];
    this.velocity = velocityOf(this.#moves);
    const earlier = this.#moves.slice(-3, -1);
    this.moving = earlier.some((from, i) => isJump(from, move, earlier.length - i));
    if (!last || !isJump(last, move)) return;
    this.dragging ||= move.at - (this.#unansweredSince ??= move.at) >= EXACT_FRAME_MS;
  }

  /** No further move has come. */
  stop(): void {
    this.moving = false;
  }

  /** The exact frame is on show. */
  answered(): void {
    this.#unansweredSince = undefined;
    this.dragging &&= this.moving;
  }

  /** Forgets the moves before a cut. */
  reset(): void {
    this.dragging = this.moving = false;
    this.#moves = [];
    this.velocity = 0;
    this.#unansweredSince = undefined;
  }

  /** The longest that the next move should take, in milliseconds. */
  get pause(): number {
    const moves = this.#moves;
    const pauses = moves.slice(1).map((move, i) => move.at - moves[i].at);
    return (pauses.sort((a, b) => a - b)[pauses.length >> 1] ?? 0) + SLACK_MS;
  }

  /** A multiple of real time, over the last few moves. 0 once they have paused, and for jumps. */
  speedAt(now: number): number {
    const [first, last] = [this.#moves[0], this.#moves.at(-1)!];
    if (this.velocity === 0 || now - last.at > LONGEST_PAUSE_MS) return 0;
    const speed = (1000 * Math.abs(last.time - first.time)) / Math.max(DRAW_MS, last.at - first.at);
    return speed > JUMP_SPEED || this.dragging ? 0 : speed;
  }
}
