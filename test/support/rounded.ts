/** To six decimals, and with no -0. */
export const rounded = (numbers) => numbers.map((value) => Math.round(value * 1e6) / 1e6 + 0);
