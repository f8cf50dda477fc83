import type { FramewellError } from '../../core/errors.js';
import type { VideoInfo } from '../../core/video-record.js';
import { formatPercent, formatTime } from '../foundation/time-text.js';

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

  facts: ({ width, height, duration, frameRate, hasAudio, hasAlpha }: VideoInfo) =>
    [
      `${width}×${height}`,
      duration < 60 ? `${Number(duration.toFixed(1))} s` : formatTime(duration, 0),
      `${Number(frameRate.toFixed(2))} fps`,
      hasAudio ? 'with sound' : 'no sound',
      ...(hasAlpha ? ['transparent'] : []),
    ].join(' · '),
  uploading: (part: number) => `Uploading ${formatPercent(part)}`,
  waiting: 'Waiting',
  converting: (part: number) => `Converting ${formatPercent(part)}`,
  kept: 'Kept, not converted',
  failed: (reason: string) => reason,
  warning: (whatIsMissing: string) => whatIsMissing,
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
