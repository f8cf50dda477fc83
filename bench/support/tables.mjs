export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

export const verdict = (met) => (met ? 'met' : '**missed**');

/** `filters` narrow a run, for tuning, to the names that hold one of the words, if any do. */
export function among(names, filters) {
  const chosen = names.filter((name) => filters.some((word) => name.includes(word)));
  return chosen.length > 0 ? chosen : names;
}
