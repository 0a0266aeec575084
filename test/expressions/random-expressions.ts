import fc from 'fast-check';

const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(...'aabbABé ßİ😀1.-/%"\\\n'), maxLength });
const two = (least: number, most: number) =>
  fc.integer({ min: least, max: most }).map((number) => String(number).padStart(2, '0'));
const joined = (strings: TemplateStringsArray, ...parts) =>
  fc.tuple(...parts).map((values) => String.raw({ raw: strings }, ...values));
const oneOf = fc.constantFrom;

const integers = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer({ min: -9999, max: 9999 })).map(String);
const decimals = joined`${integers}.${oneOf('0', '5', '50', '25', '001', '999')}`;
const doubles = fc.oneof(
  joined`${decimals}e${fc.integer({ min: -20, max: 20 })}`,
  decimals,
  oneOf('0', '-0', 'INF', '-INF', 'NaN'),
);
const dateTimes = joined`${oneOf('1999', '2024', '0001')}-${two(2, 3)}-${oneOf('01', '28')}T${two(0, 23)}:${oneOf('00', '59')}:${oneOf('00', '07.25', '59.500')}${oneOf('Z', '+00:00', '-05:00', '+14:00', '+05:30')}`;

const columnValues = {
  s: ['string', text(6)],
  t: ['string', text(2)],
  digits: ['string', fc.oneof(integers, oneOf('007', '+1', 'abc', '1.5'))],
  i: ['integer', integers],
  j: ['integer', integers],
  d: ['decimal', decimals],
  e: ['double', doubles],
  b: ['boolean', oneOf('true', 'false', '1', '0')],
  moment: ['dateTime', dateTimes],
  other: ['dateTime', dateTimes],
};

export const randomColumns = (rows: number) =>
  fc.record(
    Object.fromEntries(
      Object.entries(columnValues).map(([name, [type, value]]) => [
        name,
        fc
          .array(fc.option(value, { freq: 12 }), { minLength: rows, maxLength: rows })
          .map((values) => ({ type, values })),
      ]),
    ),
  );

const patterns = oneOf(
  '"a"',
  '"a+b?"',
  '"^[a-b]"',
  '"\\\\s|\\\\d"',
  '"(a|é)(.)"',
  '"[^a]$"',
  '"\\\\p{Lu}{1,2}"',
  '"\\\\."',
);
const comparators = oneOf('=', '!=', '<', '<=', '>', '>=');

const leaves = {
  integer: fc.oneof(oneOf('?i', '?j', 'xsd:integer(?digits)'), oneOf('0', '2', '(-7)')),
  exact: fc.oneof(oneOf('?i', '?d', '?d', 'xsd:decimal(?digits)'), oneOf('0.5', '10', '1.25')),
  number: fc.oneof(oneOf('?i', '?d', '?e', '?e', 'xsd:float(?d)', 'xsd:double(?digits)'), oneOf('2', '1e0', '0.1')),
  plain: oneOf('?s', '?s', '?t', '"a"', '""'),
  string: oneOf('?s', '?t', '"ab"@en', 'STRLANG(?s, "en")', 'STRLANG(?t, "de")'),
  moment: oneOf('?moment', '?other', '"2024-02-28T19:00:00-05:00"^^xsd:dateTime'),
  boolean: oneOf('?b', 'true', 'false', 'BOUND(?s)'),
  any: oneOf('?s', '?i', '?d', '?b', '?moment', '<urn:a>', '"a"@en'),
};

/**
 * Expressions whose operands have the types that SPARQL asks for, and stay within Oxigraph's numbers. Where Quadrille
 * differs on purpose (docs/values.md), the examples test it instead.
 */
