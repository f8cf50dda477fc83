import { FramewellError } from '../../core/errors.js';
import { ALPHA_TRACK_NAME } from '../../core/formats/alpha-track.js';
import { byLine, input, ProgramError, run } from '../ffmpeg/run.js';
import { readContainer, type ContainerFacts } from './container.js';
import type { ProbedStream } from './probed-stream.js';

export interface ProbedHeaders {
  format: string;
  /** Where ffmpeg will put time 0. */
  start: number;
  /** The duration that the file states, which may be far from the truth, or NaN. */
  duration: number;
  bytes: number;
  video: ProbedStream;
  audio?: ProbedStream;
  /** The track that holds the alpha of a video that has been converted before. */
  alpha?: ProbedStream;
  container: ContainerFacts;
}

/** A packet's times, in seconds. Lists of packets are in stored order. */
export interface PacketTimes {
  time: number;
  duration: number;
  /** What was added to the file's own timestamp, to remove its discontinuities. */
  shift: number;
  /** False if the packet has no presentation timestamp. `time` is then its decode time. */
  stamped: boolean;
  key: boolean;
  /** True if an edit list hides the packet. */
  hidden: boolean;
}

export interface Probe extends ProbedHeaders {
  videoPackets: PacketTimes[];
  audioPackets: PacketTimes[];
  /** ffprobe's error output from reading the packets. */
  errorLog: string;
  /** How many bytes of the file lie after its last packet. */
  trailingBytes: number;
}

export function fraction(text = ''): number {
  const [above, below] = text.split(/[/:]/).map(Number);
  return above / below || 0;
}

export async function readHeaders(path: string, signal?: AbortSignal): Promise<ProbedHeaders> {
  let json = '';
  await ffprobe(
    ['-of', 'json', '-show_streams', '-show_format', ...input(path)],
    signal,
    (line) => (json += line),
  );
  const { streams, format } = JSON.parse(json) as {
    streams: ProbedStream[];
    format: { format_name: string; start_time?: string; duration?: string; size: string };
  };

  // By default ffmpeg picks the largest video stream, which may be cover art or a motion photo's still.
  const rank = (stream: ProbedStream): number =>
    (stream.nb_frames === '1' ? 0 : 2) + (stream.disposition.default ?? 0);
  const ranked = streams
    .filter(({ disposition }) => !disposition.attached_pic && !disposition.timed_thumbnails)
    .sort((a, b) => rank(b) - rank(a));
  const video = ranked.find((stream) => stream.codec_type === 'video');
  if (!video)
    throw new FramewellError('no-picture', 'The file has no picture, only sound or other data.');
  if (!video.codec_name || !video.pix_fmt || !video.width) {
    const message = 'The picture is damaged, or in a format that ffmpeg cannot decode.';
    throw new FramewellError('unsupported-codec', message);
  }
  const allAudio = ranked.filter(
    (stream) => stream.codec_type === 'audio' && stream.channels !== 0,
  );
  const audio = allAudio.find((stream) => stream.codec_name);
  if (allAudio.length > 0 && !audio) {
    const message = 'The sound is in a format that ffmpeg cannot decode.';
    throw new FramewellError('unsupported-codec', message);
  }
  const [start, duration, bytes] = [format.start_time ?? 0, format.duration, format.size].map(
    Number,
  );
  const alpha = streams.find(
    (stream) =>
      stream !== video &&
      stream.tags?.handler_name === ALPHA_TRACK_NAME &&
      stream.nb_frames === video.nb_frames,
  );
  const container = await readContainer(path, format.format_name, video, audio);
  if (video.codec_name === 'prores') fillInColours(video, container);
  return {
    format: format.format_name,
    start,
    duration,
    bytes,
    video,
    audio,
    alpha,
    container,
  };
}

