// MP4s and MOVs as some programs write them, and a player still shows them.

import { execFile } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { args, ffmpeg, ffprobe } from './ffmpeg.mjs';
import { BLIPS, film, patched, quadrants, remux, sounding, tagged, X264 } from './recipe-parts.mjs';

/** Each place, in bits from the start of its unit, where ffmpeg finds a field. */
async function placesOf(field, path) {
  const trace = args`-i ${path} -c copy -bsf:v trace_headers -f null -`;
  const { stderr } = await promisify(execFile)('ffmpeg', trace, { maxBuffer: 2 ** 26 });
  return [...stderr.matchAll(`(\\d+) +${field} +(\\d+)`)].map(([, at, bits]) => ({
    at: Number(at),
    bits,
  }));
}

/** Counts the pictures' order in ones, as Apple's encoder does. x264 counts in twos. */
async function countByOne(bytes, box, path) {
  const { packets } = await ffprobe`-show_packets ${path}`;
  (await placesOf('pic_order_cnt_lsb', path)).forEach(({ at, bits }, n) => {
    let slice = Number(packets[n].pos) + 4;
    while ((bytes[slice] & 31) > 5) slice += 4 + bytes.readUInt32BE(slice - 4);
    const halved = (parseInt(bits, 2) / 2) ^ parseInt(bits, 2);
    const change = halved << (16 - (at & 7) - bits.length);
    bytes.writeUInt16BE(bytes.readUInt16BE(slice + (at >> 3)) ^ change, slice + (at >> 3));
  });
}

/** Ends the SPS before its `bitstream_restriction`. */
async function dropRestriction(bytes, box, path) {
  const [{ at: flagAt }] = await placesOf('bitstream_restriction_flag', path);
  const sps = bytes.subarray(box('avcC') + 8).subarray(0, bytes.readUInt16BE(box('avcC') + 6));
  const escapes = sps.toString('latin1').split('\0\0\x03').length - 1;
  const at = (flagAt >> 3) + escapes;
  const kept = sps.readUInt16BE(at) & ~(0xffff >> (flagAt & 7));
  sps.fill(0, at).writeUInt16BE(kept | (0x4000 >> (flagAt & 7)), at);
}

/** Puts start codes in place of the lengths in a file whose only track is H.264. */
function toStartCodes(bytes) {
  const mdat = bytes.indexOf('mdat') - 4;
  for (let at = mdat + 8, length; at < mdat + bytes.readUInt32BE(mdat); at += 4 + length) {
    length = bytes.readUInt32BE(at);
    bytes.writeUInt32BE(1, at);
  }
}

const hiding = (name, type) =>
  patched(name, (bytes, box) => void bytes.write('free', box(type) - 4));

/** Adds a box to the end of a path of boxes, in a file whose index comes last. */
const withBox = (name, path, type, words) =>
  patched(name, (bytes, box) => {
    const added = Buffer.alloc(8 + 4 * words.length);
    [added.length, 0, ...words].forEach((word, i) => added.writeInt32BE(word, 4 * i));
    added.write(type, 4);
    const starts = path.map((parent) => box(parent) - 8);
    const end = starts.at(-1) + bytes.readUInt32BE(starts.at(-1));
    for (const start of starts)
      bytes.writeUInt32BE(bytes.readUInt32BE(start) + added.length, start);
    return Buffer.concat([bytes.subarray(0, end), added, bytes.subarray(end)]);
  });
const TO_TABLES = ['moov', 'trak', 'mdia', 'minf', 'stbl'];
const word = (text) => Buffer.from(text).readInt32BE();

const oversized = (name, type, find = 'indexOf') =>
  patched(name, (bytes) => void bytes.writeUInt32BE(2 ** 30, bytes[find](type) - 4));

const joined =
  (...names) =>
  async (out, made) => {
    const paths = await Promise.all(names.map(made));
    await writeFile(`${out}.txt`, paths.map((path) => `file '${path}'\n`).join(''));
    await ffmpeg`-f concat -safe 0 -i ${`${out}.txt`} -c copy ${out}`;
    await rm(`${out}.txt`);
  };

const from45 = 'trim=start_frame=45,setpts=PTS-STARTPTS';
const OPEN = args`-x264-params open-gop=1:b-pyramid=none -coder cavlc`;
const blips = (options) => sounding(BLIPS, options, 3);
// With a gain of exactly 1, ffmpeg 5.1 leaves all three channels of 3.0 silent.
const inCentre = (layout, codec) => async (out, made) =>
  ffmpeg`-i ${await made('blips-u8.mov')} -c:v copy -af ${`pan=${layout}|FC=0.99*c0`} -c:a ${codec} ${out}`;

/** Frames 0 to 23, nothing for half a second, and then frames 36 to 59. */
const withGap = async (out, made) => {
  const edits = [800, 1024, 0x10000, 500, -1, 0x10000, 800, 1024 + 36 * 512, 0x10000];
  await withBox('no-edits.mp4', ['moov', 'trak', 'edts'], 'elst', [0, 3, ...edits])(out, made);
};