function grammar(depth: number): typeof leaves {
  if (depth === 0) return leaves;
  const { integer, exact, number, plain, string, moment, boolean, any } = grammar(depth - 1);
  const choice = (name: keyof typeof leaves, of, ...forms) =>
    fc.oneof(leaves[name], joined`IF(${boolean}, ${of}, ${of})`, joined`COALESCE(${of}, ${of})`, ...forms);
  const signed = (of) => joined`${oneOf('ABS', 'CEIL', 'FLOOR', '-', '+')}(${of})`;
  const sum = (of) => joined`(${of} ${oneOf('+', '-')} (${of}))`;
  // Oxigraph fails on zero times a fraction, and on an ordering of NaN, where XPath gives 0 and false.
  // It also rounds -0.59 to 0, so the examples test ROUND below zero.
  const product = (of, by, zero = 'xsd:decimal(0)') => joined`COALESCE((${of}) * (${by}), ${oneOf(zero)})`;
  const cut = (of) => [
    joined`${oneOf('UCASE', 'LCASE')}(${of})`,
    joined`${oneOf('STRBEFORE', 'STRAFTER', 'CONCAT')}(${of}, ${of})`,
    joined`SUBSTR(${of}, ABS(${integer}) + 1${fc.oneof(oneOf('', ', 2'), joined`, ABS(${integer})`)})`,
    joined`REPLACE(${of}, ${patterns}, ${oneOf('""', '"-"', '"[$0]"')}${oneOf('', ', "i"', ', "sm"')})`,
  ];
  return {
    integer: choice(
      'integer',
      integer,
      signed(integer),
      sum(integer),
      product(integer, leaves.integer, '0'),
      joined`STRLEN(${string})`,
      joined`${oneOf('YEAR', 'MONTH', 'DAY', 'HOURS', 'MINUTES')}(${moment})`,
      joined`xsd:integer(${fc.oneof(joined`+(${exact})`, boolean)})`,
    ),
    exact: choice(
      'exact',
      exact,
      integer,
      signed(exact),
      sum(exact),
      product(exact, oneOf('?i', '3')),
      joined`ROUND(ABS(${exact}))`,
      joined`((${exact}) / ${oneOf('2', '(-8)', '0', 'IF(?b, 5, 0)')})`,
      joined`SECONDS(${moment})`,
    ),
    number: choice(
      'number',
      number,
      exact,
      signed(number),
      sum(number),
      product(number, leaves.number),
      joined`((${number}) / ?e)`,
      joined`ROUND(ABS(${number}))`,
      joined`xsd:${oneOf('float', 'double')}(${number})`,
    ),
    plain: choice(
      'plain',
      plain,
      ...cut(plain),
      joined`${oneOf('STR', 'xsd:string')}(${fc.oneof(integer, boolean, moment, plain)})`,
      joined`${oneOf('LANG', 'STR', 'ENCODE_FOR_URI')}(${string})`,
      joined`${oneOf('MD5', 'SHA1', 'SHA256', 'SHA384', 'SHA512')}(${plain})`,
      joined`TZ(${moment})`,
    ),
    string: choice(
      'string',
      string,
      plain,
      ...cut(string),
      joined`STRLANG(${plain}, ${oneOf('"en"', 'IF(?b, "DE", "en-gb")')})`,
    ),
    moment: choice('moment', moment, joined`xsd:dateTime(STR(${moment}))`, joined`xsd:dateTime(xsd:date(${moment}))`),
    boolean: choice(
      'boolean',
      boolean,
      joined`COALESCE((${number}) ${comparators} (${number}), false)`,
      ...[exact, plain, moment].map((of) => joined`((${of}) ${comparators} (${of}))`),
      joined`(${boolean} ${oneOf('&&', '||', '=')} ${boolean})`,
      joined`(!(${fc.oneof(boolean, number, plain)}))`,
      joined`((${number}) ${oneOf('IN', 'NOT IN')} (1, 2, ${number}))`,
      joined`${oneOf('CONTAINS', 'STRSTARTS', 'STRENDS')}(${string}, ${string})`,
      joined`REGEX(${string}, ${patterns}${oneOf('', ', "i"', ', "m"')})`,
      joined`LANGMATCHES(LANG(${string}), ${oneOf('"*"', '"EN"')})`,
      joined`${oneOf('isIRI', 'isBlank', 'isLiteral', 'isNumeric')}(${any})`,
      joined`sameTerm(${any}, ${any})`,
      joined`xsd:boolean(${number})`,
    ),
    any: choice(
      'any',
      any,
      exact,
      string,
      boolean,
      joined`DATATYPE(${any})`,
      joined`TIMEZONE(${moment})`,
      joined`IRI(CONCAT("urn:", ENCODE_FOR_URI(${string})))`,
      joined`xsd:${oneOf('date', 'time', 'gYear', 'gMonthDay')}(${moment})`,
    ),
  };
}

export const randomExpression = fc.oneof(...Object.values(grammar(3)));
