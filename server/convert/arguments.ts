import { posterSize } from '../../codec/video-record.js';
import { input, words } from './ffmpeg.js';
import { alphaDecoder, pictureFilters, soundFilters, TAGS } from './filters.js';
import { GROUP_FRAMES, type Plan } from './plan.js';
import { previewFilter, previewOutput } from './preview-arguments.js';
import type { Headers } from './probe.js';

/**
 * Chosen by measuring: see docs/benchmarks.md. Nothing refers to the fixed runs of B-frames, so a
 * jump decodes at most five frames. The parameters win back bytes that this and the preset cost.
 */
export const ENCODER = words(`
  -c:v libx264 -preset veryfast -crf 20 -psy 0 -profile:v high
  -g ${GROUP_FRAMES} -keyint_min ${GROUP_FRAMES} -sc_threshold 0 -flags +cgop
  -bf 4 -b_strategy 0 -b-pyramid none -refs 2 -motion-est dia -partitions i8x8,i4x4,p8x8 -coder cavlc
  -x264-params no-deblock=1:weightp=0:aq-strength=0.3:ipratio=1.15:deadzone-inter=14:deadzone-intra=8`);

/** Location, device and dates are all dropped. */
const CONTAINER = words('-map_metadata -1 -map_chapters -1 -movflags +faststart -f mp4');

export interface Files {
  source: string;
  target: string;
}

/** The arguments that turn a source into the one format, and into its preview's pictures while it is decoded anyway. */
export function normaliseArguments(
  headers: Headers,
  plan: Plan,
  files: Files & { preview: string },
  threads: number,
): string[] {
  const { picture, start } = headers;
  const sound = plan.info.hasAudio ? headers.sound : undefined;
  const soundMap = sound ? ['-map', `0:${sound.index}`] : [];
  const output = [...CONTAINER, '-y', `file:${files.target}`];
  const preview = previewOutput(files.preview);
  const cores = ['-threads', String(threads)];
  if (plan.conforms) {
    const pictureMap = ['-map', `0:${picture.index}`];
    return [
      ...['-copyts', ...cores, ...input(files.source)],
      ...[...pictureMap, ...soundMap, '-c', 'copy', ...output],
      // The other outputs decode it, which alone shows damage.
      ...[...pictureMap, '-vf', previewFilter(plan.info), '-fps_mode', 'passthrough', ...preview],
      ...(sound ? [...soundMap, '-f', 'null', '-'] : []),
    ];
  }

  const decoder = alphaDecoder(picture);
  const graph = `[0:${picture.index}]${pictureFilters(headers, plan)},split[full][copy];[copy]${previewFilter(plan.info)}[small]`;
  // A constant rate also holds the first picture back to time 0.
  const constantRate = ['-fps_mode', 'cfr', '-r', plan.rate.join('/')];
  return [
    ...['-filter_complex_threads', String(threads), ...cores],
    ...(decoder ? [`-c:${picture.index}`, decoder] : []),
    ...['-itsoffset', (start - plan.origin).toFixed(6), ...input(files.source)],
    ...['-filter_complex', graph, '-map', '[full]', ...soundMap],
    ...[...constantRate, ...ENCODER, ...TAGS, ...cores],
    ...(sound
      ? [
          '-af',
          soundFilters(sound, plan),
          '-c:a',
          'aac',
          '-b:a',
          sound.channels === 1 ? '96k' : '160k',
        ]
      : []),
    ...['-max_muxing_queue_size', '9999', ...output],
    ...['-map', '[small]', ...constantRate, ...preview],
  ];
}

/** The arguments that take a poster from a converted video, a tenth of the way in to pass a fade. */
export function posterArguments({ info, frames }: Plan, files: Files): string[] {
  const keyframe = Math.floor(frames / 10 / GROUP_FRAMES) * GROUP_FRAMES;
  const { width, height } = posterSize(info);
  // A JPEG is always read as full-range BT.601.
  const filters = `scale=${width}:${height}:in_color_matrix=bt709:in_range=tv:flags=area+accurate_rnd+full_chroma_int,format=gbrp,scale=out_color_matrix=bt601:out_range=pc:flags=accurate_rnd,format=yuvj444p`;
  return [
    ...[
      '-threads',
      '1',
      '-noaccurate_seek',
      '-ss',
      ((keyframe + 0.5) / info.frameRate).toFixed(6),
      ...input(files.source),
    ],
    ...[
      '-vf',
      filters,
      ...words('-frames:v 1 -q:v 3 -c:v mjpeg -f rawvideo -y'),
      `file:${files.target}`,
    ],
  ];
}
