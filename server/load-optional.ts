import { FramewellError } from '../core/errors.js';

/** Loads a feature that needs optional `packages`. If they are missing, the error says how to install them. */
export function loadOptional<T>(
  what: string,
  packages: string,
  load: () => Promise<T>,
): Promise<T> {
  return load().catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new FramewellError(
      'no-package',
      `${what}: some optional packages are missing. Run "npm install ${packages}".`,
      { cause },
    );
  });
}
