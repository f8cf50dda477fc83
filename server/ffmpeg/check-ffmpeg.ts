import { spawnSync } from 'node:child_process';
import { FramewellError } from '../../core/errors.js';

/** The oldest supported release, and its libavcodec version. A build from git states only the libavcodec version. */
const OLDEST = { release: [5, 1], libavcodec: [59, 37] };
const FOR_CONVERTING = ['libx264', 'aac', 'mjpeg'];

const INSTALL =
  'with "sudo apt install ffmpeg" (Debian 12, Ubuntu 24.04 or later), "brew install ffmpeg" (macOS), ' +
  `"winget install ffmpeg" (Windows) or "conda install -c conda-forge 'ffmpeg=*=gpl*'".`;

/** Throws unless ffmpeg and ffprobe are on the PATH, are new enough, and have these encoders. */
export function checkFfmpeg(encoders = FOR_CONVERTING): void {
  for (const program of ['ffmpeg', 'ffprobe']) {
    const release = tooOldRelease(outputOf(program, '-version') ?? '');
    if (release) throw ffmpegError(`${program} ${release} is too old. Install 5.1 or later`);
  }
  const listed = outputOf('ffmpeg', '-encoders');
  const missing = [...new Set(encoders)].filter((name) => listed?.includes(` ${name} `) === false);
  if (missing.length === 0) return;
  const names = new Intl.ListFormat('en').format(missing);
  throw ffmpegError(`This ffmpeg was built without the encoder ${names}. Install a full build`);
}

/** The release that the output of `-version` names, if it is too old. */
export function tooOldRelease(text: string): string | undefined {
  const numbersOf = (pattern: RegExp): number[] | undefined =>
    pattern.exec(text)?.slice(1).map(Number);
  const library = numbersOf(/^libavcodec\s+(\d+)\.\s*(\d+)/m);
  const release = numbersOf(/^\w+ version n?(\d{1,2})\.(\d+)/);
  const isBelow = (version: number[] | undefined, [major, minor]: number[]): boolean =>
    version !== undefined && (version[0] - major || version[1] - minor) < 0;
  const isOld = isBelow(release, OLDEST.release) || isBelow(library, OLDEST.libavcodec);
  return isOld ? /version (\S+)/.exec(text)?.[1] : undefined;
}

/** What a program prints for one option, or undefined if Ctrl-C ended it. */
function outputOf(program: string, option: string): string | undefined {
  const { status, signal, stdout } = spawnSync(program, [option], { encoding: 'utf8' });
  if (signal === 'SIGINT') return undefined;
  if (status !== 0) throw ffmpegError(`${program} was not found on the PATH. Install it`);
  return stdout;
}

const ffmpegError = (what: string): FramewellError =>
  new FramewellError('no-ffmpeg', `${what} ${INSTALL}`);
