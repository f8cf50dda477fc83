// What Chrome has and TypeScript's DOM library lacks.

declare class MediaStreamTrackProcessor<Frame extends VideoFrame | AudioData> {
  constructor(init: { track: MediaStreamTrack; maxBufferSize?: number });
  readonly readable: ReadableStream<Frame>;
}

interface FileSystemSyncAccessHandle {
  write(bytes: AllowSharedBufferSource, options?: { at: number }): number;
  truncate(size: number): void;
  flush(): void;
  close(): void;
}

interface FileSystemFileHandle {
  createSyncAccessHandle(): Promise<FileSystemSyncAccessHandle>;
}

declare class RestrictionTarget {
  static fromElement(element: Element): Promise<RestrictionTarget>;
}

interface MediaStreamTrack {
  restrictTo?(target: RestrictionTarget): Promise<void>;
}

interface DisplayMediaStreamOptions {
  preferCurrentTab?: boolean;
}

declare function showDirectoryPicker(options: {
  mode: 'readwrite';
}): Promise<FileSystemDirectoryHandle>;
