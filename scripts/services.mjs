// Installs what the hosting tests need: Redis and nginx from Debian, and SeaweedFS from conda-forge.

import { ensurePrograms, installFromConda, SEAWEEDFS, SERVICES } from './programs.mjs';

await ensurePrograms({ 'redis-server': SERVICES.redis, nginx: SERVICES.nginx });
if (!SERVICES.seaweedfs()) installFromConda(SEAWEEDFS, 'seaweedfs');
