import { Combinator, ImgClip, MP4Clip, OffscreenSprite } from '@webav/av-cliper';
import { ALL_FORMATS, AudioSampleSink, AudioSampleSource, BufferTarget, Input } from 'mediabunny';
import {
  Mp4OutputFormat,
  Output,
  UrlSource,
  VideoSample,
  VideoSampleSink,
  VideoSampleSource,
} from 'mediabunny';
import { addClip, createAsset, exportClip, exportSequence } from '../../runtime/index.js';
import { stage } from '../../test/support/stage.js';

const [WIDTH, HEIGHT, FPS] = [1920, 1080, 30];

function drawTitle(context) {
  Object.assign(context, { font: '600 140px sans-serif', textAlign: 'center', fillStyle: '#fff' });
  context.fillText('The last ridge', WIDTH / 2, HEIGHT / 2);
}

function titleImage() {
  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d');
  drawTitle(context);
  return context.canvas.transferToImageBitmap();
}

/**
 * Each makes an MP4 of `cuts`, which are in frames: `{ first, count, at, fade }`, where `fade` is how many frames overlap
 * the cut before. A `title` is `{ at, count }`.
 */
const EXPORTERS = {
  async framewell(url, { cuts, title }, bitrate) {
    const asset = cuts.reduce(
      (whole, { first, count }, i) =>
        addClip(whole, { id: `${i}`, start: first / FPS, end: (first + count) / FPS }),
      await createAsset(url),
    );
    if (cuts.length === 1) return exportClip(asset, { clip: '0', bitrate });
    const items = cuts.map(({ at }, i) => ({
      id: `${i}`,
      asset: asset.id,
      clip: `${i}`,
      at: at / FPS,
    }));
    if (title)
      items.push({
        id: 'title',
        kind: 'drawn',
        track: 1,
        at: title.at / FPS,
        length: title.count / FPS,
      });
    const sequence = {
      version: 1,
      width: WIDTH,
      height: HEIGHT,
      frameRate: FPS,
      assets: [asset],
      items,
    };
    return exportSequence(sequence, { draw: drawTitle, bitrate });
  },

  /** Frames go straight from the decoder to the encoder, and through a canvas only in a cross-fade or under the title. */
  async Mediabunny(url, { cuts, title }, bitrate) {
    const input = new Input({ source: new UrlSource(url), formats: ALL_FORMATS });
    const frames = new VideoSampleSink(await input.getPrimaryVideoTrack());
    const sounds = new AudioSampleSink(await input.getPrimaryAudioTrack());
    const output = new Output({ format: new Mp4OutputFormat(), target: new BufferTarget() });
    const video = new VideoSampleSource({ codec: 'avc', bitrate });
    const audio = new AudioSampleSource({ codec: 'opus', bitrate: 160e3 });
    output.addVideoTrack(video, { frameRate: FPS });
    output.addAudioTrack(audio);
    await output.start();
    const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d', { alpha: false });
    const image = title && titleImage();

    async function writeVideo() {
      let before;
      for (const [i, { first, count, at, fade }] of cuts.entries()) {
        const samples = frames.samples((first + 0.5) / FPS, (first + count - 0.5) / FPS);
        for (let frame = at; frame < (cuts[i + 1]?.at ?? at + count); frame++) {
          let { value: sample } = await samples.next();
          const isTitled = frame >= title?.at && frame < title.at + title.count;
          if (frame < at + fade || isTitled) {
            const under = frame < at + fade ? (await before.next()).value : undefined;
            under?.draw(context, 0, 0);
            context.globalAlpha = under ? (frame - at) / fade : 1;
            sample.draw(context, 0, 0);
            context.globalAlpha = 1;
            if (isTitled) context.drawImage(image, 0, 0);
            [under, sample].forEach((each) => each?.close());
            sample = new VideoSample(context.canvas, { timestamp: 0, duration: 1 / FPS });
          }
          sample.setTimestamp(frame / FPS);
          await video.add(sample);
          sample.close();
        }
        await before?.return();
        before = samples;
      }
    }

    /** The audio is cut at whole packets, and is not cross-faded. */
    async function writeAudio() {
      let time = 0;
      for (const [i, { first, count, at }] of cuts.entries()) {
        for await (const sample of sounds.samples(first / FPS, (first + count) / FPS)) {
          const isInside = time < (cuts[i + 1]?.at ?? at + count) / FPS - sample.duration / 2;
          sample.setTimestamp(time);
          if (isInside) await audio.add(sample);
          if (isInside) time += sample.duration;
          sample.close();
        }
      }
    }
    await Promise.all([writeVideo(), writeAudio()]);
    await output.finalize();
    return { file: output.target.buffer };
  },

  /** It writes only AAC, which this browser may lack, so it is timed without audio. */
  async WebAV(url, { cuts, title }, bitrate) {
    const whole = new MP4Clip((await fetch(url)).body, { audio: false });
    await whole.ready;
    const micros = (frames) => Math.round((frames / FPS) * 1e6);
    const combinator = new Combinator({
      width: WIDTH,
      height: HEIGHT,
      fps: FPS,
      bitrate,
      audio: false,
      videoCodec: 'avc1.640028',
    });
    for (const [i, { first, count, at, fade }] of cuts.entries()) {
      const sprite = new OffscreenSprite((await whole.split(micros(first)))[1]);
      Object.assign(sprite, {
        time: { offset: micros(at), duration: micros(count), playbackRate: 1 },
        zIndex: i,
      });
      if (fade)
        sprite.setAnimation(
          {
            from: { opacity: 0 },
            [`${(100 * fade) / count}%`]: { opacity: 1 },
            to: { opacity: 1 },
          },
          { duration: micros(count), iterCount: 1 },
        );
      await combinator.addSprite(sprite);
    }
    if (title) {
      const sprite = new OffscreenSprite(new ImgClip(titleImage()));
      Object.assign(sprite, {
        time: { offset: micros(title.at), duration: micros(title.count), playbackRate: 1 },
        zIndex: 9,
      });
      await combinator.addSprite(sprite);
    }
    return { file: await new Response(combinator.output()).blob() };
  },
};

export async function time(name, url, work, bitrate) {
  const start = performance.now();
  const { file, discard, copied } = await EXPORTERS[name](url, work, bitrate ?? undefined);
  const ms = performance.now() - start;
  const path = await stage.save(new File([file], 'export.mp4'));
  await discard?.();
  return { ms, path, copied };
}
