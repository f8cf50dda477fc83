import { existsSync } from 'node:fs';
import { beforeEach } from 'node:test';
import { newFolder, until } from './server.mjs';
import { useStage } from './site.mjs';

/** A browser for the tests of <video-recorder>. Gives `useStage`'s function, and one that opens a recorder. */
export function useRecorder() {
  const run = useStage([
    '--auto-accept-this-tab-capture',
    '--auto-accept-camera-and-microphone-capture',
    '--use-fake-device-for-media-stream',
  ]);

  // A recorder keeps its takes and its dialog's choices in the site's storage.
  beforeEach(async () => {
    const page = await run.chrome.browser.newPage();
    const session = await page.createCDPSession();
    await session.send('Storage.clearDataForOrigin', { origin: run.site.url, storageTypes: 'all' });
    await page.close();
  });

  /** A page with a game, and a recorder that has `properties`. */
  async function open(test, properties = '{}') {
    const page = await run.page();
    test.after(() => page.close());
    const downloadPath = newFolder();
    await (
      await page.createCDPSession()
    ).send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    await page.evaluate(`(async () => {
      document.body.innerHTML = '<main style="width: 400px; height: 240px; background: rgb(40 200 40)"></main>';
      const { canvas, draw } = await stage.scene();
      window.events = [];
      window.recorder = Object.assign(document.createElement('video-recorder'), { source: canvas }, ${properties});
      for (const type of ['asset', 'recordstart', 'recordend', 'recorderror', 'change']) {
        addEventListener(type, ({ detail }) => events.push({ type, asset: detail?.asset, code: detail?.error?.code }));
      }
      document.querySelector('main').append(recorder);
      stage.loop(60, (count) => (draw(count + 1), recorder.capture()));
    })()`);
    const find = (selector) =>
      page.waitForSelector(`video-recorder >>> ${selector}`, { visible: true });
    const click = async (selector) => (await find(selector)).click();
    const text = async (selector) =>
      (await find(selector)).evaluate((node) => node.textContent.trim());
    return {
      page,
      find,
      click,
      text,
      /** The switches that are on, and with a dash those that are grey. */
      switches: async () =>
        (await find('form')).$$eval('[type=checkbox]', (all) =>
          all.flatMap(({ name, checked, disabled }) =>
            disabled ? `-${name}` : checked ? name : [],
          ),
        ),
      async record(name, ...switches) {
        await click('.open');
        await (await find('[name=name]')).evaluate((field) => field.select());
        await page.keyboard.type(name);
        for (const name of switches) await click(`[name=${name}]`);
        await click('.start');
        await page.waitForFunction('recorder.take?.time > 0.6');
      },
      downloaded: (name) =>
        until(() => existsSync(`${downloadPath}/${name}`) && `${downloadPath}/${name}`, 10_000),
    };
  }

  return { run, open };
}
