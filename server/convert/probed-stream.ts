/** How many pixels are cut off at each side. */
export type Crop = Record<'left' | 'top' | 'right' | 'bottom', number>;

/** A stream as ffprobe describes it. */
export interface ProbedStream {
  index: number;
  codec_type: string;
  codec_name?: string;
  time_base: string;
  disposition: Partial<Record<string, number>>;
  tags?: Partial<Record<string, string>>;
  nb_frames?: string;
  duration?: string;

  width: number;
  height: number;
  pix_fmt?: string;
  sample_aspect_ratio?: string;
  r_frame_rate: string;
  field_order?: string;
  /** How many frames the decoder holds back. */
  has_b_frames?: number;
  color_range?: string;
  color_space?: string;
  color_transfer?: string;
  color_primaries?: string;
  side_data_list?: ({ displaymatrix?: string } & Partial<Record<`crop_${keyof Crop}`, number>>)[];

  channels?: number;
  sample_rate?: string;
}
