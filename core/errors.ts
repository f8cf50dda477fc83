/** The kind of a `FramewellError`. Codes never change between versions. [errors.md](errors.md) explains each one. */
export type ErrorCode =
  | 'already-recording'
  | 'bad-argument'
  | 'bad-asset'
  | 'bad-sequence'
  | 'capture-failed'
  | 'closed'
  | 'conversion-failed'
  | 'cut-off'
  | 'damaged'
  | 'data-folder'
  | 'decoder-failed'
  | 'disk-full'
  | 'empty-file'
  | 'encoder-failed'
  | 'file-changed'
  | 'insecure-page'
  | 'network'
  | 'no-clip'
  | 'no-ffmpeg'
  | 'no-library'
  | 'no-package'
  | 'no-picture'
  | 'no-shaders'
  | 'not-found'
  | 'not-ready'
  | 'picture-late'
  | 'refused'
  | 'renderer-failed'
  | 'scene-failed'
  | 'server-failed'
  | 'shader-failed'
  | 'storage-failed'
  | 'too-large'
  | 'unsupported-browser'
  | 'unsupported-codec'
  | 'unsupported-container'
  | 'worker-failed'
  | 'wrong-size';

/** The class of every error that the kit throws. Its `message` names the cause and what to do about it. */
export class FramewellError extends Error {
  override readonly name = 'FramewellError';
  /** The kind of error, for a program to branch on. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Whether the network or a server's storage failed, so that a later retry may succeed. */
export function isOutage(error: unknown): boolean {
  const { code } = (error ?? {}) as Partial<FramewellError>;
  return code === 'network' || code === 'storage-failed';
}

/** Whether the file could not be fetched, as opposed to being invalid. */
export function isUnavailable(error: FramewellError | undefined): boolean {
  return isOutage(error) || error?.code === 'refused' || error?.code === 'not-found';
}

/** The message of a caught value, which need not be an Error. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export const badArgument = (message: string): FramewellError =>
  new FramewellError('bad-argument', message);
