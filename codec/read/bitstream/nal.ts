/** The NAL units of an H.264 or HEVC sample, or undefined if their lengths do not add up. */
export function splitNals(sample: Uint8Array, lengthSize: number): Uint8Array[] | undefined {
  const nals = [];
  let at = 0;
  while (at + lengthSize < sample.length) {
    let length = 0;
    for (const end = at + lengthSize; at < end; at++) length = length * 256 + sample[at];
    // Some cameras pad a sample with zeros.
    if (length === 0) return sample.subarray(at).some(Boolean) ? undefined : nals;
    if (at + length > sample.length) return undefined;
    nals.push(sample.subarray(at, (at += length)));
  }
  return nals;
}

export function splitAtStartCodes(bytes: Uint8Array): Uint8Array[] {
  const nals = [];
  let start = 0;
  for (let one = bytes.indexOf(1); one >= 0; one = bytes.indexOf(1, one + 1)) {
    if (bytes[one - 1] !== 0 || bytes[one - 2] !== 0) continue;
    nals.push(bytes.subarray(start, one - 2));
    start = one + 1;
  }
  return [...nals, bytes.subarray(start)];
}

/** Removes the 3 that follows each pair of zeros to keep start codes out of a NAL unit. */
export function unescapeNal(nal: Uint8Array): Uint8Array {
  return nal.filter((byte, i) => !(byte === 3 && nal[i - 1] === 0 && nal[i - 2] === 0));
}
