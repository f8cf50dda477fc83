import { expect } from 'chai';
import { openVideo } from '../../runtime/index.js';
import { closing, until } from '../../test/support/checks.js';
import { assetOf } from '../../test/support/hosting.js';
import { expectColours, numberDrawnIn, numberOf, pixelsOf } from '../../test/support/pictures.js';
import { tabs } from '../../test/support/tab.js';

const [open, keep] = [tabs(), closing()];

describe('<video-tab> saves', () => {
  const { click } = HTMLAnchorElement.prototype;
  let downloads;
  beforeEach(() => {
    downloads = [];
    HTMLAnchorElement.prototype.click = function () {
      void fetch(this.href).then(async (reply) =>
        downloads.push(new File([await reply.blob()], this.download)),
      );
    };
  });
  afterEach(() => (HTMLAnchorElement.prototype.click = click));

  async function saved(user, label) {
    await user.click(user.button(label));
    await until(() => downloads.length > 0);
    return downloads.pop();
  }

  it('the picked clip, and the frame at the playhead', async () => {
    const user = await open({ asset: await assetOf('plain.mp4'), clip: 'b', time: 2 });
    const file = await saved(user, 'Export clip');
    const video = keep(await openVideo(file));
    expect([file.name, video.frameCount, await numberOf(video.frameAt(0))]).to.eql([
      'plain - Clip 2.mp4',
      30,
      50,
    ]);
    const png = await saved(user, 'Save frame');
    const image = await createImageBitmap(png);
    expect([png.name, image.width, numberDrawnIn(image)]).to.eql(['plain - frame 60.png', 320, 60]);
  });

  it('a frame in its true colours', async () => {
    const user = await open({ src: '/media/bars.mp4' });
    expectColours(
      [pixelsOf(await createImageBitmap(await saved(user, 'Save frame')))(526, 100)],
      [[0, 0, 191]],
      3,
    );
  });

  it('nothing after Cancel', async () => {
    const user = await open({ asset: await assetOf('blips-long.mp4', { volume: 0.5 }) });
    await user.click(user.button('Export clip'));
    await until(() => user.find('[part=exporting] progress')?.value > 0);
    await user.click(user.at(user.find('[part=exporting] button')));
    await until(() => !user.part('exporting'));
    expect([downloads, user.part('problem')]).to.eql([[], null]);
  });

  it('nothing of a damaged video, and says why', async () => {
    const user = await open({ src: '/media/zeroed-frame.mp4' });
    await user.click(user.button('Export clip'));
    await until(() => /damaged/.test(user.part('problem')?.textContent));
    expect(downloads).to.eql([]);
  });
});
