import type { VideoInfo } from '../../core/video-record.js';
import type { Log } from '../log.js';
import { RECORD, type Key, type StoredVideo } from './store.js';

const STATES = ['waiting', 'converting', 'ready', 'failed', 'kept'];
const NUMBERS = ['progress', 'size', 'added', 'queued', 'attempts', 'convertedSize'] as const;
const INFO_NUMBERS = ['width', 'height', 'duration', 'frameRate'] as const;

/** Parses stored records. A damaged record counts as absent, and is logged once. */
export class RecordReader {
  readonly #log: Log;
  readonly #logged = new Set<string>();

  constructor(log: Log) {
    this.#log = log;
  }

  parse(text: string, { owner, id }: Key): StoredVideo | undefined {
    const video = parseRecord(text, { owner, id });
    if (video || this.#logged.has(owner + id)) return video;
    this.#logged.add(owner + id);
    const line = `${id} is left out: its ${RECORD} cannot be read. Uploading it again mends that.`;
    return void this.#log(line, { level: 'error', id });
  }
}

/** Returns undefined unless the text is a valid record of this video. */
function parseRecord(text: string, { owner, id }: Key): StoredVideo | undefined {
  try {
    const video = JSON.parse(text) as StoredVideo;
    const isWhole =
      video.version === 1 &&
      video.owner === owner &&
      video.id === id &&
      typeof video.name === 'string' &&
      STATES.includes(video.state) &&
      NUMBERS.every((name) => Number.isFinite(video[name])) &&
      (video.error === null || typeof video.error === 'string') &&
      (video.warning === undefined || typeof video.warning === 'string') &&
      (video.info === null ? video.state !== 'ready' : isInfo(video.info));
    return isWhole ? video : undefined;
  } catch {
    return undefined;
  }
}

function isInfo(info: VideoInfo): boolean {
  return (
    INFO_NUMBERS.every((name) => Number.isFinite(info[name])) && typeof info.hasAudio === 'boolean'
  );
}
