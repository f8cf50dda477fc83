import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

type Program = 'ffmpeg' | 'ffprobe';

/**
 * The input formats that are allowed. Playlists and concat lists are not, since they would make ffmpeg read other
 * files. Audio formats are, so that an audio file can be refused with a message that says it has no video.
 */
const FORMATS =
  `aac,ac3,aiff,amr,apng,asf,avi,caf,dv,flac,flv,gif,h264,hevc,ivf,m4v,matroska,mov,mp3,
  mpeg,mpegts,mpegvideo,mxf,nut,obu,ogg,rm,wav,wtv,yuv4mpegpipe`.replace(/\s/g, '');

/** Splits text into arguments at white space. The text must hold no user input. */
export const words = (text: string): string[] => text.trim().split(/\s+/);

/** Escapes text for use as a filter option's value: once for the option's syntax, and once for the graph's. */
export const filterValue = (text: string): string =>
  text.replace(/[\\':\s]/g, '\\$&').replace(/[\\'[\],;\s]/g, '\\$&');

/** The arguments that open one file, and let it open nothing else. */
export function input(path: string): string[] {
  return ['-protocol_whitelist', 'file', '-format_whitelist', FORMATS, '-i', `file:${path}`];
}

/** ffmpeg or ffprobe failed. The message is the end of its error output. */
export class ProgramError extends Error {}

/** ffmpeg or ffprobe was ended by a signal from outside, such as the Ctrl-C that all of a terminal's processes get. */
export class ProgramInterrupted extends Error {}

/** A line of ffmpeg's log: the component that wrote it, its level and its text. */
const LOG_LINE = /^(?:\[[^\]]* @ [^\]]*\] )*\[(\w+)\] (.*)/;

/** Reads a program's output line by line. */
export const byLine =
  (onLine: (line: string) => void) =>
  (output: Readable): void =>
    void createInterface(output).on('line', onLine);

export const WITH_PROGRESS = ['-nostdin', '-progress', 'pipe:1'];

/** Reads how many frames ffmpeg has written, from the output of a run `WITH_PROGRESS`. */
export const onFrames = (report: (frames: number) => void): ((output: Readable) => void) =>
  byLine((line) => line.startsWith('frame=') && report(Number(line.slice('frame='.length))));

interface RunOptions {
  read?: (output: Readable) => void;
  /** Writes to standard input. The process is then detached, so that Ctrl-C does not stop it finishing its file. */
  feed?: (input: Writable) => void;
  onStart?: (pid: number) => void;
  onLog?: (text: string) => void;
}

/**
 * Runs ffmpeg or ffprobe, and returns the end of its error output. Even after an abort it waits for the process to
 * exit, so that the caller can then remove its files.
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
  // Ignore a broken pipe: a process that exits early gives the reason in its log.
  child.stdin.on('error', () => {});
  if (feed) feed(child.stdin);
  else child.stdin.end();
  if (child.pid) onStart?.(child.pid);
  const kill = (): boolean => child.kill('SIGKILL');
  signal?.addEventListener('abort', kill);
  let errorLog = '';
  let interrupted = false;
  createInterface(child.stderr).on('line', (line) => {
    const [, level, text = ''] = LOG_LINE.exec(line) ?? [];
    onLog?.(text);
    interrupted ||= text.startsWith('Exiting normally, received signal');
    if (/error|fatal|panic/.test(level) || /^(Packet corrupt|concealing \d)/.test(text))
      errorLog = `${errorLog}\n${text}`.slice(-4000).trim();
  });
  read(child.stdout);
  try {
    const [status, killedBy] = (await once(child, 'close')) as [number | null, string | null];
    signal?.throwIfAborted();
    if (interrupted || /^SIG(INT|TERM|HUP)$/.test(killedBy ?? ''))
      throw new ProgramInterrupted(`${program} was interrupted.`);
    // ffmpeg 5 reports success when the disk fills up while it finishes the file.
    if (status !== 0 || /No space left|Error writing trailer/.test(errorLog))
      throw new ProgramError(killedBy ? `${program} was ended by ${killedBy}` : errorLog);
    return errorLog;
  } finally {
    signal?.removeEventListener('abort', kill);
  }
}
