import { expect } from 'chai';
import { rounded } from '../../test/support/rounded.js';
import { cameraInShots, cutsOf } from './shots.js';

describe('a camera in a list of shots', () => {
  const target = [0, 0, 0];

  it('makes each kind of shot, which starts with a cut', () => {
    const view = { eye: [0, 0, 10], target };
    const halfway = [
      [{ kind: 'static' }, [0, 0, 10, 0, 0, 0]],
      [{ kind: 'orbit', angle: 180 }, [10, 0, 0, 0, 0, 0]],
      [{ kind: 'pan', angle: 180 }, [0, 0, 10, -10, 0, 10]],
      [{ kind: 'dolly', distance: 4 }, [0, 0, 8, 0, 0, 0]],
      [{ kind: 'crane', distance: 4, ease: 'ease-in' }, [0, 1, 10, 0, 0, 0]],
      [{ kind: 'track', by: [2, 0, 0] }, [1, 0, 10, 1, 0, 0]],
      [{ kind: 'flyover', from: target, to: [8, 0, 0], height: 3 }, [4, 3, 0, 10, 0, 0]],
      [
        {
          kind: 'path',
          keys: [
            { at: 0, ...view },
            { at: 2, eye: [0, 2, 10], target },
          ],
        },
        [0, 1, 10, 0, 0, 0],
      ],
    ];
    const shots = halfway.map(([move]) => ({ ...view, ...move, duration: 2 }));
    expect(cutsOf(shots)).to.eql([2, 4, 6, 8, 10, 12, 14]);
    halfway.forEach(([{ kind }, expected], i) => {
      const { eye, target } = cameraInShots(shots, 2 * i + 1);
      expect(rounded([...eye, ...target]), kind).to.eql(expected);
    });
  });
});
