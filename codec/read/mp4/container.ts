import { FramewellError } from '../../errors.js';
import { CONVERT } from './faults.js';

const MP4 = /^[^]{4}(ftyp|moov|mdat|free|skip|wide|pnot|uuid|styp|sidx|moof)/;

const OTHER_CONTAINERS: [name: string, signature: RegExp][] = [
  // eslint-disable-next-line no-control-regex -- the signature is binary
  ['a WebM or Matroska file', /^\x1aE\xdf\xa3/],
  ['an AVI file', /^RIFF[^]{4}AVI /],
  ['an MPEG transport stream', /^([^]{4})?G[^]{187}([^]{4})?G/],
  ['an Ogg file', /^OggS/],
  ['a Flash video', /^FLV/],
  ['a Windows Media file', /^0&\xb2u/],
  ['a GIF', /^GIF8/],
];

/** Throws unless a file that starts with `head` is an MP4 or MOV, saying what it is instead. */
export function checkContainer(head: Uint8Array): void {
  if (head.length === 0) {
    throw new FramewellError('empty-file', 'The file is empty. Save, copy or download it again.');
  }
  const text = String.fromCharCode(...head.subarray(0, 256));
  if (MP4.test(text)) return;

  const other = OTHER_CONTAINERS.find(([, signature]) => signature.test(text));
  const message = /^\s*<(!doctype|html)/i.test(text)
    ? 'This is a web page, not a video. Check the address, and whether it needs a sign-in.'
    : `This is ${other ? `${other[0]}, ` : ''}not an MP4 or MOV. ${CONVERT}`;
  throw new FramewellError('unsupported-container', message);
}
