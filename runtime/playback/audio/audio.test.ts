import { expect } from 'chai';
import { openFile } from '../../../codec/read/video-file.js';
import { closing, media, sleep, until } from '../../../test/support/checks.js';
import {
  assetOf,
  drawFor,
  listeningBus,
  onsetsIn,
  peakOf,
  soundDelays,
} from '../../../test/support/hosting.js';
import { SOAK } from '../../../test/support/soak.js';
import { Playback } from '../playback.js';

const keep = closing();

describe("decoded sound lies on the picture's clock, to a quarter of a millisecond", () => {
  const blipAt = { 'blips-trimmed.mp4': 2.8, 'blips-late.mp4': 2.5 };
  const names =
    'blips.mp4 blips-44k.mov blips-opus.mp4 blips-mp3.mp4 blips-flac.mp4 blips-surround.mp4 blips-fragments.mp4';
  for (const name of [...names.split(' '), ...Object.keys(blipAt)]) {
    it(`in ${name}`, async () => {
      const file = keep(await openFile(media(name), {}));
      for (const start of [0.25, 2.25]) {
        const { channels, sampleRate } = await file.worker.remote.audio(
          0,
          file.id,
          start,
          start + 0.9,
        );
        const onsets = onsetsIn(channels[channels.length > 2 ? 2 : 0], sampleRate);
        expect(onsets).to.have.length(1);
        expect(start + onsets[0]).to.be.closeTo((blipAt[name] ?? 3) - 2.25 + start, 0.00025);
      }
    });
  }
});

describe('audio as cameras and recorders store it', () => {
  /** Left and right, as Web Audio mixes them. */
  async function heardIn(name) {
    const file = keep(await openFile(media(name), {}));
    const { channels, sampleRate } = await file.worker.remote.audio(0, file.id, 1.5, 2.25);
    const { length } = channels[0];
    const buffer = new AudioBuffer({ length, sampleRate, numberOfChannels: channels.length });
    channels.forEach((samples, channel) => buffer.copyToChannel(samples, channel));
    const context = new OfflineAudioContext(2, length, sampleRate);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start();
    const mixed = await context.startRendering();
    return { sides: [0, 1].map((side) => mixed.getChannelData(side)), sampleRate };
  }

  const names = 'blips-s24be.mov blips-mp3.mov blips-opus.webm centre-7.1.mp4 centre-4.0.mp4';
  const more = `blips-quicktime-as-mp4.mp4 blips-s16le.mov blips-s16be.mov blips-s24le-96k.mov blips-f32le.mov
    blips-u8.mov blips-mulaw.mov blips-pcm-fragments.mov blips-vorbis.webm blips-flac.mkv blips-pcm.mkv blips-alaw.mkv
    centre-3.0.mkv centre-5.0.mp4 centre-6.1.mkv centre-7.1-opus.mp4 centre-7.1-vorbis.mkv`;
  for (const name of `${names} ${SOAK ? more : ''}`.trim().split(/\s+/)) {
    it(`is heard in both ears, on time: ${name}`, async () => {
      const { sides, sampleRate } = await heardIn(name);
      // ffmpeg 5 writes Opus into WebM 7 ms early, as ffprobe shows.
      const within = name === 'blips-opus.webm' ? 0.008 : 0.001;
      for (const side of sides) {
        expect(onsetsIn(side, sampleRate)).to.have.length(1);
        expect(onsetsIn(side, sampleRate)[0]).to.be.closeTo(0.5, within);
        expect(peakOf(side)).to.be.within(0.3, 0.6);
      }
    });
  }
});

