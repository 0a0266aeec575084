import { createHash } from 'node:crypto';
import { dateTime, decimal, double, example, integer, no, yes } from './example.js';

const x = { kind: 'column', name: 'x', match: 'exact' } as const;
const base = 'http://a/b/c/d;p?q';
const invalidIri = /valid.* IRI/;
const nines = '9'.repeat(38);
const tooLong = /more than 38 digits/;
const xsd = 'http://www.w3.org/2001/XMLSchema#';

const iris = [
  example('template("http://e/{x}")', [
    ['a-1', '<http://e/a-1>'],
    [null, null],
  ]),
  example('template("http://e/{x}")', [
    ['Zürich Süd', '<http://e/Zürich%20Süd>'],
    ['Zürich (Süd)!', '<http://e/Zürich%20%28Süd%29%21>'],
    ['a/b?c#d%20~*+', '<http://e/a%2Fb%3Fc%23d%2520~%2A%2B>'],
    ['é%C3%A9+😀', '<http://e/é%25C3%25A9%2B😀>'],
    ['é\u0085\ue000\ufffd\n', '<http://e/é%C2%85%EE%80%80%EF%BF%BD%0A>'],
  ]),
  example(
    'template("http://e/n/{x}")',
    [
      ['5', '<http://e/n/5>'],
      [null, null],
    ],
    { type: 'integer' },
  ),
  example('template("http://e/{x}")', [['2020-01-02 03:04:05', '<http://e/2020-01-02T03%3A04%3A05>']], {
    type: 'dateTime',
  }),
  example('template("http://e/{x}/{y}.html")', [
    ['a', 'b c', '<http://e/a/b%20c.html>'],
    ['a', null, null],
  ]),
  example('template("http://e:{x}/")', [
    ['80', '<http://e:80/>'],
    ['eighty', invalidIri],
  ]),
  example(
    'template("http://e/{x}")',
    [
      ['a/é', '<http://e/a/é>'],
      ['a b', invalidIri],
    ],
    { percentEncode: false },
  ),
  example('template("p/{x}")', [['a b', '<http://a/b/c/p/a%20b>']], { base }),
  example('template("../{x}")', [['g', '<http://a/b/g>']], { base }),
  example('template("{x}")', [['http://e/', '<http://e/base#http%3A%2F%2Fe%2F>']], {
    base: 'http://e/base#',
    relativeIris: 'append',
  }),
  example('template("p/{x}")', [['a', /--base/]]),
  example({ kind: 'template', yields: 'string', parts: ['to ', x] }, [['a@b.org', '"to a@b.org"']]),
  example('IRI(?x)', [
    ['http://e/a', '<http://e/a>'],
    ['urn:é:1', '<urn:é:1>'],
    ['http://[::1]:80/%2F', '<http://[::1]:80/%2F>'],
    ...[
      'http://e/a b',
      'http://e/>',
      'http://e/%zz',
      'http://e/%2',
      'http://e/#a#b',
      'http://e/[',
      'http://e/\n',
      'a',
      '',
    ].map((text) => [text, invalidIri]),
  ]),
  // RFC 3986, section 5.4.
  example(
    'IRI(?x)',
    Object.entries({
      g: 'http://a/b/c/g',
      './g': 'http://a/b/c/g',
      '/g': 'http://a/g',
      '//g': 'http://g',
      '?y': 'http://a/b/c/d;p?y',
      '#s': 'http://a/b/c/d;p?q#s',
      '': base,
      '.': 'http://a/b/c/',
      '..': 'http://a/b/',
      '../..': 'http://a/',
      '../../../g': 'http://a/g',
      'g/../h?a/../b': 'http://a/b/c/h?a/../b',
      'g:h': 'g:h',
    }).map(([reference, iri]) => [reference, `<${iri}>`]),
    { base },
  ),
  example(
    'IRI(?x)',
    [
      ['a/../b', '<http://e/a/../b>'],
      ['a b', invalidIri],
    ],
    { base: 'http://e/', relativeIris: 'append' },
  ),
  example('IRI(CONCAT("http://é/", ?x))', [
    ['a', '<http://é/a>'],
    ['a b', invalidIri],
  ]),
  example('BNODE(?x)', [['a1', '_:bsource_a1']]),
  example('BNODE(?x)', [
    ['a1', '_:bsource_a1'],
    ['a b', '_:bsource__612062'],
    ['a/b', '_:bsource__612F62'],
    ['_612062', '_:bsource__5F363132303632'],
    ['', '_:bsource_'],
  ]),
];

