import {
  AudioStore,
  type AudioSource,
  type DecodeAudio,
} from '../../codec/read/audio/audio-store.js';
import { openBytes } from '../../codec/read/bytes/open-bytes.js';
import { FramewellError } from '../../core/errors.js';
import { locateOriginal, type Locator } from '../library/locate.js';

/** The file of an audio item, until `closed` aborts. It is opened at its first read, and again after a failure. */
export function audioSourceOf(
  src: string,
  library: Locator | undefined,
  closed: AbortSignal,
): AudioSource {
  let opening: Promise<DecodeAudio> | undefined;
  async function open(): Promise<DecodeAudio> {
    const location = await locateOriginal(src, library);
    const bytes = await openBytes(location, closed);
    const { openAudioFile } = await import('../../codec/read/audio/audio-file.js').catch(
      (cause: unknown) => {
        const message = 'The code that reads audio files could not be loaded. Reload the page.';
        throw new FramewellError('network', message, { cause });
      },
    );
    return openAudioFile(bytes, location.name ?? src, closed);
  }
  const audio = new AudioStore(async (...range) => {
    const decode = await (opening ??= open()).catch((error: Error) => {
      opening = undefined;
      throw error;
    });
    return decode(...range);
  });
  closed.addEventListener('abort', () => audio.clear());
  return { audio, closed };
}
