import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { before, describe, it } from 'node:test';
import { assertNear, clicksIn, numbersIn, upTo } from '../../test/support/inspect.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { renderFolder } from '../../test/support/render-command.mjs';
import { clientOf, mediaBytes, startServer } from '../../test/support/server.mjs';
import { SOAK } from '../../test/support/soak.js';

const FILES = {
  'player.js': `import { createAsset, Playback } from 'framewell';
    const playback = new Playback();
    const player = playback.player(await createAsset('clip.mp4'), { clock: 'free' });
    const context = new OffscreenCanvas(320, 180).getContext('2d');
    export default { canvas: context.canvas, playback, draw: () => context.drawImage(player.frame, 0, 0, 320, 180) };`,
};

/** Each of its frames shows a number that has come to the scene in another way. */
const VITE_PROJECT = {
  '.env.local/pyvenv.cfg': '',
  '.env': 'VITE_TOKEN=secret\nDATABASE_PASSWORD=private\n',
  'public/absolute.txt': '101',
  'public/data/relative.txt': '102',
  'src/number.txt': '103',
  'src/scene.ts': `
    import { createAsset, Playback, ServerLibrary } from 'framewell';
    import { paint } from ${JSON.stringify(resolve('test/support/paint.ts'))};
    import clipUrl from './clip.mp4?url';
    import text from './number.txt?raw';
    import { server, src } from './library.json';

    if ('DATABASE_PASSWORD' in import.meta.env) throw new Error('A variable without VITE_ is in the page.');
    const fetched = async (url: string) => (await fetch(url)).text();
    const texts = [await fetched('/absolute.txt'), await fetched('data/relative.txt'), text];

    const headers = { Authorization: 'Bearer ' + import.meta.env.VITE_TOKEN };
    const playback = new Playback({ library: new ServerLibrary(server, { headers }) });
    const asset = await createAsset(clipUrl);
    const [imported, inLibrary] = [asset, { ...asset, id: 'other', src }].map((each) => playback.player(each));

    const context = new OffscreenCanvas(320, 180).getContext('2d')!;
    export default {
      canvas: context.canvas,
      playback,
      update({ time }) {
        imported.time = time;
        inLibrary.time = time + 1;
      },
      draw({ frame }) {
        if (frame < 3) paint(context, Number(texts[frame]));
        else context.drawImage((frame < 5 ? imported : inLibrary).frame, 0, 0, 320, 180);
      },
    };`,
};

describe("framewell render, with a scene's own files", () => {
  const { at, rendered } = renderFolder(FILES);

  before(async () => copyFileSync(await mediaPath('blips.mp4'), at('clip.mp4')));

  if (SOAK)
    it('plays the videos beside a scene that imports the kit', async () => {
      await rendered('player.js -o player.mp4 --start 0.9 --end 1.2 --fps 30 --samples 1');
      assert.deepEqual(await numbersIn(at('player.mp4')), upTo(9, 27));
      assertNear(await clicksIn(at('player.mp4')), [0.1], 0.002);
    });

  it('renders a scene of a Vite project, with a video from a server that wants a token', async (t) => {
    const { url } = await startServer(t, { token: 'secret' });
    const library = clientOf(url, { authorization: 'Bearer secret' });
    const { id } = await library.reaches((await library.add('plain.mp4')).id, 'ready');
    const project = renderFolder({
      ...VITE_PROJECT,
      'src/clip.mp4': await mediaBytes('plain.mp4'),
      'src/library.json': JSON.stringify({ server: url, src: `library:${id}` }),
    });
    await project.rendered('src/scene.ts -o out.mp4 --fps 10 --duration 0.7 --samples 1');
    assert.deepEqual(await numbersIn(project.at('out.mp4')), [101, 102, 103, 9, 12, 45, 48]);
  });
});
