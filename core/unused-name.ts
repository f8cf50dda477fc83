/** The first of `name(1)`, `name(2)`, … that none of `others` has. */
export function unusedName(
  others: readonly { name: string }[],
  name: (count: number) => string,
): string {
  const taken = new Set(others.map((other) => other.name));
  let count = 1;
  while (count <= taken.size && taken.has(name(count))) count++;
  return name(count);
}
