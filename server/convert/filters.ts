import { rotatedSize } from '../../core/formats/orientation.js';
import { ON_BLACK } from './alpha.js';
import {
  colourFilters,
  FROM_RGB,
  gamutFilters,
  PRECISE,
  readableColours,
  scalerInput,
  tagged,
} from './colour.js';
import { editFilters, gapsIn, type Cut } from './edits.js';
import { cropFilters, turnFilters } from './geometry.js';
import type { ConversionPlan } from './plan.js';
import { fraction, type ProbedHeaders } from './probe.js';
import type { ProbedStream } from './probed-stream.js';

/** All that a conversion's filters depend on. */
export interface FilterInputs {
  headers: ProbedHeaders;
  plan: ConversionPlan;
  /** The video track's cuts, if the filters are to apply them. */
  edits?: Cut[];
  /** The path of the colour table, if the source needs one. */
  colourTable: string;
  /** Set once the frames have turned out to change their size or pixel format in mid-stream. */
  changesSize?: boolean;
}

/**
 * When the frame size or format changes, ffmpeg rebuilds its filters and loses the frames inside them. This filter logs
 * a marker number each time the filters start, so that the conversion can be restarted with `changesSize`.
 */
const START_NUMBER = 710_842;
export const NOTE_START = `select='if(n,1,print(${START_NUMBER}))'`;
export const isStartNote = (text: string): boolean => text.startsWith(`${START_NUMBER}.`);

/** A graph that ends in `[colour]`, and for a transparent video also in `[alpha]`. */
export function videoGraph(inputs: FilterInputs): string {
  const { headers, plan, colourTable } = inputs;
  const { video, alpha } = headers;
  const { width, height } = rotatedSize(plan.info, plan.geometry.orientation);
  const size = `${width}:${height}`;
  const finish = (range: 'tv' | 'pc'): string =>
    [...turnFilters(plan.geometry), 'setsar=1', tagged(range), 'sidedata=delete'].join();
  const frames = `[0:${video.index}]${NOTE_START},${frameFilters(video, inputs).join()}`;
  const colour = `${colourFilters(video, size, colourTable).join()},${finish('tv')}[colour]`;
  const matte = `scale=${size}:${PRECISE}:in_range=pc:out_range=pc,format=yuv420p,${finish('pc')}[alpha]`;

  if (alpha)
    return `${frames},${colour};[0:${alpha.index}]${frameFilters(alpha, inputs).join()},${matte}`;
  if (!plan.info.hasAlpha) return `${frames},${colour}`;
  // Premultiply before scaling, so that the colours of transparent pixels leave no fringe.
  const straight = [
    `scale=${scalerInput(video)}`,
    'format=gbrap',
    ...gamutFilters(video, colourTable),
  ];
  return [
    `${frames},${straight.join()},split[front][back]`,
    `[front]${ON_BLACK},scale=${size}:${PRECISE},format=gbrp,${FROM_RGB.join()},${finish('tv')}[colour]`,
    `[back]alphaextract,format=gray,${matte}`,
  ].join(';');
}

/** Filters that turn decoded frames into exactly the output's frames, still in the source's size and colours. */
function frameFilters(
  stream: ProbedStream,
  { headers, plan, edits, changesSize }: FilterInputs,
): string[] {
  const { rate, frames, counted, delay } = plan;
  const stamp = counted ? `STARTPTS+N*${rate[1]}/${rate[0]}/TB` : 'PTS';
  // A raw elementary stream has no audio to stay in sync with, and each ffmpeg release starts it at another time.
  const isBare = /^(h264|hevc|mpegvideo|m4v)$/.test(headers.format);
  const start = isBare ? 'STARTPTS' : `${delay.toFixed(6)}/TB`;
  const [retagging, ...converting] = readableColours(stream);
  return [
    retagging,
    ...(changesSize ? fitting(stream, plan) : []),
    ...converting,
    ...deinterlacing(stream, headers.format),
    ...cropFilters(plan.geometry),
    ...(edits ? editFilters(edits, plan.origin) : []),
    `setpts=${stamp}-${start}`,
    `fps=${rate.join('/')}:eof_action=pass`,
    `tpad=stop_mode=clone:stop=${frames}`,
    // After `fps`, a timestamp is a frame's number.
    `trim=start_pts=0:end_pts=${frames}`,
  ];
}

/** Gives every frame the first frame's size and format. A frame of another shape is letterboxed, not stretched. */
function fitting(stream: ProbedStream, { info }: ConversionPlan): string[] {
  const { width, height, color_range: range = 'auto' } = stream;
  const shape = (width / height) * (fraction(stream.sample_aspect_ratio) || 1);
  const side = (whole: number, share: string): string =>
    `'if(lt(abs(dar/${shape}-1),0.02),${whole},max(2,2*floor(${whole}*min(1,${share})/2)))'`;
  const size = `w=${side(width, `dar/${shape}`)}:h=${side(height, `${shape}/dar`)}`;
  return [
    `scale=${size}:eval=frame:interl=-1:${PRECISE}:in_range=${range}:out_range=${range}`,
    `format=${info.hasAlpha ? 'yuva444p' : stream.pix_fmt}`,
    `pad=${width + (width % 2)}:${height + (height % 2)}:-1:-1:black@0:eval=frame`,
  ];
}

function deinterlacing(stream: ProbedStream, format: string): string[] {
  const { field_order: order = 'unknown', codec_name: codec = '', pix_fmt: pixels = '' } = stream;
  const stated = /^[tb]{2}$/.test(order);
  // A broadcast can turn interlaced at any point.
  const possible =
    (order === 'unknown' || format.startsWith('mpeg')) && /^yuvj?4\d\dp/.test(pixels);
  if (!(stated || possible) || stream.height < 16) return [];
  const marksFrames = !stated || /^(h264|hevc|mpeg\dvideo|mpeg4|vc1)$/.test(codec);
  const which = marksFrames
    ? 'deint=interlaced'
    : `parity=${order === 'tt' || order === 'tb' ? 'tff' : 'bff'}:deint=all`;
  return [`bwdif=mode=send_frame:${which}`];
}

export function audioFilters({
  headers: { audio, container },
  plan: { info, origin },
}: FilterInputs): string {
  const rate = audio!.sample_rate === '44100' ? 44_100 : 48_000;
  const gaps = gapsIn(container.audioEdits).map(
    ({ at, length }) =>
      `between(t,${(at - origin).toFixed(6)},${(at + length - origin).toFixed(6)})`,
  );
  return [
    // Fills a late start and any gap with silence, and mixes surround down without clipping.
    `aresample=${rate}:async=1:min_hard_comp=0.03:first_pts=0:rematrix_maxval=1`,
    `aformat=channel_layouts=${audio!.channels === 1 ? 'mono' : 'stereo'}`,
    ...(gaps.length > 0 ? ['asetnsamples=n=64:p=0', `volume=0:enable='${gaps.join('+')}'`] : []),
    'apad',
    `atrim=end=${info.duration.toFixed(6)}`,
  ].join(',');
}
