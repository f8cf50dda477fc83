// Finds the programs that tests and benchmarks need, and installs those that are missing.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import which from 'which';

const isRoot = process.getuid?.() === 0;
const find = (names) => names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

const BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const PROGRAMS = {
  chromium: () => process.env.CHROME_PATH ?? find(BROWSERS),
  ffmpeg: () => find(['ffprobe']) && find(['ffmpeg']),
};

export const SEAWEEDFS = resolve('.cache/seaweedfs');

/** Only the hosting tests need these, and are skipped without them. */
export const SERVICES = {
  redis: () => find(['redis-server', 'valkey-server']),
  nginx: () => find(['nginx', '/usr/sbin/nginx']),
  seaweedfs: () => find([`${SEAWEEDFS}/bin/weed`, 'weed']),
};

const INSTALLERS = {
  'apt-get': (names) => [['update'], ['install', '-y', ...names]],
  dnf: (names) => [['install', '-y', ...names]],
  pacman: (names) => [['-S', '--noconfirm', ...names]],
  apk: (names) => [['add', ...names]],
  brew: (names) => [['install', ...names.map((name) => name.replace('chromium', 'google-chrome'))]],
};

export async function ensurePrograms(programs = PROGRAMS) {
  const missing = Object.keys(programs).filter((name) => !programs[name]());
  if (missing.length === 0) return;
  const what = missing.join(' and ');
  const installer = Object.keys(INSTALLERS).find((name) => find([name]));
  if (!installer || !(isRoot || process.env.CI || (await confirm(what, installer)))) {
    console.error(`Install ${what}, then run this again. CHROME_PATH can name your browser.`);
    process.exit(1);
  }
  console.log(`Installing ${what} with ${installer}…`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const step of INSTALLERS[installer](missing)) {
    const [command, ...args] = [
      ...(isRoot || installer === 'brew' ? [] : ['sudo']),
      installer,
      ...step,
    ];
    execFileSync(command, args, { stdio: 'inherit', env });
  }
}

/** Installs a program from conda-forge into a folder of its own. */
export function installFromConda(folder, spec) {
  const conda = find(['micromamba', 'mamba', 'conda']);
  if (!conda) throw new Error(`Install micromamba or conda, which is needed to get ${spec}.`);
  execFileSync(conda, ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', spec], {
    stdio: 'inherit',
  });
}

/** The folders of the oldest and the newest ffmpeg that the kit supports, but for one that is on the PATH. */
export function otherFfmpegs() {
  const own = String(execFileSync('ffmpeg', ['-version']));
  return ['5.1', '9']
    .filter((release) => !new RegExp(`version n?${release}\\b`).test(own))
    .map((release) => {
      const folder = resolve(`.cache/ffmpeg-${release}`);
      if (!existsSync(`${folder}/bin/ffmpeg`)) installFromConda(folder, `ffmpeg=${release}.*=gpl*`);
      return `${folder}/bin`;
    });
}

async function confirm(what, installer) {
  if (!process.stdin.isTTY) return false;
  const prompt = createInterface(process.stdin, process.stdout);
  const answer = await prompt.question(`The tests need ${what}. Install with ${installer}? [y/N] `);
  prompt.close();
  return /^y/i.test(answer);
}

const QUIET = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Together these give a software adapter. They slow canvases down, so benchmarks go without. */
export const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

/** Puppeteer's launch options. */
export function launchOptions(flags = []) {
  return {
    executablePath: PROGRAMS.chromium(),
    args: [...(isRoot ? ['--no-sandbox'] : []), ...QUIET, ...flags],
    protocolTimeout: 0,
  };
}
