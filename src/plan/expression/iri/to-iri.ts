import { hasScheme } from '../../../mapping/check-constants.js';
import { expr, type Scalar } from '../../../relation/scalar.js';
import type { ExpressionContext } from '../context.js';
import { cases, type Primitives, primitives, when } from '../primitives.js';
import { textSql, varying } from '../text.js';
import type { Value, Variant } from '../value.js';
import { only } from '../variants.js';
import { isIri, isIriSql, plainIri, scheme } from './iri-syntax.js';

/** For each way that a relative reference can start, the part of the base that goes before it (RFC 3986, 5.2.2). */
export function baseParts(base: string): (readonly [start: string, part: string])[] {
  const [, protocol = '', host = '', path = '', query = ''] =
    /^([^:]*:)(\/\/[^/?#]*)?([^?#]*)(\?[^#]*)?/.exec(base) ?? [];
  const folder = host && !path ? '/' : path.slice(0, path.lastIndexOf('/') + 1);
  return [
    ['//', protocol],
    ['/', protocol + host],
    ['\\?', protocol + host + path],
    ['(?:#|$)', protocol + host + path + query],
    ['', protocol + host + folder],
  ];
}

function withoutDotSegments(iri: Scalar, ops: Primitives): Scalar {
  const part = (group: number): Scalar => ops.group(iri, '(?s)\\A([^:]*:(?://[^/?#]*)?/?)([^?#]*)(.*)', group);
  const segments = ops.split(ops.replaceAll(part(2), '((?:\\A|/)\\.\\.?)\\z', '$1/'), '/');
  const path = ops.fold(segments, "''", (kept, segment) =>
    cases(
      [
        [expr`${segment} = '.'`, kept],
        [expr`${segment} = '..'`, ops.replaceAll(kept, '/[^/]*\\z', '')],
      ],
      expr`${kept} || '/' || ${segment}`,
    ),
  );
  return when(ops.finds(iri, '[/:]\\.\\.?(?:[/?#]|\\z)'), expr`${part(1)} || substr(${path}, 2) || ${part(3)}`, iri);
}

function againstBase(reference: Scalar, base: string, { relativeIris }: ExpressionContext, ops: Primitives): Scalar {
  if (relativeIris === 'append') return expr`${ops.text(base)} || ${reference}`;
  const part = cases(baseParts(base).map(([start, kept]) => [ops.finds(reference, `\\A${start}`), ops.text(kept)]));
  return ops.bind(expr`${part} || ${reference}`, (iri) => withoutDotSegments(iri, ops));
}

/** The valid, absolute IRI that a text stands for. */
export function toIri(source: Variant, column: string | undefined, context: ExpressionContext): Value {
  const { scope, base } = context;
  const ops = primitives(scope.dialect);
  const text = textSql(source.text, ops);
  const iri = { type: { kind: 'iri' }, needsNoEscape: true } as const;
  const isPlain = ops.matches(text, plainIri);
  const staysAsItIs =
    typeof source.text === 'string'
      ? isIri(source.text)
      : scope.never(expr`NOT ${isPlain}`) || scope.never(expr`NOT ${isIriSql(text, ops)}`);
  if (staysAsItIs)
    return only({ ...iri, text: source.text, determines: source.determines, uniqueToRow: source.uniqueToRow });

  const isAbsolute = ops.finds(text, `\\A${scheme}`);
  const absolute = base === undefined ? text : when(isAbsolute, text, againstBase(text, base, context, ops));
  const checked = ops.bind(absolute, (candidate) => when(isIriSql(candidate, ops), candidate));
  const prefix = typeof source.text !== 'string' && hasScheme(source.text.prefix) ? source.text.prefix : '';
  const whole = when(isPlain, text, checked);
  const sql = scope.define(prefix ? expr`substr(${whole}, ${[...prefix].length + 1})` : whole);
  const reason =
    base === undefined && !prefix
      ? 'is not a valid absolute IRI (a relative one needs --base)'
      : 'does not make a valid IRI';
  const fault = { when: expr`${sql} IS NULL AND ${text} IS NOT NULL`, value: text, column, reason };
  return only({ ...iri, text: prefix ? { prefix, sql, suffix: '' } : varying(sql) }, [fault]);
}
