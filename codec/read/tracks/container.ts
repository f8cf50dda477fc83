import { FramewellError } from '../../../core/errors.js';
import { CONVERT } from './faults.js';

const MP4 = /^[^]{4}(ftyp|moov|mdat|free|skip|wide|pnot|uuid|styp|sidx|moof)/;

const MATROSKA = '\x1aE\xdf\xa3';

const OTHER_CONTAINERS: [name: string, signature: RegExp][] = [
  ['an AVI file', /^RIFF[^]{4}AVI /],
  ['an MPEG transport stream', /^([^]{4})?G[^]{187}([^]{4})?G/],
  ['an Ogg file', /^OggS/],
  ['a Flash video', /^FLV/],
  ['a Windows Media file', /^0&\xb2u/],
  ['a GIF', /^GIF8/],
];

/** Identifies the container from a file's first bytes. For any other format it throws an error that names it. */
export function containerOf(head: Uint8Array): 'mp4' | 'matroska' {
  if (head.length === 0) {
    throw new FramewellError('empty-file', 'The file is empty. Save, copy or download it again.');
  }
  const text = String.fromCharCode(...head.subarray(0, 256));
  if (MP4.test(text)) return 'mp4';
  if (text.startsWith(MATROSKA)) return 'matroska';

  const other = OTHER_CONTAINERS.find(([, signature]) => signature.test(text));
  const message = /^\s*<(!doctype|html)/i.test(text)
    ? 'This is a web page, not a video. Check the address, and whether it needs a sign-in.'
    : `This is ${other ? `${other[0]}, ` : ''}not an MP4, MOV, WebM or Matroska file. ${CONVERT}`;
  throw new FramewellError('unsupported-container', message);
}
