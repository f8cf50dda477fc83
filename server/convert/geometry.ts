import { orientationOf, rotatedSize, type Orientation } from '../../core/formats/orientation.js';
import { withSquarePixels, type Size } from '../../core/size.js';
import { fraction, type ProbedHeaders } from './probe.js';
import type { Crop, ProbedStream } from './probed-stream.js';

const [LONGEST_SIDE, SHORTEST_SIDE] = [3840, 2160];

/** How a source's frames are cropped, then scaled, and then rotated. */
export interface Geometry {
  isCropped: boolean;
  /** The crop for the filters to apply. Undefined if ffmpeg applies it by itself, as it does from release 7.1 on. */
  crop?: Crop;
  orientation: Orientation;
  /** The size of the output. */
  size: Size;
}

export function geometryOf({
  video,
  container,
}: Pick<ProbedHeaders, 'video' | 'container'>): Geometry {
  const applied = cropByFfmpeg(video);
  const own = !applied && isCropOf(container.crop, video) ? container.crop : undefined;
  const { left = 0, top = 0, right = 0, bottom = 0 } = applied ?? own ?? {};
  const kept = { width: video.width - left - right, height: video.height - top - bottom };
  const shape = own && container.croppedShape;
  const aspect = shape ? (shape * kept.height) / kept.width : fraction(video.sample_aspect_ratio);
  const orientation = orientationIn(video);
  const size = outputSize(rotatedSize(withSquarePixels(kept, aspect || 1), orientation));
  return { isCropped: left + top + right + bottom > 0, crop: own, orientation, size };
}

export function outputSize({ width, height }: Size): Size {
  const scale = Math.min(
    1,
    LONGEST_SIDE / Math.max(width, height),
    SHORTEST_SIDE / Math.min(width, height),
  );
  const even = (length: number): number => Math.max(2, Math.round(length * scale) & ~1);
  return { width: even(width), height: even(height) };
}

export function cropFilters({ crop }: Geometry): string[] {
  if (!crop) return [];
  const { left, top, right, bottom } = crop;
  return [`crop=iw-${left + right}:ih-${top + bottom}:${left}:${top}`];
}

export function turnFilters({ orientation: { rotation, flip } }: Geometry): string[] {
  const turns = [[], ['transpose=clock'], ['hflip', 'vflip'], ['transpose=cclock']];
  return [...turns[rotation / 90], ...(flip ? ['hflip'] : [])];
}

function cropByFfmpeg({ side_data_list: list }: ProbedStream): Crop | undefined {
  const data = list?.find((each) => each.crop_left !== undefined);
  if (!data) return undefined;
  const {
    crop_left: left = 0,
    crop_top: top = 0,
    crop_right: right = 0,
    crop_bottom: bottom = 0,
  } = data;
  return { left, top, right, bottom };
}

/** Whether the crop removes some of the frame, but not all of it. */
function isCropOf(crop: Crop | undefined, { width, height }: Size): boolean {
  if (!crop) return false;
  const sides = Object.values(crop);
  const leavesSome = crop.left + crop.right < width && crop.top + crop.bottom < height;
  return leavesSome && sides.every((side) => side >= 0) && sides.some((side) => side > 0);
}

/** Parses the display matrix, printed as three numbered rows. ffprobe's `rotation` reports a mirror as a rotation. */
function orientationIn({ side_data_list: list }: ProbedStream): Orientation {
  const rows = list?.find((data) => data.displaymatrix)?.displaymatrix ?? '';
  return orientationOf(rows.replace(/^\w+:/gm, '').trim().split(/\s+/).map(Number));
}
