import type { FramewellError } from '../../core/errors.js';
import { sizeText, type Size } from '../../core/size.js';
import type { MovieProgress, Resolution, TakeWarning } from '../../runtime/index.js';
import { formatPercent, formatTime, speakTime } from '../foundation/time-text.js';
import type { Choices } from './choices.js';

/** Every word that the recorder shows or speaks. */
export const STRINGS = {
  record: 'Record',
  title: 'New recording',
  name: 'Name',
  defaultName: 'Recording',
  resolution: 'Resolution',
  resolutionChoice: (resolution: Resolution, size: Size) =>
    `${resolution === 'source' ? 'As it is' : resolution.replace('k', 'K')} (${sizeText(size)})`,
  fps: 'Frame rate',
  fpsChoice: (fps: number) => `${fps} fps`,
  mode: 'Mode',
  modeChoice: (mode: Choices['mode']): string =>
    mode === 'take' ? 'In real time' : 'Frame by frame',
  movieFps: 'Frame rate',
  format: 'Format',
  formatChoice: (format: Choices['format']) =>
    ({ mp4: 'MP4', mkv: 'Matroska', png: 'PNG frames' })[format],
  samples: 'Samples',
  shutterAngle: 'Shutter angle',
  angleChoice: (degrees: number) => (degrees === 0 ? 'No motion blur' : `${degrees}°`),
  duration: 'Seconds',
  pointer: 'Mouse pointer',
  sound: 'Sound',
  microphone: 'Microphone',
  convert: 'Convert',
  import: 'Import after conversion',
  start: 'Start',
  cancel: 'Cancel',

  recording: 'Recording',
  paused: 'Paused',
  elapsed: (seconds: number) => `${speakTime(Math.floor(seconds))} recorded`,
  pause: 'Pause',
  resume: 'Resume',
  stop: 'Stop',
  finishing: 'Finishing…',
  warningText: (warning: TakeWarning) => warning.message,

  rendering: 'Rendering',
  progress: ({ frame, total, timeLeft }: MovieProgress) =>
    `Frame ${frame} of ${total}, ${formatTime(timeLeft, 0)} left`,

  takes: 'Takes',
  takeCount: (count: number) => `${count} ${count === 1 ? 'take' : 'takes'}`,
  found: (seconds: number) => `Unfinished take, ${formatTime(seconds, 0)}`,
  unfinished: (reason: string) => `This take is stored, but its file cannot be made. ${reason}`,
  uploading: (part: number) => `Uploading ${formatPercent(part)}`,
  cancelled: 'Upload cancelled',
  converting: (part: number) => `Converting ${formatPercent(part)}`,
  saved: 'In the library',
  downloaded: 'Downloaded',
  kept: (until: Date) =>
    `Kept until ${until.toLocaleString(undefined, { weekday: 'long', hour: 'numeric', minute: 'numeric' })}`,
  unconverted: (reason: string) => `In the library, but not converted. ${reason}`,
  held: 'Another tab or recorder has this take',
  gone: 'Recovered or discarded elsewhere',
  recover: 'Recover',
  upload: 'Upload',
  discard: 'Discard',
  confirmDiscard: 'Discard this take for good?',
  retry: 'Retry',
  download: 'Download',
  dismiss: 'Dismiss',
  actionOn: (action: string, name: string) => `${action}: ${name}`,
  errorText: (error: FramewellError) => error.message,
};

export type VideoRecorderStrings = typeof STRINGS;