const exact = { type: 'decimal' } as const;
const arithmetic = [
  example(
    '?x * ?y + 1',
    [
      ['19.99', '3', decimal('60.97')],
      ['-0.5', '2', decimal('0')],
      [null, '1', null],
    ],
    exact,
  ),
  example(
    '?x + ?y',
    [
      ['0.1', '0.2', decimal('0.3')],
      [`0.${'0'.repeat(36)}1`, '1', decimal(`1.${'0'.repeat(36)}1`)],
      [nines, '-1', decimal(`${nines.slice(1)}8`)],
      [nines, '1', tooLong],
      [nines, '0.1', tooLong],
      [`${nines}99`, '1', tooLong],
    ],
    exact,
  ),
  example(
    '?x * ?y',
    [
      ['9223372036854775807', '9223372036854775807', integer('85070591730234615847396907784232501249')],
      ['-3', '4', integer('-12')],
      [nines, '10', tooLong],
      [nines, nines, tooLong],
    ],
    { type: 'integer' },
  ),
  example(
    '?x - ?y',
    [
      ['-9223372036854775808', '1', integer('-9223372036854775809')],
      ['5', '5', integer('0')],
    ],
    { type: 'integer' },
  ),
  example(
    '?x / ?y',
    [
      ['1', '3', decimal('0.333333333333333333')],
      ['-7', '2', decimal('-3.5')],
      ['0', '-2', decimal('0')],
      ['1', '0', /zero/],
      [null, '0', null],
    ],
    { type: 'integer' },
  ),
  example(
    '?x / ?y',
    [
      ['1', '0.333333333333333333', decimal('3.000000000000000003')],
      [`1${'0'.repeat(30)}`, '-7', decimal('-142857142857142857142857142857.14285714')],
      ['0.00000000000000000000006', '2', decimal('0.00000000000000000000003')],
      [nines, '0.1', tooLong],
      [nines, '0', /zero/],
      [`${nines.slice(1)}8`, nines, decimal('0.999999999999999999')],
    ],
    exact,
  ),
  example('ROUND(?x / ?y * 100)', [['2', '3', decimal('67')]], { type: 'integer' }),
  example(
    '?x / ?y',
    [
      ['1', '0', double('INF')],
      ['1', '-0', double('-INF')],
      ['0', '0', double('NaN')],
      ['1', '8', double('1.25E-1')],
    ],
    { type: 'double' },
  ),
  example('1/0', null),
  example('?x + 1', [
    ['5', /is a string, and \+ needs a number: cast it, as in xsd:decimal\(\?x\)/],
    [null, null],
  ]),
  example(
    '-?x',
    [
      ['0', decimal('0')],
      ['-1.5', decimal('1.5')],
      ['2', decimal('-2')],
    ],
    exact,
  ),
  example(
    'ROUND(?x)',
    [
      ['2.5', decimal('3')],
      ['-2.5', decimal('-2')],
      ['-2.51', decimal('-3')],
      ['-0.4', decimal('0')],
    ],
    exact,
  ),
  example(
    'FLOOR(?x)',
    [
      [`-${nines.slice(5)}.00001`, decimal(`-1${'0'.repeat(33)}`)],
      ['0.9', decimal('0')],
    ],
    exact,
  ),
  example(
    'CEIL(?x)',
    [
      ['-0.5', double('-0.0E0')],
      ['1e300', double('1.0E300')],
      ['1.1', double('2.0E0')],
      ['nan', double('NaN')],
    ],
    { type: 'double' },
  ),
];

