// Installs the npm packages if they are missing or older than the lock file. Needs only Node.

import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its own copy of the lock file as the last step of an install.
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.log('Installing the npm packages…');
  execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
}
