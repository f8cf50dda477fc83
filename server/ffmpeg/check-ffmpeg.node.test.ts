import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { afterEach, describe, it } from 'node:test';
import which from 'which';
import { newFolder } from '../../test/support/folders.mjs';
import { checkFfmpeg, tooOldRelease } from './check-ffmpeg.js';

describe('an ffmpeg', () => {
  const { PATH } = process.env;
  afterEach(() => (process.env.PATH = PATH));

  /** Puts the real one on the PATH with its output changed by a `sed` script. */
  function disguise(script) {
    const folder = newFolder();
    const text = `#!/bin/sh\n'${which.sync('ffmpeg')}' "$@" | sed '${script}'`;
    writeFileSync(`${folder}/ffmpeg`, text, { mode: 0o755 });
    process.env.PATH = `${folder}:${PATH}`;
  }

  it('is refused if it is too old, with what to install', () => {
    disguise('s/version [^ ]*/version 4.4.2-0ubuntu0.22.04.1/');
    assert.throws(checkFfmpeg, {
      code: 'no-ffmpeg',
      message: /4\.4\.2.* too old.*5\.1.*brew install/,
    });
  });

  it('is refused if it lacks an encoder that the job needs', () => {
    disguise('/ libx264 /d');
    assert.throws(checkFfmpeg, {
      code: 'no-ffmpeg',
      message: /without the encoder libx264.*apt install/,
    });
    checkFfmpeg(['png']);
  });

  it('is dated by its release or, in a build from git, by its library', () => {
    const old = ['5.0.3', 'n4.4', '3.4.11', 'N-104465-g08a501946f\nlibavcodec     59. 12.100'];
    const current = [
      '5.1.9-0+deb12u1',
      'n7.1',
      '10.0',
      '2024-11-03-git-df00705e00\nlibavcodec     61. 24.100',
    ];
    for (const text of [...old, ...current])
      assert.equal(Boolean(tooOldRelease(`ffmpeg version ${text}`)), old.includes(text), text);
  });
});
