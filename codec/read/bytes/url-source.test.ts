import { expect } from 'chai';
import { closing, expectCode, fc, media, mediaBlob } from '../../../test/support/checks.js';
import { numberOf } from '../../../test/support/pictures.js';
import { openVideo } from '../open-video.js';
import { configure } from '../../settings.js';
import { HEAD_BYTES } from './byte-source.js';
import { HttpFile } from './http-file.js';
import { urlSource } from './url-source.js';

const keep = closing();
const otherOrigin = `http://127.0.0.1:${location.port}`;

describe('a video at a URL', () => {
  it('costs its head, its index and at most one GOP for the first frame of 2 GB', async () => {
    const lengths = [];
    const counting = async (url, init) => {
      const response = await fetch(url, init);
      lengths.push(Number(response.headers.get('Content-Length')));
      return response;
    };
    const video = keep(await openVideo(media('two-gigabytes.mov'), { fetch: counting }));
    expect(await numberOf(video.frameAt(0))).to.equal(0);
    const oneOfSixGroups = (await mediaBlob('hd.mp4')).size / 6;
    expect(lengths.length).to.be.at.most(3);
    expect(lengths.reduce((a, b) => a + b)).to.be.below(HEAD_BYTES + oneOfSixGroups * 1.2);
  });

  const servers = {
    'ignores Range': media('hd.mp4?whole'),
    'ignores Range and states no length': media('hd.mp4?whole=chunked'),
    'drops two replies in three': media('hd.mp4?drop=3'),
    'ignores Range and drops replies': media('hd.mp4?whole&drop=3'),
    'is on another origin and exposes no headers': otherOrigin + media('hd.mp4?cors'),
  };
  for (const [habit, url] of Object.entries(servers)) {
    it(`opens from a server that ${habit}`, async () => {
      const video = keep(await openVideo(url));
      expect(await numberOf(video.frameAt(2.5))).to.equal(75);
      expect(await numberOf(video.frameAt(0.5))).to.equal(15);
    });
  }

  it('opens from a blob: URL', async () => {
    const video = keep(await openVideo(URL.createObjectURL(await mediaBlob('hd.mp4'))));
    expect(await numberOf(video.frameAt(2.5))).to.equal(75);
  });

  it("sends the host's headers, and keeps the query out of a refusal", async () => {
    const url = media('hd.mp4?token=secret');
    await expectCode(openVideo(url), 'refused', /^(?!.*secret).*401/);
    const video = keep(await openVideo(url, { headers: { Authorization: 'secret' } }));
    expect(await numberOf(video.frameAt(2))).to.equal(60);
  });

  it('reports a 404', () => expectCode(openVideo(media('absent.mp4')), 'not-found', /absent\.mp4/));

  it('names CORS when another origin does not allow it', () =>
    expectCode(openVideo(otherOrigin + media('plain.mp4')), 'network', /CORS/));

  it('fails a frame while the network is down, and gives it once that is back', async () => {
    let online = true;
    const flaky = (url, init) =>
      online ? fetch(url, init) : Promise.reject(new TypeError('offline'));
    const video = keep(await openVideo(media('hd.mp4'), { fetch: flaky }));
    online = false;
    await expectCode(video.frameAt(2), 'network', /offline/);
    online = true;
    expect(await numberOf(video.frameAt(2))).to.equal(60);
  });

  it('lets neither its next seek nor another video wait for a read that hangs', async () => {
    let hang = false;
    const slow = (url, init) => (hang ? new Promise(() => {}) : fetch(url, init));
    const video = keep(await openVideo(media('hd.mp4'), { fetch: slow }));
    const other = keep(await openVideo(media('plain.mp4')));
    keep({ close: () => configure({ decoders: 12 }) });
    configure({ decoders: 1 });
    const stop = new AbortController();
    hang = true;
    let hung = true;
    video.frameAt(1, { signal: stop.signal }).catch(() => {});
    setTimeout(() => (hung = false), 9000);
    expect(await numberOf(other.frameAt(1))).to.equal(30);
    hang = false;
    stop.abort();
    expect([await numberOf(video.frameAt(2)), hung]).to.eql([60, true]);
  });

  it('notices that the file was replaced', async () => {
    let name = 'hd.mp4';
    const video = keep(
      await openVideo(media(name), { fetch: (_, init) => fetch(media(name), init) }),
    );
    name = 'two-gigabytes.mov';
    await expectCode(video.frameAt(2), 'file-changed');
  });

  it('reads the right bytes from a server that sends less or more than was asked', async () => {
    const file = Uint8Array.from({ length: 150_000 }, (_, i) => (i * 7 + (i >> 8)) % 251);
    const places = fc.tuple(fc.nat(file.length), fc.nat(file.length));
    const property = fc.property(
      places,
      fc.integer({ min: 9000, max: 99_000 }),
      fc.boolean(),
      async (ends, most, turnsWhole) => {
        const [start, end] = ends.toSorted((a, b) => a - b);
        async function serve(_, { headers }) {
          const from = Number(/\d+/.exec(headers.range));
          if (from > 0 && turnsWhole) return new Response(file);
          const body = file.slice(from, from + most);
          const range = `bytes ${from}-${from + body.length - 1}/${file.length}`;
          return new Response(body, { status: 206, headers: { 'Content-Range': range } });
        }
        const place = { url: location.href, fetch: serve };
        const source = await urlSource(new HttpFile(place, new AbortController().signal));
        const pieces = [];
        await source.stream(
          { start, end },
          (piece) => pieces.push(piece),
          new AbortController().signal,
        );
        const bytes = await new Blob(pieces).bytes();
        return bytes.length === end - start && bytes.every((byte, i) => byte === file[start + i]);
      },
    );
    await fc.assert(property, { numRuns: 100 });
  });
});
