// The videos that tests make.

import { open, readFile, writeFile } from 'node:fs/promises';
import { args, ffmpeg, ffprobe } from './ffmpeg.mjs';
import { AV1, BLIPS, converted, FASTSTART, film, patched, quadrants } from './recipe-parts.mjs';
import { remux, sounding, tagged, TONE, VP9, X264 } from './recipe-parts.mjs';

const withoutSyncTable = (name) =>
  patched(name, (bytes, box) => void bytes.write('free', box('stss') - 4));

const withMatrix = (a, b, c, d) =>
  patched('colours-709.mp4', (bytes, box) => {
    [a, b, 0, c, d].forEach((value, i) =>
      bytes.writeInt32BE(value << 16, box('tkhd') + 40 + 4 * i),
    );
  });

/** Rewrites the data of one frame of `plain.mp4`, whose groups run I B B B P. */
const withDamage = (frame, damage) =>
  patched('plain.mp4', async (bytes, box, path) => {
    const { packets } = await ffprobe`-show_packets ${path}`;
    const { pos, size } = packets.sort((a, b) => a.pts - b.pts)[frame];
    damage(bytes.subarray(Number(pos), Number(pos) + Number(size)));
  });

export const RECIPES = {
  'silence-then-tone.aac': (out) =>
    ffmpeg`-f lavfi -i ${'aevalsrc=if(gt(t\\,0.5)\\,0.8*sin(6000*t)):c=stereo:s=48000:d=1'} ${out}`,
  'plain.mp4': film({}, X264, FASTSTART),
  'plain.mov': remux('plain.mp4', []),
  'ntsc.mp4': film({ rate: '30000/1001' }, X264),
  'hd.mp4': film({ width: 1280, height: 720 }, X264),
  // Takes many seconds to convert.
  'slow.mp4': film(
    { width: 1280, height: 720, frames: 600 },
    X264,
    args`-preset ultrafast -crf 40`,
  ),
  // Two frames, in 2 kB.
  'four-hours.mp4': (out) => ffmpeg`-f lavfi -i color=s=1280x720:r=1/7000 -frames:v 2 ${out}`,
  'long-groups.mp4': film({ frames: 620 }, X264, args`-g 300`),
  'baseline.mp4': film({}, X264, args`-profile:v baseline`),
  'all-keyframes.mp4': film({}, X264, args`-g 1`),
  'open-groups.mp4': film({ frames: 180 }, X264, args`-x264-params open-gop=1`),
  'open-groups-flat.mp4': film({ frames: 180 }, X264, args`-x264-params open-gop=1:b-pyramid=none`),
  'open-groups-cut.mp4': remux('open-groups.mp4', args`-ss 1.2`),
  'intra-refresh.mp4': film({}, X264, args`-intra-refresh 1 -bf 0`),
  'interlaced.mp4': film({ height: 192 }, X264, args`-flags +ilme+ildct`),
  'vp9.mp4': film({}, VP9),
  'av1.mp4': film({ frames: 45 }, AV1),
  'variable-rate.mp4': film(
    { filter: "setpts='(N+20*gt(N,10)+2*max(0,N-60))/30/TB'" },
    X264,
    args`-fps_mode vfr`,
  ),
  'trimmed.mp4': remux('plain.mp4', args`-ss 0.7`),
  'starts-late.mp4': remux('plain.mp4', [], args`-output_ts_offset 10 -movie_timescale 1000`),
  'no-edit-list.mp4': remux('plain.mp4', [], args`-use_editlist 0`),
  'negative-shifts.mp4': remux('plain.mp4', [], args`-movflags negative_cts_offsets`),
  'fragments.mp4': remux('plain.mp4', [], args`-movflags frag_keyframe+empty_moov`),
  'fragments-after-table.mp4': remux(
    'with-sound.mp4',
    [],
    args`-movflags frag_keyframe+omit_tfhd_offset`,
  ),
  'fragments-dash.mp4': remux(
    'with-sound.mp4',
    [],
    args`-movflags dash+frag_every_frame+delay_moov`,
  ),
  'no-sync-table.mp4': withoutSyncTable('plain.mp4'),
  'no-sync-table-vp9.mp4': withoutSyncTable('vp9.mp4'),
  'no-sync-table-av1.mp4': withoutSyncTable('av1.mp4'),
  'with-sound.mp4': async (out, made) =>
    ffmpeg`-f lavfi -i sine=d=3:r=48000 -i ${await made('plain.mp4')} -map 0 -map 1 -c:v copy ${out}`,
  'still-first.mp4': async (out, made) =>
    ffmpeg`-f lavfi -i color=s=640x480:d=0.04 -i ${await made('plain.mp4')} -map 0 -map 1
      -c:v:0 libx264 -c:v:1 copy ${out}`,
  // Frames 60 to 74, then 20 to 34.
  'two-edits.mp4': patched('starts-late.mp4', (bytes, box) => {
    const shift = bytes.readInt32BE(box('elst') + 24);
    [60, 20].forEach((frame, edit) => {
      bytes.writeUInt32BE(500, box('elst') + 8 + edit * 12);
      bytes.writeInt32BE(shift + frame * 512, box('elst') + 12 + edit * 12);
    });
  }),

  // Ten seconds with a steady tone, and with a blip that starts on every second.
  'tone.mp4': sounding(TONE, args`-c:a aac -b:a 192k`),
  'blips.mp4': sounding(BLIPS, args`-c:a aac`),
  // Well past what the first request brings.
  'blips-large.mp4': sounding(BLIPS, args`-c:a aac -crf 5`),
  'blips-44k.mov': sounding(BLIPS, args`-c:a aac -ar 44100 -ac 2`),
  'blips-opus.mp4': sounding(BLIPS, args`-c:a libopus`),
  'blips-mp3.mp4': sounding(BLIPS, args`-c:a libmp3lame`),
  'blips-flac.mp4': sounding(BLIPS, args`-c:a flac -strict experimental`),
  'blips-surround.mp4': sounding(BLIPS, args`-c:a aac -ac 6`),
  'blips-trimmed.mp4': remux('blips.mp4', args`-ss 1.2`),
  'blips-late.mp4': async (out, made) =>
    ffmpeg`-i ${await made('blips.mp4')} -itsoffset 0.5 -i ${await made('blips-flac.mp4')} -map 0:v -map 1:a -c copy -strict experimental ${out}`,
  'blips-fragments.mp4': remux('blips.mp4', [], args`-movflags frag_keyframe+delay_moov`),
  'blips-long.mp4': sounding(BLIPS, args`-c:a aac -aac_coder fast -b:a 256k`, 60),
  'converted.mp4': converted('blips-long.mp4'),
  // Still colour bars. A small square is lighter in every other second, and a patch of noise takes a few bytes.
  'slides.mp4': (out) => {
    const square = "drawbox=96:96:24:24:0x999999:fill:enable='gte(mod(n,60),30)'";
    const patch = 'split[a][b];[b]crop=32:32:0:0,noise=alls=20:allf=t[n];[a][n]overlay=960:0';
    return ffmpeg`-f lavfi -i ${`smptehdbars=1920x1080:r=30:d=6,${square},${patch}`} -preset ultrafast ${out}`;
  },
  'converted-slides.mp4': converted('slides.mp4'),
  // A minute, with a keyframe every second.
  'camera.mp4': film({ frames: 1800 }, X264, args`-g 30 -crf 12`, FASTSTART),
  'fragments-listed.mp4': remux('camera.mp4', [], args`-movflags frag_keyframe+empty_moov`),
  'fragments-indexed.mp4': remux(
    'camera.mp4',
    [],
    args`-movflags frag_keyframe+dash+global_sidx+skip_trailer`,
  ),
  'blips-ten-minutes.mp4': sounding(BLIPS, args`-c:a aac -aac_coder fast`, 610),

  ...Object.fromEntries(
    ['wav', 'mp3', 'ogg', 'opus', 'flac', 'm4a'].map((extension) => [
      `blips.${extension}`,
      (out) => ffmpeg`-f lavfi -i ${`aevalsrc='${BLIPS}':s=44100:d=10`} ${out}`,
    ]),
  ),

  'bars.mp4': (out) =>
    ffmpeg`-f lavfi -i smptehdbars=640x360:d=0.2 ${X264} -crf 5 ${tagged('bt709')} ${out}`,
  'orange.png': (out) => ffmpeg`-f lavfi -i color=0xff8000:s=40x30,format=rgb24 -frames:v 1 ${out}`,
  'out-of-gamut.mp4': (out) =>
    ffmpeg`-f lavfi -i ${'color=s=320x180:r=30:d=0.2,format=yuv420p,geq=250:230:20'} ${X264} ${out}`,
  'colours-709.mp4': quadrants('320x240', 'bt709', 'tv', X264, tagged('bt709')),
  'colours-601-hd.mp4': quadrants('1280x720', 'bt601', 'tv', X264, tagged('smpte170m')),
  'colours-full.mp4': quadrants('320x240', 'bt709', 'pc', X264, tagged('bt709')),
  'colours-full-untagged.mp4': quadrants('320x240', 'bt601', 'pc', X264),
  'colours-untagged-sd.mp4': quadrants('640x480', 'bt601', 'tv', X264),
  'colours-untagged-hd.mp4': quadrants('1280x720', 'bt709', 'tv', X264),
  'colours-vp9.mp4': quadrants('320x240', 'bt709', 'pc', VP9, tagged('bt709')),
  'colours-av1.mp4': quadrants('320x240', 'bt601', 'tv', AV1),
  'colours-hdr.mp4': quadrants(
    '320x240',
    'bt2020',
    'tv',
    AV1,
    args`-pix_fmt yuv420p10le -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084`,
  ),
  'turned-90.mp4': withMatrix(0, 1, -1, 0),
  'turned-180.mp4': withMatrix(-1, 0, 0, -1),
  'turned-270.mp4': withMatrix(0, -1, 1, 0),
  'mirrored.mp4': withMatrix(-1, 0, 0, 1),
  'upside-down.mp4': withMatrix(1, 0, 0, -1),
  'transposed.mp4': withMatrix(0, 1, 1, 0),
  'anti-transposed.mp4': withMatrix(0, -1, -1, 0),
  'wide-pixels.mp4': remux('colours-709.mp4', [], args`-aspect 2`),
  'tall-pixels-turned.mp4': remux('turned-90.mp4', [], args`-aspect 1`),
  'wide-pixels-in-stream.mp4': patched('wide-sps.mp4', (bytes, box) => {
    bytes.write('free', box('pasp') - 4);
    bytes.writeUInt32BE(320 << 16, box('tkhd') + 76);
  }),
  'wide-sps.mp4': remux('colours-709.mp4', [], args`-bsf:v h264_metadata=sample_aspect_ratio=2/1`),

  ...Object.fromEntries(
    ['colours-601-hd.mp4', 'turned-90.mp4', 'tall-pixels-turned.mp4'].map((name) => [
      `long-${name}`,
      remux(name, args`-stream_loop 299`),
    ]),
  ),

  'zeroed-frame.mp4': withDamage(38, (data) => data.fill(0)),
  'garbled-frame.mp4': withDamage(38, (data) => data.fill(0xff, 5)),
  'garbled-b-frame.mp4': withDamage(35, (data) => data.fill(0xff, 5)),
  'zeroed-keyframe.mp4': withDamage(30, (data) => data.fill(0)),
  'cut-in-media.mp4': patched('plain.mp4', (bytes) => bytes.subarray(0, bytes.length / 2)),
  'cut-in-index.mp4': patched('plain.mp4', (bytes) => bytes.subarray(0, 500)),
  'cut-before-index.mp4': patched('plain.mov', (bytes) => bytes.subarray(0, bytes.length / 2)),
  'cut-in-fragment.mp4': patched('fragments.mp4', (bytes) => bytes.subarray(0, bytes.length / 2)),
  'empty.mp4': (out) => writeFile(out, ''),
  'page.mp4': (out) => writeFile(out, '<!doctype html><title>Sign in</title>'),
  'sound-only.mp4': (out) => ffmpeg`-f lavfi -i sine=d=1 ${out}`,
  'mpeg4.mp4': film({ frames: 5 }, args`-c:v mpeg4`),
  'prores.mov': film({ frames: 5 }, args`-c:v prores -pix_fmt yuv422p10le`),
  'hevc.mp4': film(
    { frames: 45 },
    args`-c:v libx265 -preset ultrafast -x265-params log-level=none:temporal-layers=0`,
  ),
  'other.avi': remux('mpeg4.mp4', []),
  'other.ts': remux('plain.mp4', []),

  // Sparse: the media box grows by 2 GB of zeros, which the index comes after.
  'two-gigabytes.mov': async (out, made) => {
    const bytes = await readFile(await made('hd.mp4'));
    const [mdat, moov] = [bytes.indexOf('mdat') - 4, bytes.lastIndexOf('moov') - 4];
    bytes.writeUInt32BE(bytes.readUInt32BE(mdat) + 2 ** 31, mdat);
    const file = await open(out, 'w');
    await file.write(bytes, 0, moov, 0);
    await file.write(bytes, moov, bytes.length - moov, moov + 2 ** 31);
    await file.close();
  },
};
