export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export const insertAt = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** The edits must not overlap. Those at one place keep their order. */
export function editText(text: string, edits: readonly Edit[]): string {
  const sorted = [...edits].sort((left, right) => left.start - right.start || left.end - right.end);
  const pieces = sorted.map((edit, at) => text.slice(sorted[at - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join('') + text.slice(sorted.at(-1)?.end ?? 0);
}
