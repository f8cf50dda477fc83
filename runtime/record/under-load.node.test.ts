/* global kit, stage */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertNear, framesIn, streamsIn, toneIn } from '../../test/support/inspect.mjs';
import { crash, useStage } from '../../test/support/site.mjs';
import { SOAK } from '../../test/support/soak.js';

/** Starts a take of a steady tone, which goes on for good. With `noise` it is hard to encode. */
async function begin({ size = [], noise, contexts = [{}], ...options } = {}) {
  const { canvas, draw } = await stage.scene('2d', ...size);
  const audio = await Promise.all(contexts.map((context) => stage.tone(context)));
  const take = await kit.record(canvas, { audio, ...options });
  const [{ context }] = audio;
  const warnings = [];
  take.addEventListener('warning', ({ detail }) => warnings.push(detail.code));
  Object.assign(window, { take, context, warnings });
  const started = new Promise((resolve) => take.addEventListener('start', resolve));
  void stage.loop(3600, (count) => {
    draw(count);
    if (noise) stage.speckle(canvas);
    take.capture();
  });
  await started;
  window.playedBefore = context.currentTime;
}

/** Stops it after `seconds`. `played` is how much audio the context has rendered during it. */
async function end(seconds) {
  await stage.sleep(seconds * 1000);
  const [played, stoppedAt] = [window.context.currentTime - window.playedBefore, Date.now()];
  const { lostAudio } = await window.take.stop();
  const stopping = (Date.now() - stoppedAt) / 1000;
  const warnings = [...window.warnings];
  return { played, stopping, lostAudio, warnings, ...(await stage.finish(window.take)) };
}

async function open(test, run, faults) {
  const page = await run.page(faults);
  test.after(() => page.close());
  return page;
}

describe("a take's audio", () => {
  const run = useStage();

  if (SOAK)
    it('is whole when an old page is held up as it hands the audio over, and again later', async (test) => {
      const page = await open(test, run);
      await page.evaluate(async () => {
        await stage.sleep(2500);
        const { postMessage } = Worker.prototype;
        Worker.prototype.postMessage = function (message, transfer = []) {
          postMessage.call(this, message, transfer);
          if (transfer.some((part) => part instanceof ReadableStream)) stage.block(30);
        };
      });
      await page.evaluate(begin);
      await page.evaluate('stage.block(1800)');
      const take = await page.evaluate(end, 0.2);
      assertNear((await toneIn(take.path)).seconds, take.played, 0.06);
    });

  if (SOAK)
    it('has a warning when some is lost, and none when its context is suspended', async (test) => {
      const page = await open(test, run);
      await page.evaluate(begin);
      await page.evaluate(async () => {
        await window.context.suspend();
        await stage.sleep(1500);
        await window.context.resume();
        await stage.sleep(1000);
      });
      assert.ok(!(await page.evaluate('warnings')).includes('audio-lost'));

      // A machine that stands still renders no audio. A busy one stands for longer than it is told to.
      const lagBefore = await page.evaluate('take.time - (context.currentTime - playedBefore)');
      const session = await run.chrome.browser.target().createCDPSession();
      const { processInfo } = await session.send('SystemInfo.getProcessInfo');
      for (const { id } of processInfo) process.kill(id, 'SIGSTOP');
      await sleep(600);
      for (const { id } of processInfo) process.kill(id, 'SIGCONT');
      const take = await page.evaluate(end, 1);
      assert.equal(take.warnings.filter((code) => code === 'audio-lost').length, 1);
      assert.ok(take.lostAudio > 0.45, `${take.lostAudio} s were lost`);
      assertNear(take.lostAudio, take.duration - take.played - lagBefore, 0.15);
      assertNear((await toneIn(take.path)).seconds, take.played, 0.08);
    });

  it('has a warning when its worker crashes, and the picture goes on', async (test) => {
    const page = await open(test, run, 'crashMixer');
    await page.evaluate(begin);
    const take = await page.evaluate(end, 1);
    assert.deepEqual([take.error, take.warnings.includes('audio-lost')], [undefined, true]);
    assertNear(take.lostAudio, take.duration - (await toneIn(take.path)).seconds, 0.1);
  });

  for (const sampleRate of [16_000, 96_000]) {
    it(`is AAC from a context at ${sampleRate} Hz`, async (test) => {
      const page = await open(test, run, 'aac');
      await page.evaluate(begin, { contexts: [{ sampleRate }] });
      const { sound } = await streamsIn((await page.evaluate(end, 0.3)).path);
      assert.deepEqual([sound.codec_name, sound.sample_rate], ['aac', '48000']);
    });
  }

  it('keeps its pitch when contexts of different rates are mixed', async (test) => {
    const page = await open(test, run);
    const contexts = [
      { sampleRate: 96_000, gain: 0 },
      { sampleRate: 16_000, gain: 1 },
    ];
    let tone;
    // A stall of the machine for 20 ms is worked off by stretching, which bends the pitch. Such a try is repeated.
    for (let tries = 0; tries < 3; tries++) {
      await page.evaluate(begin, { contexts });
      const take = await page.evaluate(end, 1);
      tone = await toneIn(take.path);
      assertNear(tone.seconds, take.played, 0.1);
      if (Math.abs(tone.frequency - 1000) <= 2) break;
    }
    assertNear(tone.frequency, 1000, 2);
  });
});

describe('a take on one core', () => {
  const run = useStage([], { oneCore: true });
  const LOADS = {
    'a writer that takes 0.3 s for a frame': ['slow=300', {}],
    ...(SOAK && { '1080p60 of noise': ['', { size: [1920, 1080], noise: true }] }),
  };

  for (const [load, [faults, options]] of Object.entries(LOADS)) {
    if (SOAK)
      it(`has all its audio and stops promptly, with ${load}`, async (test) => {
        const page = await open(test, run, faults);
        await page.evaluate(begin, options);
        const take = await page.evaluate(end, 4);
        test.diagnostic(`stop() took ${take.stopping} s, with ${take.frames} frames`);
        assertNear((await toneIn(take.path)).seconds, take.played, 0.1);
        assert.ok(take.stopping < 5, `stop() took ${take.stopping} s`);
        assert.ok(take.missed > 30, 'the load is too light for this test');
        assert.equal(take.frames + take.missed, Math.round(take.duration * 60));
      });

    it(`loses at most 2 s to a crash, with ${load}`, async (test) => {
      const page = await open(test, run, faults);
      await page.evaluate(begin, options);
      const time = await page.evaluate('stage.sleep(4000).then(() => take.time)');
      await crash(page);
      const path = await run(async () => {
        const [{ file, discard }] = await kit.recoverTakes();
        return stage.save(file).finally(discard);
      });
      const ends = [(await framesIn(path)).at(-1).time, (await toneIn(path)).end];
      test.diagnostic(`picture and audio lack ${ends.map((end) => (time - end).toFixed(2))} s`);
      assertNear(ends, [time, time], 2);
    });
  }
});
