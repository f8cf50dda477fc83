import type { FramewellError } from '../../core/errors.js';
import { speakTime } from '../foundation/time-text.js';

/** Every word that the tab shows or speaks. */
export const STRINGS = {
  emptyTitle: 'No video',
  emptyText: 'Choose a video to cut clips from.',
  loading: 'Opening the video…',
  errorTitle: 'This video cannot be shown',
  errorText: (error: FramewellError) => error.message,
  warningText: (whatIsMissing: string) => whatIsMissing,
  retry: 'Try again',
  previewOf: (index: number) => `Preview of frame ${index}`,
  loadingFrame: (index: number) => `Loading frame ${index}…`,
  picture: (name: string) => `Picture of ${name}`,

  play: 'Play',
  stop: 'Stop',
  previous: 'Previous frame',
  next: 'Next frame',
  setStart: 'Start the clip here',
  setEnd: 'End the clip here',
  remove: 'Delete clip',
  undo: 'Undo',
  redo: 'Redo',
  zoomIn: 'Zoom in',
  zoomOut: 'Zoom out',
  fit: 'Fit',
  download: 'Download',
  exportClip: 'Export clip',
  exporting: 'Exporting',
  cancelExport: 'Cancel',
  saveFrame: 'Save frame',
  frameFile: (video: string, index: number) => `${video} - frame ${index}`,
  withKey: (label: string, key: string) => `${label} (${key === ' ' ? 'Space' : key})`,
  frame: (index: number) => `frame ${index}`,
  speed: (rate: number) => `${rate}×`,
  seconds: (text: string) => `${text} s`,

  playhead: 'Playhead',
  clips: 'Clips',
  noClips: 'Drag here to make a clip',
  startHandle: 'Start of the clip',
  endHandle: 'End of the clip',
  spokenTime: speakTime,
  spokenClip: (name: string, start: string, end: string) => `${name}, from ${start} to ${end}`,
  wholeVideo: 'Whole video',
  newClip: (count: number) => `Clip ${count}`,

  name: 'Clip',
  start: 'Start',
  end: 'End',
  volume: 'Volume',
  loop: 'Loop',
  badTime: 'Write a time as 1.5 or 0:01.5.',

  // The labels of `change` events.
  addClip: 'Add clip',
  moveClip: 'Move clip',
  trimClip: 'Trim clip',
  renameClip: 'Rename clip',
  changeVolume: 'Change volume',
  changeLoop: 'Change loop',
  undone: (label: string) => `Undo: ${label}`,
  redone: (label: string) => `Redo: ${label}`,
};

export type VideoTabStrings = typeof STRINGS;