const logic = [
  example('COALESCE(xsd:integer(?x), 0)', [
    ['5', integer('5')],
    ['abc', integer('0')],
    [null, integer('0')],
  ]),
  example('COALESCE(xsd:integer(?x), xsd:boolean(?x))', [
    ['5', integer('5')],
    ['true', yes],
    ['abc', /xsd:boolean/],
  ]),
  example('COALESCE(xsd:integer(?x))', [['abc', null]]),
  example('COALESCE()', null),
  example('BOUND(xsd:integer(?x))', [
    ['5', yes],
    ['abc', no],
    [null, no],
  ]),
  example('IF(?x = "n/a", 1/0, xsd:integer(?x))', [
    ['n/a', null],
    ['5', integer('5')],
    ['abc', /xsd:integer/],
    [null, null],
  ]),
  example('IF(?x, <urn:a>, IF(?y, 1, "b"@en))', [
    ['a', '', '<urn:a>'],
    ['', 'a', integer('1')],
    ['', '', '"b"@en'],
  ]),
  example('xsd:boolean(?x) || xsd:boolean(?y)', [
    ['abc', 'true', yes],
    ['abc', 'false', /xsd:boolean/],
    [null, 'false', null],
  ]),
  example('xsd:boolean(?x) && xsd:boolean(?y)', [
    ['abc', 'false', no],
    ['true', 'abc', /xsd:boolean/],
  ]),
  example('!<urn:a>', /neither true nor false/),
  example('!"abc"^^xsd:integer', yes),
  example('?x = 5', [['5', /cast it/]]),
  example('?x > "2020-01-01"^^xsd:date', [['2021-01-01', /cast it, as in xsd:date\(\?x\)/]]),
  example('?x IN ("a", "b", ?y)', [
    ['b', null, yes],
    ['c', 'c', yes],
    ['c', 'd', no],
    ['c', null, null],
  ]),
  example(
    '?x NOT IN (1, 2.0)',
    [
      ['2', no],
      ['3', yes],
    ],
    { type: 'integer' },
  ),
  example(
    '?x < ?y',
    [
      [`${nines}.1`, `${nines}.2`, yes],
      ['-10', '-9.5', yes],
      ['-1', '-1.5', no],
      ['9', '10', yes],
      ['-0.1', '0', yes],
    ],
    exact,
  ),
  example(
    '?x != ?y',
    [
      ['nan', 'nan', yes],
      ['0', '-0', no],
      ['nan', null, null],
    ],
    { type: 'double' },
  ),
  example(
    '?x = ?y',
    [
      ['2024-03-01 00:30:00+01', '2024-02-29 23:30:00+00', yes],
      ['2024-01-01 00:00:00', '2024-01-01 00:00:00+00', yes],
      ['2024-01-01 00:00:00.1+00', '2024-01-01 00:00:00+00', no],
    ],
    { type: 'dateTime' },
  ),
  example('?x >= ?y', [['nan', '1', no]], { type: 'double' }),
  example(
    '?x < ?y',
    [
      ['0044-03-15 BC', '0010-01-01 BC', yes],
      ['12020-01-01', '9999-01-01', no],
    ],
    { type: 'date' },
  ),
  example(
    '?x < ?y',
    [
      ['PT59M', 'PT1H', yes],
      ['P1M', 'P30D', /no order/],
    ],
    { type: 'duration' },
  ),
];

const strings = [
  example('CONCAT("<", ?x, " ", ?y, ">")', [
    ['a"b\\c\nd', "it's $1", '"<a"b\\c\nd it\'s $1>"'],
    ['a', null, null],
  ]),
  example('CONCAT(?x, "!")', [['1.50', '"1.5!"']], exact),
  example('CONCAT(STRLANG(?x, ?y), "!"@en)', [
    ['a', 'EN', '"a!"@en'],
    ['a', 'de', '"a!"'],
    ['a', 'en us', /language tag/],
    ['a', null, null],
  ]),
  example('CONCAT(<urn:a>)', /is an IRI.*use STR/),
  example('UCASE(?x)', [
    ['straße', '"STRASSE"'],
    ['ﬁnǰ ß', '"FINJ̌ SS"'],
    ['abc', '"ABC"'],
  ]),
  example('LCASE(?x)', [
    ['ΟΔΟΣ ΣΑΣ.', '"οδος σας."'],
    ['İ', '"i̇"'],
  ]),
  example('SUBSTR(?x, xsd:integer(?y), xsd:integer(?z))', [
    ['a😀cd', '2', '2', '"😀c"'],
    ['abcd', '0', '2', '"a"'],
    ['abcd', '-1', '1', '""'],
    ['abcd', '2', '-1', '""'],
    ['abcd', '2', nines, '"bcd"'],
    ['abcd', '1', null, null],
  ]),
  example('SUBSTR(?x, 2)', [['12345', '"2345"']], { type: 'integer' }),
  example('STRBEFORE(STRLANG(?x, "en"), ?y)', [
    ['abc', 'b', '"a"@en'],
    ['abc', 'z', '""'],
    ['abc', '', '""@en'],
  ]),
  example('STRAFTER("abc"@en, "b"@cy)', /another language/),
  example('ENCODE_FOR_URI(?x)', [['é ~*+', '"%C3%A9%20~%2A%2B"']]),
  example('LANGMATCHES(?x, ?y)', [
    ['en-GB', 'EN', yes],
    ['eng', 'en', no],
    ['', '*', no],
    ['de', '*', yes],
  ]),
  ...['md5', 'sha1', 'sha256', 'sha384', 'sha512'].map((name) =>
    example(`${name}(?x)`, [
      ['é', `"${createHash(name).update('é').digest('hex')}"`],
      [null, null],
    ]),
  ),
  example({ kind: 'call', name: 'SMS1_HASH', arguments: [x] }, [
    [
      'Ford',
      `"${BigInt(`0x${createHash('sha1').update('Ford').digest('hex')}`)
        .toString(32)
        .padStart(32, '0')}"`,
    ],
  ]),
];

