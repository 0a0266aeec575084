/** Lines of a file that are no records. */
export interface LeftOut {
  /** The first that is not blank, and its text. */
  readonly line: number;
  readonly text: string;
  /** How many are not blank. */
  readonly count: number;
}

const mostFiles = 20;

/** Undefined if all the lines are blank. */
export function leftOutOf(lines: readonly string[], firstLine: number, separator: string): LeftOut | undefined {
  const isFilled = (line: string): boolean => /[^\s"]/.test(line.replaceAll(separator, ''));
  const at = lines.findIndex(isFilled);
  return at < 0 ? undefined : { line: firstLine + at, text: lines[at] as string, count: lines.filter(isFilled).length };
}

function describe({ line, text, count }: LeftOut, where: string): string {
  const lines = count === 1 ? `line ${line}, ${where}, is` : `${count} lines ${where}, from line ${line}, are`;
  return `${lines} left out: ${JSON.stringify(text.slice(0, 80))}`;
}

/** One sentence for each file of which something was left out. The pieces of a file, by `origins`, share theirs. */
export function describeLeftOut(
  files: readonly {
    readonly path: string;
    readonly head: { readonly titles?: LeftOut; readonly spaced?: boolean };
    readonly footer?: LeftOut;
  }[],
  origins: Readonly<Record<string, string>> = {},
): string[] {
  const all = files.flatMap(({ path, head: { titles, spaced }, footer }) => {
    const parts = [
      titles && describe(titles, 'above the header'),
      spaced && 'the space after each separator is left out, as in the first row',
      footer && describe(footer, 'under the table'),
    ].filter(Boolean);
    return parts.length > 0 ? [`In ${origins[path] ?? path}, ${parts.join('; ')}.`] : [];
  });
  const sentences = [...new Set(all)];
  if (sentences.length <= mostFiles + 1) return sentences;
  return [...sentences.slice(0, mostFiles), `The like is left out of ${sentences.length - mostFiles} more files.`];
}
