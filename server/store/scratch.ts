import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, existsSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

const WRITER = 'ffmpeg.pid';
/** Whether a process on another machine lives cannot be told, so its work is left for this long. */
const ABANDONED_MS = 3 * 86_400_000;

/** Folders for work in progress, under a root that several processes may share. */
export class Scratch {
  readonly #root: string;
  readonly #prefix = `${encodeURIComponent(hostname())}@${process.pid}@`;

  /** Clears what killed processes left half-written. */
  constructor(root: string) {
    this.#root = root;
    mkdirSync(root, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(root)) {
      const folder = join(root, name);
      if (inUse.has(folder) || !isAbandoned(name, folder)) continue;
      endWriter(folder);
      rmSync(folder, { recursive: true, force: true });
    }
  }

  async use<T>(work: (folder: string) => Promise<T>): Promise<T> {
    await mkdir(this.#root, { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(join(this.#root, this.#prefix));
    inUse.add(folder);
    return work(folder).finally(() => this.#remove(folder));
  }

  /** A name to rename something to, which needs no room and so works on a full disk. */
  async discard(moveTo: (path: string) => Promise<void>): Promise<void> {
    const path = join(this.#root, this.#prefix + crypto.randomUUID());
    await moveTo(path);
    await this.#remove(path);
  }

  async #remove(folder: string): Promise<void> {
    await rm(folder, { recursive: true, force: true });
    inUse.delete(folder);
  }
}

/** By this process, whose number a killed one may have had too, as in a container. */
const inUse = new Set<string>();

function isAbandoned(name: string, folder: string): boolean {
  const [host, pid] = name.split('@');
  if (!pid) return true;
  if (host === encodeURIComponent(hostname()))
    return Number(pid) === process.pid || !isRunning(Number(pid));
  return (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - ABANDONED_MS;
}

/** Notes which process is writing into a scratch folder: it would outlive a killed server. */
export function noteWriter(folder: string, pid: number): void {
  // On a full disk the conversion is about to fail as well.
  writeFile(join(folder, WRITER), String(pid)).catch(() => {});
}

function endWriter(folder: string): void {
  const note = join(folder, WRITER);
  const pid = existsSync(note) ? Number(readFileSync(note, 'utf8')) : 0;
  if (!isRunning(pid)) return;
  // The number may have gone to another program since.
  const command = spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  if (command.stdout?.includes(folder) && isRunning(pid)) process.kill(pid, 'SIGKILL');
}

export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
