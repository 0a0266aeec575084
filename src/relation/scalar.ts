export type Sql = string;

/** SQL text with the columns that it uses. */
export interface OverColumns {
  readonly text: Sql;
  readonly uses: readonly string[];
}

/**
 * An expression over a row. Plain text uses no column, so a column enters only as `column(name)`, and expressions are
 * put together with `expr`. Thus nothing has to search SQL to know what it depends on.
 */
export type Scalar = Sql | OverColumns;

/** `name` must need no quotes. */
export const column = (name: string): OverColumns => ({ text: name, uses: [name] });

export const sqlOf = (scalar: Scalar): Sql => (typeof scalar === 'string' ? scalar : scalar.text);

export const usesOf = (scalar: Scalar): readonly string[] => (typeof scalar === 'string' ? [] : scalar.uses);

/** The column's name, where the scalar is a column and no more. */
export const nameOf = (scalar: Scalar): string | undefined =>
  typeof scalar !== 'string' && scalar.text === scalar.uses[0] ? scalar.text : undefined;

/** Whether it is one word, such as a column, a lambda's parameter or a number, and so costs nothing to repeat. */
export const isWord = (scalar: Scalar): boolean => /^\w+$/.test(sqlOf(scalar));

/** Each once, in the order of their first places. */
export const distinctScalars = <Item extends Scalar>(scalars: readonly Item[]): Item[] => [
  ...new Map(scalars.map((scalar) => [sqlOf(scalar), scalar])).values(),
];

/** A template tag. A list stands for its items with commas between them. From plain text alone comes plain text. */
export function expr<Part extends Scalar = Sql>(
  pieces: TemplateStringsArray,
  ...parts: readonly (Part | Sql | number | bigint | readonly (Part | Sql)[])[]
): Part | Sql {
  const scalars = parts.map((part): Scalar => {
    if (typeof part === 'number' || typeof part === 'bigint') return String(part);
    return Array.isArray(part) ? separated(part, ', ') : (part as Scalar);
  });
  const text = scalars.reduce<Sql>((start, scalar, at) => start + sqlOf(scalar) + pieces[at + 1], pieces[0] as Sql);
  return madeOf(text, scalars) as Part | Sql;
}

export const separated = <Part extends Scalar>(parts: readonly Part[], separator: Sql): Part | Sql =>
  madeOf(parts.map(sqlOf).join(separator), parts) as Part | Sql;

function madeOf(text: Sql, parts: readonly Scalar[]): Scalar {
  const using = parts.filter((part) => typeof part !== 'string');
  const [first] = using;
  if (!first) return text;
  const isShared = using.every(({ uses }) => uses === first.uses);
  return { text, uses: isShared ? first.uses : [...new Set(using.flatMap(({ uses }) => uses))] };
}
