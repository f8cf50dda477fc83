import { WHOLE_TRACK, type Edit, type EditList } from '../tracks/edits.js';
import type { Moov, Trak } from './boxes.js';

// mp4box gives sample times without the edit list applied: https://github.com/gpac/mp4box.js/issues/253
export function readEdits(moov: Moov, trak: Trak): EditList {
  const precision = trak.mdia.mdhd.timescale / (moov.mvhd.timescale || 1000);
  const entries = trak.edts?.elst?.entries ?? [];
  const edits: Edit[] = [];
  let at = 0;
  for (const entry of entries) {
    const length = Math.round(entry.segment_duration * precision);
    // A fragmented file's header is written before its length is known: https://github.com/gpac/mp4box.js/issues/504
    const open = entry === entries.at(-1) && (length === 0 || moov.mvex !== undefined);
    const from = entry.media_time;
    if (from >= 0) edits.push({ at, from, to: open ? Infinity : from + length });
    at += length;
  }
  return { edits: edits.length > 0 ? edits : [{ ...WHOLE_TRACK, at }], precision };
}
