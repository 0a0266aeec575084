import { distinctScalars, expr, type Scalar } from '../../../relation/scalar.js';
import { cases, type Primitives, when } from '../primitives.js';
import type { TextOrigin, Value, Variant } from '../value.js';
import { xsdName } from '../variants.js';

/** For the functions whose other arguments only say what to look for, or what to call the result. */
const copiedArguments: Readonly<Record<string, readonly number[]>> = {
  REPLACE: [0, 2],
  STRBEFORE: [0],
  STRAFTER: [0],
  STRLANG: [0],
  STRDT: [0],
  IF: [1, 2],
};

const isText = ({ type }: Variant): boolean => (xsdName(type) ?? 'string') === 'string';

function originOf(input: string | Value): TextOrigin {
  if (typeof input === 'string') return { cells: [], writesPoint: input.includes('.') };
  const texts = input.variants.filter(isText).map(({ text }) => text);
  const { cells, writesPoint } = (texts.length > 0 && input.origin) || {
    cells: texts.flatMap((text) => (typeof text === 'string' ? [] : text.sql)),
    writesPoint: texts.some((text) => typeof text === 'string' && text.includes('.')),
  };
  const hasFraction = input.variants.some(({ type }) => /^(?:decimal|float|double)$/.test(xsdName(type) ?? ''));
  return { cells, writesPoint: writesPoint || hasFraction };
}

/** Of the text that a template, a cast or the function `name` makes of its inputs. */
export function textOrigin(inputs: readonly (string | Value)[], name = ''): TextOrigin {
  const origins = inputs.filter((_, at) => copiedArguments[name]?.includes(at) ?? true).map(originOf);
  return {
    cells: distinctScalars(origins.flatMap(({ cells }) => cells)),
    writesPoint: origins.some(({ writesPoint }) => writesPoint),
  };
}

/** The cells as one text, which is never NULL. */
export const cellsText = ({ cells }: TextOrigin): Scalar => expr`concat_ws(' ', ${cells.length > 0 ? cells : "''"})`;

const pointedDigits = (text: Scalar, ops: Primitives): Scalar => ops.group(text, '[\\d.]*\\.\\d+', 0);

/** True where the text has a point that no cell can have given: its digits do not stand so, whatever lay between them. */
export function hasOwnPoint(text: Scalar, origin: TextOrigin, ops: Primitives): Scalar {
  const cells = cellsText(origin);
  return cases(
    [
      [expr`NOT contains(${text}, '.')`, 'false'],
      [expr`NOT contains(${cells}, '.')`, 'true'],
    ],
    expr`NOT contains(${ops.replaceAll(cells, '[^\\d.,]', '')}, ${pointedDigits(text, ops)})`,
  );
}

/** True where the cells have the text's digits with something else between them, which the mapping may have made a point. */
export function mayHaveOwnPoint(text: Scalar, origin: TextOrigin, ops: Primitives): Scalar {
  // A point beside letters, as in `12 Fr. 50`, is no thousands mark.
  const parted = ops.replaceAll(cellsText(origin), '\\D*\\p{L}\\D*|[^\\d.]+', ' ');
  return when(
    expr`contains(${text}, '.')`,
    expr`contains(${parted}, replace(${pointedDigits(text, ops)}, '.', ' '))`,
    'false',
  );
}
