import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { writeFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from './durable.js';

const WRITER = 'ffmpeg.pid';
const INTERRUPTED = 'interrupted-';
/**
 * A folder in use is touched this often. Process ids cannot tell whether its owner lives, because
 * each container has its own.
 */
const TOUCH_MS = 5000;
const ABANDONED_MS = 60_000;
/** A note whose job has not run again by then is for a video that was deleted. */
const NOTE_MS = 30 * 86_400_000;

/** Folders for work in progress, under a root that several processes may share. */
export class Scratch {
  readonly #root: string;
  readonly #secondLook: NodeJS.Timeout;

  /** Clears what killed processes left half-written. Unless it is `shared`, that is everything. */
  constructor(root: string, shared: boolean) {
    this.#root = root;
    try {
      mkdirSync(root, { recursive: true, mode: 0o700 });
    } catch {
      // The disk is full. `use` tries again.
    }
    this.#clear(shared ? ABANDONED_MS : -Infinity);
    // What was left just before this start is not old enough yet.
    this.#secondLook = setTimeout(() => shared && this.#clear(ABANDONED_MS), ABANDONED_MS).unref();
  }

  async use<T>(work: (folder: string) => Promise<T>): Promise<T> {
    await mkdir(this.#root, { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(join(this.#root, 'work-'));
    const touch = (): void => void utimes(folder, new Date(), new Date()).catch(() => {});
    const timer = setInterval(touch, TOUCH_MS).unref();
    return work(folder).finally(() => (clearInterval(timer), removeFolder(folder)));
  }

  /** A new name, to rename something to before it is removed. */
  newPath(): string {
    return join(this.#root, `deleted-${crypto.randomUUID()}`);
  }

  /** Notes, as the process ends, that a job was interrupted and did not crash it. */
  noteInterrupted(job: string): void {
    writeFileSync(join(this.#root, INTERRUPTED + job), '');
  }

  /** Whether there is such a note, which is then removed. */
  wasInterrupted(job: string): Promise<boolean> {
    return rm(join(this.#root, INTERRUPTED + job)).then(
      () => true,
      () => false,
    );
  }

  close(): void {
    clearTimeout(this.#secondLook);
  }

  #clear(olderThanMs: number): void {
    for (const name of existsSync(this.#root) ? readdirSync(this.#root) : []) {
      const path = join(this.#root, name);
      const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (age < (name.startsWith(INTERRUPTED) ? NOTE_MS : olderThanMs)) continue;
      endWriter(path);
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

/** Notes which process is writing into a scratch folder: it would outlive a killed server. */
export function noteWriter(folder: string, pid: number): void {
  // On a full disk the conversion is about to fail as well.
  writeFile(join(folder, WRITER), String(pid)).catch(() => {});
}

function endWriter(folder: string): void {
  const note = join(folder, WRITER);
  const pid = existsSync(note) ? Number(readFileSync(note, 'utf8')) : 0;
  if (!(pid > 0)) return;
  // The number may have gone to another program since.
  const command = spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  try {
    if (command.stdout?.includes(folder)) process.kill(pid, 'SIGKILL');
  } catch {
    // It has just ended, or is another user's.
  }
}
