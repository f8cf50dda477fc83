// Each opens a video for a host that will ask for `script`, a list of { time, rate, clip } with one
// entry per draw, and gives a function from a draw's number to the frame on show. The caller
// closes the frame.

import { addClip, createAsset, Playback } from 'framewell';
import { BlobSource, Input, MP4, VideoSampleSink, WEBM } from 'mediabunny';

export const frameOf = ({ time }) => Math.floor((time + 0.0005) * 30);

/** Time that the kit has taken inside the host's draws. */
export const spent = { ms: 0 };

export const HOSTS = {
  async framewell(blob, script) {
    const library = { locate: async () => ({ source: blob }) };
    const starts = [...new Set(script.map(({ clip }) => clip))].filter(
      (start) => start !== undefined,
    );
    const asset = starts.reduce(
      (all, start) => addClip(all, { id: `${start}`, start, end: start + 1 }),
      await createAsset('library:video', { library }),
    );
    const playback = new Playback({ library });
    const player = playback.player(asset);
    function pose({ time, rate, clip }) {
      player.clip = clip?.toString();
      player.time = time - (clip ?? 0);
      player.rate = rate;
    }
    pose(script[0]);
    await player.ready();
    return (draw) => {
      const coming = script[draw + 45]?.clip;
      const start = performance.now();
      playback.update();
      pose(script[draw]);
      if (coming !== script[draw].clip && coming !== undefined)
        player.prepare({ clip: `${coming}` });
      const { frame } = player;
      spent.ms += performance.now() - start;
      return frame?.clone();
    };
  },

  /** Plays at the host's rate, bent to close small gaps, and seeks over large ones and backwards. */
  async '`<video>`'(blob, script) {
    const video = Object.assign(document.createElement('video'), {
      muted: true,
      src: URL.createObjectURL(blob),
    });
    video.currentTime = script[0].time + 0.001;
    await new Promise((resolve) => (video.onseeked = resolve));
    return (draw) => {
      const { time, rate } = script[draw];
      const gap = time - video.currentTime;
      if (rate < 0.07 || Math.abs(gap) > 0.25) {
        video.pause();
        if (!video.seeking) video.currentTime = time + 0.001;
      } else {
        video.playbackRate = Math.max(0.0625, rate + gap * 4);
        if (video.paused) video.play().catch(() => {});
      }
      return video.readyState >= 2 ? new VideoFrame(video) : undefined;
    };
  },

  /** Told every time in advance, which a game cannot do, and kept up to five frames ahead. */
  async 'Mediabunny, told the times'(blob, script) {
    const track = await new Input({
      source: new BlobSource(blob),
      formats: [MP4, WEBM],
    }).getPrimaryVideoTrack();
    const changes = [...script.keys()].filter(
      (n) => n === 0 || frameOf(script[n]) !== frameOf(script[n - 1]),
    );
    const samples = new VideoSampleSink(track).samplesAtTimestamps(
      changes.map((n) => (frameOf(script[n]) + 0.5) / 30),
    );
    const queue = [];
    let fetched = 0;
    let filling = false;
    async function fill() {
      if (filling) return;
      filling = true;
      while (queue.length < 6 && fetched < changes.length) {
        queue.push({ draw: changes[fetched++], sample: (await samples.next()).value });
      }
      filling = false;
    }
    await fill();
    return (draw) => {
      while (queue[1]?.draw <= draw) queue.shift().sample.close();
      fill();
      return queue[0].sample.toVideoFrame();
    };
  },
};
