import { ALPHA_TRACK_NAME } from '../../core/formats/alpha-track.js';
import { CHEQUERBOARD, posterSize } from '../../core/video-record.js';
import { alphaDecoding } from './alpha.js';
import { TAGS } from './colour.js';
import { RAW_TIMES } from './edits.js';
import { input, words } from '../ffmpeg/run.js';
import { NOTE_START, videoGraph, audioFilters, type FilterInputs } from './filters.js';
import { GOP_FRAMES, type ConversionPlan } from './plan.js';
import { previewFilter, previewOutput } from './preview-arguments.js';

/**
 * Chosen by measuring: see docs/benchmarks.md. Nothing refers to the fixed runs of B-frames, so a
 * jump decodes at most five frames. The parameters win back bytes that this and the preset cost.
 */
export const ENCODER = words(`
  -c:v libx264 -preset veryfast -crf 20 -psy 0 -profile:v high
  -g ${GOP_FRAMES} -keyint_min ${GOP_FRAMES} -sc_threshold 0 -flags +cgop
  -bf 4 -b_strategy 0 -b-pyramid none -refs 2 -motion-est dia -partitions i8x8,i4x4,p8x8 -coder cavlc
  -x264-params no-deblock=1:weightp=0:aq-strength=0.3:ipratio=1.15:deadzone-inter=14:deadzone-intra=8`);

/**
 * The alpha is a second track, switched off so that other players leave it alone. Both are compressed
 * less than usual, since their errors add up and show along every edge.
 */
const WITH_ALPHA = [
  ...words(
    '-crf:v:0 14 -crf:v:1 -1 -qp:v:1 6 -color_range:v:1 pc -disposition:v:0 default -disposition:v:1 0',
  ),
  ...['-metadata:s:v:1', `handler_name=${ALPHA_TRACK_NAME}`],
];

/** ffmpeg's own turning follows single frames' tags, which no browser does. */
const decodingOf = (plan: ConversionPlan): string[] => ['-noautorotate', ...plan.decoding];

/** Location, device and dates are all dropped. */
const CONTAINER = words('-map_metadata -1 -map_chapters -1 -movflags +faststart -f mp4');

export interface Files {
  source: string;
  target: string;
}

/** The arguments that turn a source into the one format, and into its preview's frames while it is decoded anyway. */
export function normaliseArguments(
  inputs: FilterInputs,
  files: Files & { preview: string },
  threads: number,
): string[] {
  const { headers, plan } = inputs;
  const { hasAudio, hasAlpha } = plan.info;
  const audio = hasAudio ? headers.audio : undefined;
  const audioMap = audio ? ['-map', `${inputs.edits ? 1 : 0}:${audio.index}`] : [];
  const output = [...CONTAINER, '-y', `file:${files.target}`];
  const preview = previewOutput(files.preview);
  const cores = ['-threads', String(threads)];
  if (plan.conforms) {
    const videoMap = ['-map', `0:${headers.video.index}`];
    const previewing = ['-vf', `${NOTE_START},${previewFilter(plan.info)}`];
    return [
      ...['-copyts', ...cores, ...decodingOf(plan), ...input(files.source)],
      ...[...videoMap, ...audioMap, '-c', 'copy', ...output],
      // The other outputs decode it, which alone shows damage.
      ...[...videoMap, ...previewing, '-fps_mode', 'passthrough', ...preview],
      ...(audio ? [...audioMap, '-f', 'null', '-'] : []),
    ];
  }

  const previewing = `;[colour]split[full][copy];[copy]${previewFilter(plan.info)}[small]`;
  // Through a graph with one input, ffmpeg 5 would hand the source's turn on to the output.
  const secondInput = `;[0:${headers.video.index}]nullsink`;
  const graph = videoGraph(inputs) + (hasAlpha ? '' : previewing) + secondInput;
  const videoMaps = hasAlpha ? ['-map', '[colour]', '-map', '[alpha]'] : ['-map', '[full]'];
  // A constant rate also holds the first frame back to time 0.
  const constantRate = ['-fps_mode', 'cfr', '-r', plan.rate.join('/')];
  const bitrate = audio?.channels === 1 ? '96k' : '160k';
  return [
    ...['-filter_complex_threads', String(threads), ...cores, ...inputsOf(inputs, files.source)],
    ...['-filter_complex', graph, ...videoMaps, ...audioMap],
    ...[...constantRate, ...ENCODER, ...TAGS, ...(hasAlpha ? WITH_ALPHA : []), ...cores],
    ...(audio ? ['-af', audioFilters(inputs), '-c:a', 'aac', '-b:a', bitrate] : []),
    ...['-max_muxing_queue_size', '9999', ...output],
    ...(hasAlpha ? [] : ['-map', '[small]', ...constantRate, ...preview]),
  ];
}

function inputsOf({ headers, plan, edits, changesSize }: FilterInputs, source: string): string[] {
  const decoding = [
    ...decodingOf(plan),
    ...(plan.info.hasAlpha ? alphaDecoding(headers.video) : []),
    ...(changesSize ? ['-reinit_filter:v', '0'] : []),
  ];
  const shifted = (seconds: number): string[] => [
    '-itsoffset',
    seconds.toFixed(6),
    ...input(source),
  ];
  // The filters then edit the frames, and ffmpeg only the audio.
  if (edits)
    return ['-copyts', ...decoding, ...RAW_TIMES, ...input(source), ...shifted(-plan.origin)];
  return [...decoding, ...shifted(headers.start - plan.origin)];
}

/** The arguments that take a poster from a converted video, a tenth of the way in to pass a fade. */
export function posterArguments({ info, frames }: ConversionPlan, files: Files): string[] {
  const keyframe = Math.floor(frames / 10 / GOP_FRAMES) * GOP_FRAMES;
  const { width, height } = posterSize(info);
  const shrunk = (stream: number, range: string): string =>
    `[0:v:${stream}]scale=${width}:${height}:in_color_matrix=bt709:in_range=${range}:flags=area+accurate_rnd+full_chroma_int,format=gbrp`;
  const square = CHEQUERBOARD.squareIn({ width, height });
  const board = `if(mod(floor(X/${square})+floor(Y/${square}),2),${CHEQUERBOARD.greys.toReversed().join()})`;
  const behind = ['r', 'g', 'b'].map((channel) => `${channel}='(1-g(X,Y)/255)*${board}'`).join(':');
  const frame = info.hasAlpha
    ? `${shrunk(0, 'tv')}[front];${shrunk(1, 'pc')},geq=i=n:${behind}[behind];[front][behind]blend=all_mode=addition`
    : shrunk(0, 'tv');
  // A JPEG is always read as full-range BT.601.
  const graph = `${frame},scale=out_color_matrix=bt601:out_range=pc:flags=accurate_rnd,format=yuvj444p`;
  const time = ((keyframe + 0.5) / info.frameRate).toFixed(6);
  return [
    ...['-threads', '1', '-noaccurate_seek', '-ss', time, ...input(files.source)],
    ...['-filter_complex', graph, ...words('-an -frames:v 1 -q:v 3 -c:v mjpeg -f rawvideo -y')],
    `file:${files.target}`,
  ];
}