/** Takes colours from the container where ProRes's frame headers hold zeros, which ffprobe reports as real tags. */
function fillInColours(video: ProbedStream, { colour }: ContainerFacts): void {
  for (const tag of ['color_primaries', 'color_transfer', 'color_space'] as const) {
    if (/^(reserved|gbr|)$/.test(video[tag] ?? '')) video[tag] = colour?.[tag];
  }
}

/** Reads every packet's time, without decoding. Real files' headers misstate both rate and length. */
export async function readPackets(
  path: string,
  headers: ProbedHeaders,
  signal?: AbortSignal,
  demuxing: string[] = [],
): Promise<Probe> {
  const { video, audio } = headers;
  const clockJumps = /^(mpeg|mpegts|ogg)$/.test(headers.format);
  const [videoList, audioList] = [video, audio].map((stream) => new PacketList(stream, clockJumps));
  const entries = [
    '-of',
    'csv=p=0',
    '-show_entries',
    'packet=stream_index,pts,dts,duration,size,pos,flags',
  ];
  let end = 0;
  const errorLog = await ffprobe([...entries, ...demuxing, ...input(path)], signal, (line) => {
    const [index, pts, dts, duration, size, position, flags] = line.split(',');
    end = Math.max(end, Number(position) + Number(size) || 0);
    const list =
      flags && { [video.index]: videoList, [audio?.index ?? -1]: audioList }[Number(index)];
    if (list) list.add(Number(pts), Number(dts), Number(duration), flags);
  });
  const trailingBytes = headers.bytes - end;
  return {
    ...headers,
    trailingBytes,
    videoPackets: videoList.packets,
    audioPackets: audioList.packets,
    errorLog,
  };
}

function ffprobe(
  args: string[],
  signal: AbortSignal | undefined,
  onLine: (line: string) => void,
): Promise<string> {
  return run('ffprobe', args, signal, { read: byLine(onLine) }).catch((error: unknown) => {
    throw error instanceof ProgramError ? unreadable(error.message) : error;
  });
}

export const isClockJump = (seconds: number): boolean => seconds > 10 || seconds < -0.5;

class PacketList {
  readonly packets: PacketTimes[] = [];
  readonly #tick: number;
  readonly #usual: number;
  readonly #clockJumps: boolean;
  #shift = 0;
  #expected?: number;

  constructor(stream: ProbedStream | undefined, clockJumps: boolean) {
    this.#tick = fraction(stream?.time_base);
    this.#usual = 1 / (fraction(stream?.r_frame_rate) || Infinity);
    this.#clockJumps = clockJumps;
  }

  /** The times are in the stream's time base, and NaN where the file has none. */
  add(pts: number, dts: number, ticks: number, flags: string): void {
    const duration = ticks * this.#tick || 0;
    const stated = (Number.isNaN(dts) ? pts : dts) * this.#tick;
    // Timestamps restart where broadcast streams were concatenated. ffmpeg removes such jumps, so do the same.
    const jump = stated + this.#shift - (this.#expected ?? NaN);
    if (this.#clockJumps && isClockJump(jump)) this.#shift -= jump;
    const decodedAt = Number.isNaN(stated) ? (this.#expected ?? 0) : stated + this.#shift;
    this.#expected = decodedAt + (duration || this.#usual);
    const time = Number.isNaN(pts) ? decodedAt : pts * this.#tick + this.#shift;
    this.packets.push({
      time,
      duration,
      shift: this.#shift,
      stamped: !Number.isNaN(pts),
      key: flags.includes('K'),
      hidden: flags.includes('D'),
    });
  }
}

function unreadable(errorLog: string): FramewellError {
  if (errorLog.includes('moov atom not found')) {
    return new FramewellError(
      'cut-off',
      'The file has no index: it is cut off, or is not a video.',
    );
  }
  return new FramewellError(
    'unsupported-container',
    errorLog.includes('not on whitelist')
      ? 'The file is a playlist, an image or something else that is not a video.'
      : 'The file is not a video, or is too damaged to read.',
  );
}
