import { expectCode } from '../../test/support/checks.js';
import { filled, rendererContract } from '../../test/support/renderer-contract.js';
import { createRenderer } from './create-renderer.js';

const hasAdapter = Boolean(await navigator.gpu?.requestAdapter());

describe('the renderer that this machine gets', () =>
  rendererContract(hasAdapter ? 'webgpu' : '2d'));

describe('the 2D renderer', () => {
  it('says that it has no custom shaders', async () => {
    const renderer = await createRenderer(new OffscreenCanvas(8, 8), { kind: '2d' });
    await expectCode(renderer.compile(''), 'no-shaders', /WebGPU/);
    const layer = { source: filled('red'), shader: { code: '', params: {} } };
    await expectCode(() => renderer.draw([layer]), 'no-shaders');
  });
});