const patterns = [
  example('REGEX(?x, "^a.c$")', [
    ['abc', yes],
    ['a😀c', yes],
    ['abc\n', no],
    ['a\rc', no],
  ]),
  example('REGEX(?x, "^É . b$", "imsx")', [
    ['z\né\nB\n', yes],
    ['é  b', no],
  ]),
  example('REGEX(?x, "a.b", "q")', [
    ['a.b', yes],
    ['axb', no],
  ]),
  example('REPLACE(?x, "[a-z-[aeiou]]|[^\\\\w&&]", "")', [['quite_é & so!', '"uie_é&o"']]),
  example('REPLACE(?x, "[\\\\W\\\\d]+", "-")', [['é 1٣b', '"é-b"']]),
  example('REPLACE(?x, "(a)(b)?", "$21\\\\$\\\\\\\\$1$5")', [['ab a', '"b1$\\a 1$\\a"']]),
  example('REPLACE(?x, "(a)", ?y)', [
    ['bab', '<$11\\$>', '"b<a1$>b"'],
    ['bab', '5', '"b5b"'],
    ['bab', '$', /stands for nothing/],
    ['bab', null, null],
  ]),
  example('REPLACE(?x, ".", "$", "q")', [['a.b', '"a$b"']]),
  example('REPLACE(?x, "^0*", "#")', [
    ['007', '"#7"'],
    ['7', '"#7"'],
  ]),
  example('REPLACE(?x, "\\\\bb", "\\"")', [['ab b', '"ab ""']]),
];

const moments = { type: 'dateTime' } as const;
const parts =
  'CONCAT(YEAR(?x), " ", MONTH(?x), " ", DAY(?x), " ", HOURS(?x), " ", MINUTES(?x), " ", SECONDS(?x), " ", TZ(?x))';
const terms = [
  example(
    parts,
    [
      ['2011-01-10 14:05:03.815-05', '"2011 1 10 14 5 3.815 -05:00"'],
      ['0044-03-15 00:00:00 BC', '"-43 3 15 0 0 0 "'],
      ['12020-12-01 23:59:10+00', '"12020 12 1 23 59 10 Z"'],
    ],
    moments,
  ),
  example(
    'TIMEZONE(?x)',
    [
      ['2011-01-10 14:45:13-05:30', '"-PT5H30M"^^dayTimeDuration'],
      ['2011-01-10 14:45:13+00', '"PT0S"^^dayTimeDuration'],
      ['2011-01-10 14:45:13', /no time zone/],
    ],
    moments,
  ),
  example('YEAR(?x)', [['2024-03-09', /cast it/]]),
  example('NOW()', dateTime('2024-03-09T10:00:00Z')),
  example('?_ROW_NUMBER_ * 2', [
    ['a', integer('2')],
    ['b', integer('4')],
  ]),
  example(
    '?x',
    [
      ['<urn:a>', '<urn:a>'],
      ['_:b', '_:b'],
      ['"a\\"b\\\\n\\n"@en', '"a"b\\n\n"@en'],
      ['""', '""'],
      [`"01"^^<${xsd}int>`, '"01"^^int'],
      ['', null],
    ],
    { type: 'term' },
  ),
  example(
    '?x > 5',
    [
      [`"06"^^<${xsd}byte>`, yes],
      [`"5.0"^^<${xsd}double>`, no],
      [`"600"^^<${xsd}byte>`, /invalid/],
      ['<urn:a>', /an IRI/],
    ],
    { type: 'term' },
  ),
  example(
    'sameTerm(?x, ?y)',
    [
      [`"1"^^<${xsd}int>`, `"01"^^<${xsd}int>`, no],
      ['"a"@en', '"a"@en', yes],
      ['"urn:a"', '<urn:a>', no],
    ],
    { type: 'term' },
  ),
];

export const functionExamples = {
  'IRIs and blank nodes': iris,
  arithmetic,
  'logic and comparison': logic,
  strings,
  'regular expressions': patterns,
  'dates and terms': terms,
};
