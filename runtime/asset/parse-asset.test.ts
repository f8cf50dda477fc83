import { expect } from 'chai';
import { expectCode, fc, media, mediaBlob } from '../../test/support/checks.js';
import { createAsset } from './create-asset.js';
import { parseAsset } from './parse-asset.js';

/** Version 1, as users have stored it. It must stay readable. */
const STORED = {
  version: 1,
  id: 'k3j2',
  name: 'Intro',
  src: 'intro.mp4',
  width: 1920,
  height: 1080,
  duration: 12.5,
  frameRate: 30,
  hasAudio: true,
  volume: 0.5,
  loop: false,
  clips: [{ id: 'a', name: 'Open', start: 1.5, end: 0 }],
};
const withClip = (fields) => ({
  clips: [STORED.clips[0], { ...STORED.clips[0], id: 'b', ...fields }],
});

describe('reading an asset', () => {
  it("takes version 1 as data or as text from any editor, and keeps the host's own fields", () => {
    const tagged = { ...STORED, tags: ['x'] };
    expect(parseAsset(tagged)).to.eql(tagged);
    expect(parseAsset(`\ufeff${JSON.stringify(STORED, null, 2).replaceAll('\n', '\r\n')}`)).to.eql(
      STORED,
    );
  });

  it('fills in volume, loop and clips', () => {
    const bare = { ...STORED, volume: undefined, loop: undefined, clips: undefined };
    expect(parseAsset(bare)).to.eql({ ...STORED, volume: 1, loop: true, clips: [] });
  });

  const mistakes = [
    [{ version: 2 }, /version .*newer/],
    [{ src: 'blob:https://a/b' }, /src .*blob/],
    [{ width: '1920' }, /width .*"1920"/],
    [{ duration: undefined }, /duration .*missing/],
    [{ volume: 1.5 }, /volume .*0 to 1/],
    [{ clips: [null] }, /clips\[0\] must be an object/],
    [withClip({ id: 'a' }), /clips\[1\]\.id/],
    [withClip({ start: -1 }), /clips\[1\]\.start/],
    [withClip({ end: 13 }), /clips\[1\]\.end/],
    [withClip({ end: 1.51 }), /clips\[1\]\.end .*a frame/],
  ];
  for (const [change, message] of mistakes) {
    it(`says ${message}`, () =>
      expectCode(() => parseAsset({ ...STORED, ...change }), 'bad-asset', message));
  }

  it('accepts any value in a field or names that field', async () => {
    await fc.assert(
      fc.property(fc.constantFrom(...Object.keys(STORED)), fc.jsonValue(), (field, value) => {
        try {
          parseAsset({ ...STORED, clips: [], [field]: value });
        } catch (error) {
          expect(error.code).to.equal('bad-asset');
          expect(error.message).to.include(`: ${field}`);
        }
      }),
    );
  });
});

describe('creating an asset', () => {
  it('describes a video at a URL', async () => {
    const { id, ...asset } = await createAsset(media('with-sound.mp4?x=1'));
    expect(id).to.match(/^\w+$/);
    const facts = {
      width: 320,
      height: 180,
      duration: 3,
      frameRate: 30,
      hasAudio: true,
      hasAlpha: false,
    };
    const defaults = { version: 1, volume: 1, loop: true, clips: [] };
    expect(asset).to.eql({
      name: 'with-sound',
      src: media('with-sound.mp4?x=1'),
      ...facts,
      ...defaults,
    });
  });

  it('finds a video in a library, and asks for one', async () => {
    const library = {
      locate: async (id) => ({ source: await mediaBlob(`${id}.mp4`), name: 'My 100%.MOV' }),
    };
    expect(await createAsset('library:plain', { library })).to.include({
      name: 'My 100%',
      duration: 3,
    });
    await expectCode(createAsset('library:plain'), 'no-library');
  });

  it('refuses a source that would not outlive the page', async () => {
    await expectCode(createAsset(new Blob()), 'bad-argument', /library/);
    await expectCode(createAsset(URL.createObjectURL(new Blob())), 'bad-argument', /library/);
  });
});