export const UNUSUAL = {
  'index-last.mp4': remux('plain.mp4', [], args`-movie_timescale 1000`),
  // Groups of three frames reorder by one, and the full ones after them by two.
  'deepening.mp4': film({}, X264, args`-force_key_frames expr:lt(n,43)*not(mod(n,3))`),
  'no-restriction.mp4': patched('deepening.mp4', dropRestriction),
  'counted-by-one.mp4': patched('plain.mp4', countByOne),
  'as-apple-writes.mp4': patched('counted-by-one.mp4', dropRestriction),
  'unknown-level.mp4': patched('plain.mp4', (bytes, box) => {
    bytes[box('avcC') + 3] = bytes[box('avcC') + 11] = 0;
  }),
  'vp9-level-0.mp4': patched('vp9.mp4', (bytes, box) => void (bytes[box('vpcC') + 5] = 0)),
  'sample-group.mp4': withBox('index-last.mp4', TO_TABLES, 'sgpd', [
    1 << 24,
    word('av1M'),
    0,
    79e6,
    0,
  ]),
  'offsets-only.mp4': remux('plain.mp4', [], args`-use_editlist 0`),
  'no-offsets.mp4': hiding('offsets-only.mp4', 'ctts'),
  // Its first B-frame comes after ten seconds.
  'late-b-frames.mp4': film(
    { width: 160, height: 96, frames: 330 },
    X264,
    args`-use_editlist 0 -force_key_frames expr:lt(n,301)`,
  ),
  'no-offsets-late.mp4': hiding('late-b-frames.mp4', 'ctts'),
  'sets-in-samples.mp4': film({}, X264, args`-x264-params repeat-headers=1`),
  'no-sets-in-index.mp4': hiding('sets-in-samples.mp4', 'avcC'),
  'start-codes.mp4': patched('no-sets-in-index.mp4', toStartCodes),
  'start-codes-with-sets.mp4': patched('plain.mp4', toStartCodes),

  'first-part.mp4': film({ frames: 45 }, X264, OPEN),
  'second-part.mp4': film({ filter: from45 }, X264, OPEN, args`-crf 30`),
  'upright-part.mp4': film({ width: 160, height: 240, filter: from45 }, X264),
  'joined.mp4': joined('first-part.mp4', 'second-part.mp4'),
  'joined-upright.mp4': joined('first-part.mp4', 'upright-part.mp4'),

  'no-edits.mp4': hiding('index-last.mp4', 'elst'),
  'edits-with-gap.mp4': withGap,
  'oversized-fragment.mp4': oversized('blips-fragments.mp4', 'traf'),
  'oversized-first-track.mp4': oversized('blips.mp4', 'trak'),
  'oversized-last-track.mp4': oversized('blips.mp4', 'trak', 'lastIndexOf'),
  'sound-runs-on.mp4': async (out, made) =>
    ffmpeg`-i ${await made('plain.mp4')} -i ${await made('blips.mp4')} -map 0:v -map 1:a -c copy ${out}`,

  'blips-quicktime-as-mp4.mp4': patched('blips-44k.mov', (bytes) => void bytes.write('mp42', 8)),
  'blips-mp3.mov': blips(args`-c:a libmp3lame`),
  'blips-s16le.mov': blips(args`-c:a pcm_s16le`),
  'blips-s16be.mov': blips(args`-c:a pcm_s16be -ac 2`),
  'blips-s24be.mov': blips(args`-c:a pcm_s24be -ac 2`),
  'blips-s24le-96k.mov': blips(args`-c:a pcm_s24le -ar 96000`),
  'blips-f32le.mov': blips(args`-c:a pcm_f32le`),
  'blips-u8.mov': blips(args`-c:a pcm_u8`),
  'blips-mulaw.mov': blips(args`-c:a pcm_mulaw`),
  'blips-pcm-fragments.mov': blips(args`-c:a pcm_s16le -movflags frag_keyframe+delay_moov`),
  'blips-ac3.mp4': blips(args`-c:a ac3`),
  'centre-3.0.mkv': inCentre('FL+FR+FC', 'flac'),
  'centre-4.0.mp4': inCentre('4.0', 'aac'),
  'centre-5.0.mp4': inCentre('5.0', 'aac'),
  'centre-7.1.mp4': inCentre('7.1', 'aac'),
  'centre-6.1.mkv': inCentre('6.1', 'flac'),
  'centre-7.1-opus.mp4': inCentre('7.1', 'libopus'),
  'centre-7.1-vorbis.mkv': inCentre('7.1', 'libvorbis'),

  // The top left quadrant is kept.
  'cropped.mov': withBox(
    'colours-709.mov',
    [...TO_TABLES, 'stsd', 'avc1'],
    'clap',
    [160, 1, 120, 1, -80, 1, -60, 1],
  ),
  'colours-709.mov': remux('colours-709.mp4', []),
  'turn-on-first-frame.mp4': remux(
    'colours-709.mp4',
    [],
    args`-bsf:v h264_metadata=display_orientation=insert:rotate=90`,
  ),
  'colours-p3.mp4': quadrants(
    '320x240',
    'bt709',
    'tv',
    X264,
    tagged('bt709'),
    args`-color_primaries smpte432`,
  ),
};
