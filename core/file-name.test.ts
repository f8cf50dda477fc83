import { expect } from 'chai';
import { fc } from '../test/support/checks.js';
import { datedName, safeFileName } from './file-name.js';

describe("a take's name", () => {
  it('has the local date and time', () => {
    expect(datedName('Recording', new Date(2026, 2, 1, 14, 5, 9))).to.equal(
      'Recording 2026-03-01 14.05.09',
    );
  });

  it('keeps what is harmless', () => {
    expect(['Größe 2 🎬.MP4', 'a/b', 'NUL', '..', 'x\u202e3pm'].map(safeFileName)).to.eql([
      'Größe 2 🎬',
      'a-b',
      'NUL_',
      '',
      'x 3pm',
    ]);
  });

  it('is one that any file system takes', async () => {
    await fc.assert(
      fc.property(
        fc.string({
          unit: fc.oneof(fc.constantFrom(...'./\\: \n'), fc.string({ unit: 'binary' })),
          size: 'medium',
        }),
        (text) => {
          const name = safeFileName(text);
          expect(name).not.to.match(/[<>:"/\\|?*\p{Cc}]|^[ .]|[ .]$/u);
          expect(new Blob([name]).size).to.be.at.most(201);
        },
      ),
    );
  });
});
