import { readFile } from 'node:fs/promises';
import { args, ffmpeg, ffprobe } from './ffmpeg.mjs';
import { blockHeader, element, number, packetsIn, writeMatroska } from './recipe-ebml.mjs';
import { BLIPS, film, patched, quadrants, remux, sounding, TONE } from './recipe-parts.mjs';
import { AV1, VP8, VP9, X264 } from './recipe-parts.mjs';

/** The H.264 of an MP4, less the first `stripped` bytes of each sample, which are zeros. */
const rewrapped =
  (name, { stripped = 0, video }) =>
  async (out, made) => {
    const path = await made(name);
    const bytes = await readFile(path);
    const [{ width, height }] = (await ffprobe`-show_streams ${path}`).streams;
    const avcC = bytes.indexOf('avcC');
    const blocks = (await packetsIn(path)).map((packet) =>
      element('a3', blockHeader(packet, packet.isKey ? 0x80 : 0), packet.data.subarray(stripped)),
    );
    const stripping = element('5034', number('4254', 3), element('4255', Buffer.alloc(stripped)));
    const track = [
      element('63a2', bytes.subarray(avcC + 4, avcC - 4 + bytes.readUInt32BE(avcC - 4))),
      ...(stripped ? [element('6d80', element('6240', stripping))] : []),
    ];
    await writeMatroska(out, { codec: 'V_MPEG4/ISO/AVC', width, height, video, track, blocks });
  };

/** libvpx makes reference frames that are never shown only in a second pass. */
const twoPasses = async (out, made) => {
  const [source, log] = [await made('plain.mp4'), `${out}.log`];
  const coding = args`-c:v libvpx -auto-alt-ref 1 -lag-in-frames 16 -cpu-used 5 -g 45 -passlogfile ${log}`;
  await ffmpeg`-i ${source} ${coding} -pass 1 -f null -`;
  await ffmpeg`-i ${source} ${coding} -pass 2 ${out}`;
};

const halved = (name) => patched(name, (bytes) => bytes.subarray(0, bytes.length / 2));
const blips = (...options) => sounding(BLIPS, options.flat(), 3);

export const MATROSKA = {
  'plain.mkv': remux('plain.mp4', []),
  'ntsc.mkv': remux('ntsc.mp4', []),
  'open-groups.mkv': remux('open-groups.mp4', []),
  'variable-rate.mkv': remux('variable-rate.mp4', []),
  'starts-late.mkv': remux('plain.mp4', [], args`-output_ts_offset 10`),
  'no-restriction.mkv': remux('no-restriction.mp4', []),
  'joined.mkv': remux('joined.mp4', []),
  'vp8.webm': film({}, VP8),
  'vp8-hidden-frames.webm': twoPasses,
  'vp9.webm': remux('vp9.mp4', []),
  'av1.webm': remux('av1.mp4', []),
  'mpeg4.mkv': remux('mpeg4.mp4', []),
  'sound-only.mkv': remux('sound-only.mp4', []),
  // As a recorder writes it: with no sizes, cues or duration.
  'live.webm': remux('blips-opus.webm', [], args`-live 1`),
  'stripped-headers.mkv': rewrapped('plain.mp4', { stripped: 2 }),
  // The top left quadrant is kept.
  'cropped.mkv': rewrapped('colours-709.mp4', {
    video: [number('54dd', 160), number('54aa', 120)],
  }),
  'cut.mkv': halved('plain.mkv'),
  'cut-live.webm': halved('live.webm'),
  'cut-to-zeros.mkv': patched('plain.mkv', (bytes) => bytes.fill(0, bytes.length >> 1)),
  'cut-in-header.mkv': patched('plain.mkv', (bytes) => bytes.subarray(0, 300)),
  // A cluster ends every five frames. The header of frame 32's block is wiped out.
  'short-clusters.webm': remux('vp8.webm', [], args`-cluster_time_limit 150`),
  'damaged-cluster.webm': patched('short-clusters.webm', async (bytes, box, path) => {
    const at = Number((await ffprobe`-show_packets ${path}`).packets[32].pos);
    bytes.fill(0, at - 3, at + 8);
  }),
  'camera.mkv': remux('camera.mp4', []),

  'blips-opus.webm': blips(VP9, args`-c:a libopus`),
  'blips-vorbis.webm': blips(VP9, args`-c:a libvorbis`),
  'blips-flac.mkv': blips(args`-c:a flac`),
  'blips-pcm.mkv': blips(args`-c:a pcm_s24be`),
  'blips-alaw.mkv': blips(args`-c:a pcm_alaw`),
  'blips-ac3.mkv': blips(args`-c:a ac3`),
  'tone-aac.mkv': sounding(TONE, args`-c:a aac -b:a 192k`, 3),
  'tone-mp3.mkv': sounding(TONE, args`-c:a libmp3lame -ar 44100`, 3),
  'tone-vorbis.mkv': sounding(TONE, args`-c:a libvorbis -q:a 8`, 3),

  'colours-vp8.webm': quadrants('320x240', 'bt601', 'tv', VP8),
  'colours-untagged-sd.webm': quadrants('320x240', 'bt601', 'tv', VP9),
  'colours-untagged-hd.webm': quadrants('1280x720', 'bt601', 'tv', VP9),
  'colours-untagged-av1.webm': quadrants('1280x720', 'bt601', 'tv', AV1),
  'colours-vp9.webm': remux('colours-vp9.mp4', []),
  'colours-untagged-hd.mkv': quadrants('1280x720', 'bt709', 'tv', X264),
  'wide-pixels.mkv': remux('colours-709.mp4', [], args`-aspect 2`),
};
