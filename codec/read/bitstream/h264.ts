import { splitAtStartCodes, splitNals, unescapeNal } from './nal.js';
import type { SampleKind } from './sample-kind.js';

const SLICE = 1;
const IDR_SLICE = 5;
const SEI = 6;
const SPS = 7;
const PPS = 8;
const RECOVERY_POINT = 6;

export function classifyH264(sample: Uint8Array, avcC: Uint8Array): SampleKind {
  // Samsung phones store a whole picture, start codes and all, as one prefix unit.
  const nals = (splitNals(sample, (avcC[4] & 3) + 1) ?? []).flatMap((nal) =>
    (nal[0] & 0x1f) > IDR_SLICE ? splitAtStartCodes(nal) : [nal],
  );
  const ofType = (type: number): Uint8Array[] => nals.filter((nal) => (nal[0] & 0x1f) === type);
  if (ofType(IDR_SLICE).length > 0) return 'key';
  const slices = ofType(SLICE);
  if (slices.length === 0) return 'damaged';
  if (ofType(SEI).some(recoversAtOnce)) return 'open-key';
  // Parameter sets outlive the picture that they travel with.
  const needed = slices.some((nal) => nal[0] & 0x60) || ofType(SPS).length + ofType(PPS).length > 0;
  return needed ? 'reference' : 'disposable';
}

/** Whether an SEI marks its own picture as whole. With intra refresh, only a later one is. */
function recoversAtOnce(nal: Uint8Array): boolean {
  const bytes = unescapeNal(nal);
  let at = 1;
  const readNumber = (): number => {
    let sum = 0;
    while (bytes[at] === 255) sum += bytes[at++];
    return sum + bytes[at++];
  };
  while (at + 2 < bytes.length) {
    const type = readNumber();
    const size = readNumber();
    // A leading 1 bit is a recovery_frame_cnt of 0.
    if (type === RECOVERY_POINT) return bytes[at] >= 0x80;
    at += size;
  }
  return false;
}
