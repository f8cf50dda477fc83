import type { Box } from '../../core/size.js';
import type { ClipId, VideoAsset } from '../asset/asset.js';
import type { Curve } from '../asset/curve.js';
import type { SpeedKey } from '../asset/speeds.js';
import type { Rgb, Shader } from '../render/renderer.js';

/** Clips, audio and images on tracks. Plain JSON, changed only by functions that return a new one. */
export interface Sequence {
  /** The version of this JSON format. */
  readonly version: 1;
  readonly width: number;
  readonly height: number;
  /** From 1 to 240. NTSC rates such as 29.97 stand for their exact values, such as 30000/1001. */
  readonly frameRate: number;
  /** The videos that the items name. */
  readonly assets: readonly VideoAsset[];
  /** The items, in any order. */
  readonly items: readonly SequenceItem[];
}

/** One thing that a sequence shows or plays. Fields that the host adds are kept. */
export type SequenceItem = VideoItem | AudioItem | ImageItem | DrawnItem;

/** When an item is on. Its start and end are rounded to the sequence's frames. */
export interface ItemTiming {
  readonly id: string;
  /** When it starts, in seconds into the sequence. */
  readonly at: number;
  /** A higher track covers a lower one. Items that overlap on one track cross-fade. Default: `0`. */
  readonly track?: number;
}

/** How an item looks. */
export interface ItemPicture {
  /** How many seconds the picture takes to appear. Default: `0`. */
  readonly fadeIn?: number;
  /** How many seconds the picture takes to disappear. Default: `0`. */
  readonly fadeOut?: number;
  /** From 0 to 1. Default: `1`. */
  readonly opacity?: number;
  /** The box that the picture is stretched to, in the sequence's pixels. Default: the largest centred box of its shape. */
  readonly position?: Box;
  /** The rotation about the box's centre, in radians clockwise. Default: `0`. */
  readonly rotation?: number;
  /** Factors for red, green and blue, from 0 to 1. Default: `[1, 1, 1]`. */
  readonly tint?: Rgb;
  /** A shader to draw it with, as `renderer.compile` gives it. It needs WebGPU. */
  readonly shader?: Shader;
}

/** How an item sounds, and how it moves through its clip or file. */
export interface ItemMedia {
  /** From 0 to 1. It multiplies the asset's volume. Default: `1`. */
  readonly volume?: number;
  /** How many seconds the audio takes to rise. Default: `0`. */
  readonly audioFadeIn?: number;
  /** How many seconds the audio takes to fall. Default: `0`. */
  readonly audioFadeOut?: number;
  /** Seconds into the clip or file at which it starts. It is added to a curve's times. Default: 0, or the clip's end if the first speed is negative. */
  readonly offset?: number;
  /** Maps seconds into the item to seconds into the clip. Default: steady play at 1x. */
  readonly curve?: Curve;
  /** The speeds to play at, in place of a `curve`. */
  readonly speeds?: readonly SpeedKey[];
}

/** A clip of one of the sequence's assets, with its audio. */
export interface VideoItem extends ItemTiming, ItemPicture, ItemMedia {
  /** Default: `'video'`. */
  readonly kind?: 'video';
  /** The asset's id. */
  readonly asset: string;
  /** The clip's id, or null for the whole video. Default: `null`. */
  readonly clip?: ClipId | null;
  /** In seconds. Past the clip's end the last frame stays. Default: until the clip has played, or a `curve`'s last key. */
  readonly length?: number;
}

/** An MP3, WAV, Ogg, FLAC, AAC, M4A or WebM file, or a video's audio. */
export interface AudioItem extends ItemTiming, ItemMedia {
  /** Selects this kind of item. */
  readonly kind: 'audio';
  /** A URL, or `library:<id>`. */
  readonly src: string;
  /** In seconds. Past the file's end it is silent. */
  readonly length: number;
}

/** A PNG, JPEG, WebP, AVIF or GIF file, shown still. */
export interface ImageItem extends ItemTiming, ItemPicture {
  /** Selects this kind of item. */
  readonly kind: 'image';
  /** A URL, or `library:<id>`. */
  readonly src: string;
  /** In seconds. */
  readonly length: number;
}

/** A picture that the host draws, such as a title. */
export interface DrawnItem extends ItemTiming, ItemPicture {
  /** Selects this kind of item. */
  readonly kind: 'drawn';
  /** In seconds. */
  readonly length: number;
  /** True has it drawn for every frame. Otherwise it is drawn once, and again after an edit. Default: `false`. */
  readonly animated?: boolean;
  /** Added to the time that `draw` gets. A trim or a split sets it. Default: `0`. */
  readonly offset?: number;
  /** The host's own fields, such as a title's text. */
  readonly [field: string]: unknown;
}

/**
 * Draws a `'drawn'` item on an empty canvas. Its units are the sequence's pixels, from the top left corner of the item's
 * `position`, or of the sequence. `time` is in seconds into the item. It must finish drawing before it returns.
 */
export type DrawItem = (
  context: OffscreenCanvasRenderingContext2D,
  item: DrawnItem,
  time: number,
) => void;

export const isVideo = (item: SequenceItem): item is VideoItem =>
  (item.kind ?? 'video') === 'video';
