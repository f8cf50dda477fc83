import { expect } from 'chai';
import {
  closing,
  expectCode,
  media,
  mediaBlob,
  nextDraw,
  rejectionOf,
  sleep,
  upTo,
} from '../../../test/support/checks.js';
import { expectFfmpegsFrames } from '../../../test/support/exact-frames.js';
import { paint } from '../../../test/support/paint.js';
import { expectColours, numberOf, quadrantsOf } from '../../../test/support/pictures.js';
import { SOAK } from '../../../test/support/soak.js';
import { openVideo } from '../open-video.js';
import { openFile } from '../video-file.js';
import { demuxMatroska } from './demux.js';

const keep = closing();
const open = async (name, options) => keep(await openVideo(media(name), options));

describe('a WebM or Matroska file', () => {
  const names = ['plain.mkv', 'live.webm'];
  const more = `ntsc.mkv open-groups.mkv variable-rate.mkv starts-late.mkv no-restriction.mkv
    joined.mkv vp8.webm vp9.webm av1.webm vp8-hidden-frames.webm stripped-headers.mkv`;
  for (const name of SOAK ? [...names, ...more.split(/\s+/)] : names)
    it(`has ffmpeg's frames: ${name}`, () =>
      expectFfmpegsFrames(name, SOAK ? undefined : ['random']));

  if (SOAK)
    it('tells which samples give no picture, and where both colours and alpha have a keyframe', async () => {
      const { samples, invisible } = (
        await demuxMatroska(await mediaBlob('vp8-hidden-frames.webm'))
      ).video;
      expect([invisible.size > 0, samples.count - invisible.size]).to.eql([true, 90]);
      const { sync } = (await demuxMatroska(await mediaBlob('alpha-own-keyframes.webm'))).video
        .samples;
      expect(upTo(60).filter((n) => sync[n])).to.eql([0, 30]);
    });

  it('gives frame n at n over the rate, although its times are rounded', async () => {
    const video = await open('ntsc.mkv');
    expect(video).to.include({ frameRate: 30_000 / 1001, duration: 3.003, warning: undefined });
    expect(upTo(90).map((n) => video.frameIndexAt(n / video.frameRate))).to.eql(upTo(90));
  });

  for (const name of [
    'colours-vp8.webm',
    'colours-untagged-sd.webm',
    'colours-untagged-hd.webm',
    ...(SOAK ? ['colours-untagged-av1.webm'] : []),
    'colours-vp9.webm',
    'colours-untagged-hd.mkv',
    'wide-pixels.mkv',
  ]) {
    it(`has the size and the colours that <video> gives it: ${name}`, async () => {
      const tag = Object.assign(document.createElement('video'), { src: media(name) });
      await new Promise((resolve) => tag.requestVideoFrameCallback(resolve));
      const frame = keep(await (await open(name)).frameAt(0));
      expect(frame).to.include({ displayWidth: tag.videoWidth, displayHeight: tag.videoHeight });
      expectColours(quadrantsOf(frame), quadrantsOf(tag), 1);
    });
  }

  // The tone is 0.5 × sin(2π × 440 × t). Half a millisecond out would be an error of 0.6.
  for (const name of ['tone-aac.mkv', 'tone-mp3.mkv', 'tone-vorbis.mkv']) {
    it(`has audio whose chunks meet to the sample: ${name}`, async () => {
      const file = keep(await openFile(media(name), {}));
      const from = async (start) => await file.worker.remote.audio(0, file.id, start, start + 0.6);
      for (const start of [0, 0.5, 1, 1.5]) {
        const [{ channels, sampleRate }, next] = [await from(start), await from(start + 0.5)];
        const overlap = channels[0].subarray(sampleRate / 2);
        const errors = overlap.map((sample, i) => Math.abs(sample - next.channels[0][i]));
        expect([Math.max(...overlap) > 0.4, Math.max(...errors) < 0.01]).to.eql([true, true]);
      }
    });
  }

  it('gives no wrong picture after a damaged cluster, and says that frames are missing', async () => {
    const video = await open('damaged-cluster.webm');
    expect(video.warning).to.match(/damaged/);
    await expectCode(video.frameAt(40 / 30), 'damaged');
    expect([await numberOf(video.frameAt(31 / 30)), await numberOf(video.frameAt(1.5))]).to.eql([
      31, 45,
    ]);
  });

  it('is refused with the cause', async () => {
    await expectCode(open('mpeg4.mkv'), 'unsupported-codec', /MPEG-4 Part 2/);
    await expectCode(open('sound-only.mkv'), 'no-picture');
    await expectCode(open('cut-in-header.mkv'), 'cut-off');
    await expectCode(
      (await open('blips-ac3.mkv')).peaks({ count: 1 }),
      'unsupported-codec',
      /ac-3/,
    );
  });

  it('is downloaded once, and no further when opening is given up', async () => {
    let bytes = 0;
    let received = () => {};
    const counting = async (url, init) => {
      const response = await fetch(url, init);
      bytes += Number(response.headers.get('Content-Length'));
      return (received(), response);
    };
    const { size } = await mediaBlob('camera.mkv');
    const video = await open('camera.mkv', { fetch: counting });
    expect(await numberOf(video.frameAt(50))).to.equal(1500);
    expect(bytes).to.equal(size);

    const stop = new AbortController();
    [bytes, received] = [0, () => stop.abort()];
    const opening = open('camera.mkv', { fetch: counting, signal: stop.signal });
    expect(await rejectionOf(opening)).to.equal(stop.signal.reason);
    await sleep(100);
    expect(bytes).to.be.below(size / 4);
  });

  it('reports a connection that fails while it is read', async () => {
    const failing = (url, init) =>
      new Headers(init.headers).get('Range').startsWith('bytes=0-')
        ? fetch(url, init)
        : Promise.resolve(new Response('', { status: 403 }));
    await expectCode(open('camera.mkv', { fetch: failing }), 'refused');
  });

  const recordings = [
    'video/webm;codecs=vp8,opus',
    'video/x-matroska;codecs=avc1,pcm',
    'video/mp4;codecs=vp9,opus',
  ];
  for (const mimeType of SOAK ? recordings : []) {
    it(`opens as MediaRecorder writes it: ${mimeType}`, async () => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 320, height: 180 });
      const audio = keep(new AudioContext());
      const [tone, sink] = [new OscillatorNode(audio), audio.createMediaStreamDestination()];
      tone.connect(sink);
      tone.start();
      const tracks = [...canvas.captureStream().getTracks(), ...sink.stream.getTracks()];
      const recorder = new MediaRecorder(new MediaStream(tracks), { mimeType });
      const pieces = [];
      recorder.ondataavailable = ({ data }) => pieces.push(data);
      recorder.start(200);
      for (const n of upTo(90)) await nextDraw(paint(canvas.getContext('2d'), n));
      await new Promise((resolve) => ((recorder.onstop = resolve), recorder.stop()));

      const video = keep(await openVideo(new Blob(pieces)));
      const numbers = [];
      for (const n of upTo(video.frameCount))
        numbers.push(await numberOf(video.frameAt(video.timeOf(n))));
      expect(numbers).to.eql(numbers.toSorted((a, b) => a - b));
      expect([video.warning, new Set(numbers).size > 30]).to.eql([undefined, true]);
      expect(Math.min(...(await video.peaks({ start: 0.3, end: 1, count: 7 })))).to.be.above(0.9);
    });
  }
});
