/** Gives each name back, with a number added if it was given before. */
export function uniqueNames(separator: string): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    let [unique, count] = [name, counts.get(name) ?? 1];
    while (counts.has(unique)) unique = `${name}${separator}${++count}`;
    counts.set(name, count).set(unique, counts.get(unique) ?? 1);
    return unique;
  };
}
