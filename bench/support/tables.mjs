export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

export const verdict = (met) => (met ? 'met' : '**missed**');