describe("a player's sound", () => {
  let bus;
  let playback;
  let tone;
  const now = () => bus.context.currentTime;
  before(async () => (tone = await assetOf('tone.mp4')));
  beforeEach(async () => {
    bus = keep(await listeningBus());
    playback = keep(new Playback({ output: () => bus.node }));
  });

  async function ready(asset, options) {
    const player = playback.player(asset, options);
    await player.ready();
    await sleep(150);
    return player;
  }
  /** What is heard in the last 0.3 s of driving a player at a rate. */
  async function heardAt(player, rate, seconds = 1.2) {
    const from = player.time;
    await drawFor(playback, seconds, (elapsed) => (player.time = from + elapsed * rate));
    return bus.between(now() - 0.3);
  }
  /** After a busy machine stalls the context, a player's sound is late, and speeds up to catch up. Such a try is repeated. */
  async function unstalled(player, listen, tries = 3) {
    const lag = () => {
      const { performanceTime, contextTime } = bus.context.getOutputTimestamp();
      return performanceTime / 1000 - contextTime;
    };
    const [time, lagBefore] = [player.time, lag()];
    const heard = await listen();
    if (tries === 1 || lag() - lagBefore < 0.005) return heard;
    player.time = time;
    return unstalled(player, listen, tries - 1);
  }
  const pitchOf = (samples) => {
    const rises = [...samples.keys()].filter((i) => samples[i - 1] < 0 && samples[i] >= 0);
    return ((rises.length - 1) * 48_000) / (rises.at(-1) - rises[0]);
  };
  /** The tone's own is 0.5 × 2π × 440 / 48000 = 0.029. */
  const steepestStepIn = (samples) =>
    peakOf(samples.slice(1).map((value, i) => value - samples[i]));

  if (SOAK)
    it('is heard near 1x, its pitch following the speed, and is silent otherwise', async () => {
      const player = await ready(tone);
      for (const rate of [1, 1.08, 0.92]) {
        const samples = await unstalled(player, () => heardAt(player, rate, 2));
        expect(pitchOf(samples), `${rate}x`).to.be.closeTo(440 * rate, 8);
      }
      for (const rate of [0, 0.5, 2, -1])
        expect(peakOf(await heardAt(player, rate, 0.9)), `${rate}x`).to.be.below(0.001);
    });

  it('stays within 20 ms of the picture', async () => {
    const player = await ready(await assetOf('blips.mp4'));
    const delays = await unstalled(player, () => soundDelays(playback, player, bus, 5));
    expect(delays).to.have.length(5);
    for (const delay of delays) expect(delay).to.be.within(-0.02, 0.02);
  });

  it('does not click at starts, stops, jumps, corrections, volume changes or loop points', async () => {
    const player = await ready(tone, { clip: 'a' });
    await heardAt(player, 1, 1);
    player.time += 5.11;
    await heardAt(player, 1.07, 0.6);
    player.volume = 0.3;
    await heardAt(player, 0.95, 0.4);
    await sleep(200);
    player.clip = 'b';
    player.volume = 1;
    await heardAt(player, 1, 0.3);
    player.close();
    const samples = await bus.between(0, now() + 0.2);
    expect(steepestStepIn(samples)).to.be.within(0.025, 0.036);
    expect(peakOf(samples.subarray(-4800))).to.be.below(0.001);
  });

  if (SOAK)
    it('does not click when the page is held up in the middle of starting it', async () => {
      const { start } = AudioBufferSourceNode.prototype;
      const player = await ready(tone);
      for (const jump of [1.11, 2.23, 3.37, 1.41]) {
        AudioBufferSourceNode.prototype.start = function (at, offset) {
          AudioBufferSourceNode.prototype.start = start;
          while (now() < at + 0.01);
          start.call(this, at, offset);
        };
        player.time += jump;
        await heardAt(player, 1, 0.4);
        await sleep(200);
      }
      expect(steepestStepIn(await bus.between(0, now()))).to.be.within(0.025, 0.036);
    });

  if (SOAK)
    it("has no dip under a game's fixed steps", async () => {
      const player = await ready(tone);
      await drawFor(playback, 2, (elapsed) => (player.time = Math.floor(elapsed * 50) / 50));
      const samples = await bus.between(now() - 1.7);
      for (let at = 0; at + 120 < samples.length; at += 120)
        expect(peakOf(samples.subarray(at, at + 120))).to.be.above(0.45);
    });

  it("is heard from a cut's first frame, and not while switched off", async () => {
    const player = await ready(tone, { clip: 'b', active: false });
    expect(peakOf(await heardAt(player, 1, 0.4))).to.equal(0);
    await sleep(150);
    player.active = true;
    const cutAt = now();
    await heardAt(player, 1, 0.2);
    expect(onsetsIn(await bus.between(cutAt))[0]).to.be.below(1 / 30);
  });

  it("has the asset's volume times its own, on the output that it names", async () => {
    const other = keep(await listeningBus());
    const player = await ready({ ...tone, volume: 0.5 }, { volume: 0.4 });
    expect(peakOf(await heardAt(player, 1, 0.6))).to.be.closeTo(0.1, 0.005);
    player.output = other.node;
    expect(peakOf(await heardAt(player, 1, 0.6))).to.be.below(0.001);
    expect(peakOf(await other.between(0))).to.be.closeTo(0.1, 0.005);
  });

  it('is heard once for two free wearers, and not in preview, where a driven player is', async () => {
    const [player] = [await ready(tone, { clock: 'free' }), await ready(tone, { clock: 'free' })];
    await sleep(400);
    expect(peakOf(await bus.between(now() - 0.2))).to.be.closeTo(0.5, 0.02);
    playback.mode = 'preview';
    expect(peakOf(await bus.between(now() + 0.05, now() + 0.3))).to.be.below(0.001);
    expect(player.time).to.be.above(0.5);
    expect(peakOf(await heardAt(await ready(tone), 1, 0.5))).to.be.closeTo(0.5, 0.02);
  });

  it('leaves the picture running while its context is not, and says so', async () => {
    await bus.context.suspend();
    const changes = [];
    playback.addEventListener('soundblockedchange', () => changes.push(playback.soundBlocked));
    const player = await ready(tone, { clock: 'free' });
    await until(() => player.frameIndex > 20);
    await bus.context.resume();
    await until(() => changes.length === 2);
    expect(changes).to.eql([true, false]);
    expect(peakOf(await bus.between(0, now() + 0.2))).to.be.above(0.4);
  });

  it('is reported when its format is unknown, and the picture goes on', async () => {
    const player = await ready(await assetOf('blips-ac3.mp4'), { clock: 'free' });
    await until(() => player.frameIndex > 5);
    expect(player.error).to.include({ code: 'unsupported-codec' });
  });
});
