import { describe, it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { useBrowser } from './support/site.mjs';
import { assertFirstSteps, install } from './support/consumer-project.mjs';

describe('the package, installed from git', () => {
  const chrome = useBrowser();

  it("runs the README's first example and the command", async (t) => {
    await assertFirstSteps(t, await install(`git+${pathToFileURL(process.cwd())}`), chrome);
  });
});
