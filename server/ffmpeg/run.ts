import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

type Program = 'ffmpeg' | 'ffprobe';

/**
 * Containers that hold their own media. Playlists and concat lists are not among them: they would
 * have ffmpeg read other files. Plain sound is, so that it can be refused for what it is.
 */
const FORMATS =
  `aac,ac3,aiff,amr,apng,asf,avi,caf,dv,flac,flv,gif,h264,hevc,ivf,m4v,matroska,mov,mp3,
  mpeg,mpegts,mpegvideo,mxf,nut,obu,ogg,rm,wav,wtv,yuv4mpegpipe`.replace(/\s/g, '');

/** Arguments from text that holds nothing of a user's. */
export const words = (text: string): string[] => text.trim().split(/\s+/);

/** Any text as the value of a filter's option. The option and the graph around it each have their own syntax. */
export const filterValue = (text: string): string =>
  text.replace(/[\\':\s]/g, '\\$&').replace(/[\\'[\],;\s]/g, '\\$&');

/** The arguments that open one file, and let it open nothing else. */
export function input(path: string): string[] {
  return ['-protocol_whitelist', 'file', '-format_whitelist', FORMATS, '-i', `file:${path}`];
}

/** A run that ended badly. Its message is the end of what the program complained of. */
export class ProgramError extends Error {}

/** A run that was asked to end from outside, as Ctrl-C asks every process of a terminal. */
export class ProgramInterrupted extends Error {}

/** A line of the log: where it comes from, its level and its text. */
const LOG_LINE = /^(?:\[[^\]]* @ [^\]]*\] )*\[(\w+)\] (.*)/;

/** Reads a program's output line by line. */
export const byLine =
  (onLine: (line: string) => void) =>
  (output: Readable): void =>
    void createInterface(output).on('line', onLine);

/** Reads how many frames ffmpeg has written from the output of `-progress pipe:1`. */
export const onFrames = (report: (frames: number) => void): ((output: Readable) => void) =>
  byLine((line) => line.startsWith('frame=') && report(Number(line.slice('frame='.length))));

interface RunOptions {
  read?: (output: Readable) => void;
  /** Gets the standard input. A run that is fed ignores the terminal's Ctrl-C, so that it can finish its file. */
  feed?: (input: Writable) => void;
  onStart?: (pid: number) => void;
  onLog?: (text: string) => void;
}

/**
 * Runs a program to its end, even when aborted, so that the caller can then remove its files.
 * Gives the end of what it complained of.
 */
export async function run(
  program: Program,
  args: string[],
  signal: AbortSignal | undefined,
  { read = (output) => output.resume(), feed, onStart, onLog }: RunOptions = {},
): Promise<string> {
  signal?.throwIfAborted();
  const logging = [
    '-hide_banner',
    '-v',
    'level+info',
    ...(program === 'ffmpeg' ? ['-nostats'] : []),
  ];
  const child = spawn(program, [...logging, ...args], { detached: !!feed, windowsHide: true });
  // A run that ends early says why in its log.
  child.stdin.on('error', () => {});
  if (feed) feed(child.stdin);
  else child.stdin.end();
  if (child.pid) onStart?.(child.pid);
  const kill = (): boolean => child.kill('SIGKILL');
  signal?.addEventListener('abort', kill);
  let complaints = '';
  let interrupted = false;
  createInterface(child.stderr).on('line', (line) => {
    const [, level, text = ''] = LOG_LINE.exec(line) ?? [];
    onLog?.(text);
    interrupted ||= text.startsWith('Exiting normally, received signal');
    if (/error|fatal|panic/.test(level) || /^(Packet corrupt|concealing \d)/.test(text))
      complaints = `${complaints}\n${text}`.slice(-4000).trim();
  });
  read(child.stdout);
  try {
    const [status, killedBy] = (await once(child, 'close')) as [number | null, string | null];
    signal?.throwIfAborted();
    if (interrupted || /^SIG(INT|TERM|HUP)$/.test(killedBy ?? ''))
      throw new ProgramInterrupted(`${program} was interrupted.`);
    // ffmpeg 5 reports success when the disk fills up while it finishes the file.
    if (status !== 0 || /No space left|Error writing trailer/.test(complaints))
      throw new ProgramError(killedBy ? `${program} was ended by ${killedBy}` : complaints);
    return complaints;
  } finally {
    signal?.removeEventListener('abort', kill);
  }
}
