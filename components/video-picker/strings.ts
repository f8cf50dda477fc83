import type { FramewellError } from '../../codec/errors.js';
import type { VideoInfo } from '../../runtime/library/library.js';
import { formatTime } from '../foundation/time-text.js';

const percent = (part: number): string => `${Math.floor(part * 100)} %`;

/** Every word that the picker shows or speaks. */
export const STRINGS = {
  videos: 'Videos',
  search: 'Search',
  upload: 'Upload',
  use: 'Use video',
  download: 'Download',
  convert: 'Convert',
  retry: 'Try again',
  remove: 'Delete',
  cancel: 'Cancel',
  dismiss: 'Dismiss',
  more: 'Show more',
  actionOn: (action: string, name: string) => `${action}: ${name}`,
  confirmRemove: 'Delete this video for good?',

  facts: ({ width, height, duration, frameRate, hasAudio }: VideoInfo) =>
    [
      `${width}×${height}`,
      duration < 60 ? `${Number(duration.toFixed(1))} s` : formatTime(duration, 0),
      `${Number(frameRate.toFixed(2))} fps`,
      hasAudio ? 'with sound' : 'no sound',
    ].join(' · '),
  uploading: (part: number) => `Uploading ${percent(part)}`,
  waiting: 'Waiting',
  converting: (part: number) => `Converting ${percent(part)}`,
  kept: 'Kept, not converted',
  failed: (reason: string) => reason,
  announceReady: (name: string) => `${name} is ready`,
  announceFailed: (name: string) => `${name} has failed`,

  loading: 'Loading the videos…',
  emptyTitle: 'No videos yet',
  emptyText: 'Upload some, or drop them here.',
  noMatch: 'No video has that in its name.',
  drop: 'Drop to upload',
  errorText: (error: FramewellError) => error.message,
};

export type VideoPickerStrings = typeof STRINGS;
