/* global kit */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { hashOf, placesWith } from '../../../test/support/backends.mjs';
import { startRelay } from '../../../test/support/relay.mjs';
import { newFolder, startServer, until } from '../../../test/support/server.mjs';
import { skip, useS3 } from '../../../test/support/services.mjs';
import { useStage } from '../../../test/support/site.mjs';
import { SOAK } from '../../../test/support/soak.js';

/** What a ServerLibrary sends in one request. */
const CHUNK = 16 * 2 ** 20;

describe('an upload from a page to a resumable server', () => {
  const [s3, run] = [useS3(), useStage()];

  for (const [kind, newPlace] of Object.entries(placesWith(s3))) {
    if (SOAK || kind === 'S3')
      it(
        `has the picker go on into ${kind} after a lost connection and a restart`,
        { skip: kind === 'S3' && skip },
        async (t) => {
          const options = { ...newPlace(), resumable: true, allowedOrigins: [run.site.url] };
          const first = await startServer(t, options);
          const relay = await startRelay(t, first.port);
          const [path, bytes] = [`${newFolder()}/große.bin`, randomBytes(60e6)];
          writeFileSync(path, bytes);
          let second;
          relay.cutAt = 54e6;
          relay.onCut = async () => {
            // Chrome repeats a request whose connection was lost, unseen by the page. If that reaches a server it
            // gets a 409, but by then megabytes of it fill the sockets' buffers. So nothing gets through until the
            // page itself asks where to go on, and the count starts there.
            relay.passes = (bytes) => {
              if (!/^(HEAD|OPTIONS) /.test(bytes)) return false;
              Object.assign(relay, { sent: 0, passes: () => true });
              return true;
            };
            await first.close();
            second = await startServer(t, options);
            relay.port = second.port;
          };

          const page = await run.page();
          t.after(() => page.close());
          await page.evaluate(
            (url) =>
              document.body.append(
                Object.assign(document.createElement('video-picker'), {
                  library: new kit.ServerLibrary(url),
                }),
              ),
            relay.url,
          );
          await (await page.waitForSelector('video-picker >>> [type=file]')).uploadFile(path);
          const video = await until(async () => (await second?.json(''))?.videos[0]);
          assert.deepEqual([video.id, video.name], [hashOf(bytes), 'große.bin']);
          // The cut falls in the fourth and last chunk. The 10 kB are for headers.
          const most = bytes.length - 3 * CHUNK + 10e3;
          assert.ok(relay.sent < most, `${relay.sent} bytes were sent after the cut`);
          if (options.data) await until(() => readdirSync(`${options.data}/uploads`).length === 0);
        },
      );
  }
});
