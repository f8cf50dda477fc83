import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import puppeteer, { type Browser } from 'puppeteer-core';

import { FramewellError, messageOf } from '../../core/errors.js';

const NAMES = ['google-chrome', 'chromium', 'chromium-browser'];

const FLAGS = [
  '--autoplay-policy=no-user-gesture-required',
  // Lets WebGL work on a server with no graphics card.
  '--enable-unsafe-swiftshader',
  // Lets a remote page post its frames to the server on this machine.
  '--disable-features=LocalNetworkAccessChecks',
  '--disable-quic',
];

/** Starts the user's Chrome, with no window and a profile of its own. The caller closes it. */
export async function launchChrome(path = process.env.CHROME_PATH): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = path ?? candidates.find(existsSync);
  const userFlags = (process.env.CHROME_FLAGS ?? '').split(/\s+/).filter(Boolean);
  try {
    return await puppeteer.launch({
      ...(executablePath ? { executablePath } : { channel: 'chrome' }),
      // Chrome does not start as root with its sandbox.
      args: [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...FLAGS, ...userFlags],
      pipe: true,
      // Otherwise the DevTools protocol would copy every frame that the page posts.
      networkEnabled: false,
      protocolTimeout: 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (cause) {
    const message = `Chrome could not be started. Install it, or name it with --chrome. ${messageOf(cause)}`;
    throw new FramewellError('unsupported-browser', message, { cause });
  }
}
