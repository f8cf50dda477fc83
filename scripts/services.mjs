// Installs what the hosting tests need: Redis and nginx from Debian, and SeaweedFS from conda-forge.

import { execFileSync } from 'node:child_process';
import which from 'which';
import { ensurePrograms, SEAWEEDFS, SERVICES } from './programs.mjs';

await ensurePrograms({ 'redis-server': SERVICES.redis, nginx: SERVICES.nginx });
if (!SERVICES.seaweedfs()) {
  const conda = ['micromamba', 'mamba', 'conda'].find((name) =>
    which.sync(name, { nothrow: true }),
  );
  if (!conda) throw new Error('Install micromamba or conda, or put SeaweedFS on the PATH as weed.');
  execFileSync(conda, ['create', '-y', '-q', '-p', SEAWEEDFS, '-c', 'conda-forge', 'seaweedfs'], {
    stdio: 'inherit',
  });
}
