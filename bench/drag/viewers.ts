// Each opens a URL or a Blob and waits for its first picture. It gives `show(time)`, which a host calls at
// each draw, and which gives the picture on show: `{ frame, index, exact }`. The viewer keeps the frame.

import { MP4Clip } from '@webav/av-cliper';
import { createAsset, Playback } from 'framewell';
import {
  BlobSource,
  EncodedPacketSink,
  Input,
  MATROSKA,
  MP4,
  UrlSource,
  VideoSampleSink,
} from 'mediabunny';

/** Has a peer seek to the newest time whenever it is free. `onPicture` is called as each comes. */
async function seeking(pictureAt, rate, onPicture) {
  let shown;
  let wanted = 0;
  let reached;
  let busy = false;
  async function seek() {
    busy = true;
    while (reached !== wanted) {
      const picture = await pictureAt((reached = wanted));
      if (!picture) continue;
      shown?.frame.close();
      shown = { frame: picture.frame, index: Math.floor(picture.time * rate + 0.01) };
      onPicture();
    }
    busy = false;
  }
  await seek();
  return (time) => {
    wanted = time;
    if (!busy) void seek();
    return { ...shown, exact: shown.index === Math.floor(time * rate) };
  };
}

const trackOf = (source) =>
  new Input({
    source: source instanceof Blob ? new BlobSource(source) : new UrlSource(source),
    formats: [MP4, MATROSKA],
  }).getPrimaryVideoTrack();

export async function openPlayer(source) {
  const library = { locate: async () => ({ source }) };
  const playback = new Playback({ library });
  const src = source instanceof Blob ? 'library:video' : source;
  const player = playback.player(await createAsset(src, { library }));
  await player.ready();
  return { playback, player };
}

export const VIEWERS = {
  async framewell(source, rate, onPicture) {
    const { playback, player } = await openPlayer(source);
    player.addEventListener('frame', onPicture);
    return (time) => {
      playback.update();
      player.time = time;
      return { frame: player.frame, index: player.frameIndex, exact: player.exact };
    };
  },

  async '`<video>`'(source, rate, onPicture) {
    const video = Object.assign(document.createElement('video'), { muted: true });
    video.src = source instanceof Blob ? URL.createObjectURL(source) : source;
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    async function pictureAt(time) {
      if (time !== video.currentTime) {
        video.currentTime = time;
        await new Promise((resolve) => (video.onseeked = resolve));
      }
      return { frame: new VideoFrame(video), time };
    }
    return seeking(pictureAt, rate, onPicture);
  },

  async Mediabunny(source, rate, onPicture) {
    const track = await trackOf(source);
    const sink = new VideoSampleSink(track);
    // A fragmented file's first frame may be later than 0.
    const first = await track.getFirstTimestamp();
    async function pictureAt(time) {
      const sample = await sink.getSample(Math.max(time, first));
      const frame = sample?.toVideoFrame();
      sample?.close();
      return frame && { frame, time: sample.timestamp };
    }
    return seeking(pictureAt, rate, onPicture);
  },

  async 'Mediabunny, keyframes only'(source, rate, onPicture) {
    const track = await trackOf(source);
    const packets = new EncodedPacketSink(track);
    let frame;
    let last;
    const decoder = new VideoDecoder({ output: (output) => (frame = output), error: reportError });
    decoder.configure(await track.getDecoderConfig());
    async function pictureAt(time) {
      const packet = (await packets.getKeyPacket(time)) ?? (await packets.getFirstPacket());
      if (packet.timestamp === last) return undefined;
      decoder.decode(packet.toEncodedVideoChunk());
      await decoder.flush();
      return { frame, time: (last = packet.timestamp) };
    }
    return seeking(pictureAt, rate, onPicture);
  },

  async WebAV(source, rate, onPicture) {
    const stream = source instanceof Blob ? source.stream() : (await fetch(source)).body;
    const clip = new MP4Clip(stream, { audio: false });
    await clip.ready;
    async function pictureAt(time) {
      const { video } = await clip.tick(Math.round(time * 1e6));
      return video && { frame: video, time };
    }
    return seeking(pictureAt, rate, onPicture);
  },
};
