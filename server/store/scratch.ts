import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { writeFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from './durable.js';

const WRITER = 'ffmpeg.pid';
const INTERRUPTED = 'interrupted-';
/**
 * A folder in use is touched this often, to show that its owner is alive. A process id could not show that, because
 * each container has its own ids.
 */
const TOUCH_MS = 5000;
const ABANDONED_MS = 60_000;
/** An interruption note whose job has not run again after this long belongs to a video that was deleted. */
const NOTE_MS = 30 * 86_400_000;

/** Folders for work in progress, under a root that several processes may share. */
export class Scratch {
  readonly #root: string;
  readonly #secondSweep: NodeJS.Timeout;

  /** Removes what killed processes left behind: everything, or only the abandoned folders if the root is `shared`. */
  constructor(root: string, shared: boolean) {
    this.#root = root;
    try {
      mkdirSync(root, { recursive: true, mode: 0o700 });
    } catch {
      // The disk is full. `use` tries again.
    }
    this.#clear(shared ? ABANDONED_MS : -Infinity);
    // Sweep once more later, because folders left just before this start are too recent to count as abandoned.
    this.#secondSweep = setTimeout(() => shared && this.#clear(ABANDONED_MS), ABANDONED_MS).unref();
  }

  /** Gives `work` an empty folder, and removes whatever is left of it afterwards. */
  async use<T>(work: (folder: string) => Promise<T>): Promise<T> {
    await mkdir(this.#root, { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(join(this.#root, 'work-'));
    const touch = (): void => void utimes(folder, new Date(), new Date()).catch(() => {});
    const timer = setInterval(touch, TOUCH_MS).unref();
    return work(folder).finally(() => (clearInterval(timer), removeFolder(folder)));
  }

  /** A new path in the scratch root, to rename a folder to before it is removed. */
  newPath(): string {
    return join(this.#root, `deleted-${crypto.randomUUID()}`);
  }

  /** Notes, as the process ends, that a job was interrupted and did not crash it. */
  noteInterrupted(job: string): void {
    writeFileSync(join(this.#root, INTERRUPTED + job), '');
  }

  /** Whether `noteInterrupted` was called for this job. It also removes the note. */
  wasInterrupted(job: string): Promise<boolean> {
    return rm(join(this.#root, INTERRUPTED + job)).then(
      () => true,
      () => false,
    );
  }

  close(): void {
    clearTimeout(this.#secondSweep);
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

/** Notes the ffmpeg that writes into a scratch folder. It would outlive a killed server, so the next start ends it. */
export function noteWriter(folder: string, pid: number): void {
  // On a full disk the conversion is about to fail as well.
  writeFile(join(folder, WRITER), String(pid)).catch(() => {});
}

function endWriter(folder: string): void {
  const note = join(folder, WRITER);
  const pid = existsSync(note) ? Number(readFileSync(note, 'utf8')) : 0;
  if (!(pid > 0)) return;
  // The process id may have been reused since, so check that its command line names this folder.
  const command = spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  try {
    if (command.stdout?.includes(folder)) process.kill(pid, 'SIGKILL');
  } catch {
    // The process has just ended, or belongs to another user.
  }
}
