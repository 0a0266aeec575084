import type { Place } from '../../errors/quadrille-error.js';
import { call, expressionKey, named } from '../build-expression.js';
import { absoluteIri } from '../check-constants.js';
import { checkLimit } from '../limits.js';
import type { LogicalSource } from '../logical-source.js';
import type { Expression, Mapping, MappingDocument } from '../mapping.js';
import { invalidMapping, unsupported } from '../mapping-errors.js';
import type { ParseOptions } from '../parse-options.js';
import { parseTemplate } from '../parse-template.js';
import { delimitedName } from '../sql-identifier.js';
import { buildParser } from './build-parser.js';
import { type GrammarRule, ParseContext, type Pattern, type TermReader } from './parse-context.js';
import { declaration, termRules } from './term-rules.js';
import * as t from './tokens.js';
import { tripleRules, triplesSameSubject } from './triple-rules.js';

const SM = 'tag:stardog:api:mapping:';
const sourceHint = 'End each subject block with sm:map [ sm:table "T" ] or sm:map [ sm:query "SELECT ..." ].';

/** One subject block. */
interface Block {
  readonly patterns: readonly Pattern[];
  readonly sources: readonly LogicalSource[];
  readonly place: Place;
}

/** The local name of a predicate in the `sm:` namespace. */
function directive(predicate: Expression | undefined): string | undefined {
  return predicate?.kind === 'constant' && predicate.term.value.startsWith(SM)
    ? predicate.term.value.slice(SM.length)
    : undefined;
}

function placeholder(name: string, place: Place, context: ParseContext): Expression {
  if (name === '_ROW_' || name === '_ROW_NUMBER_') return { kind: 'rowNumber' };
  if (name === '_UUID_') return context.fresh('uuidString');
  const bare = name.replace(/^#(?=.)/, '');
  const column: Expression = { kind: 'column', name: delimitedName(bare) ?? bare, match: 'lenient', place };
  return bare === name ? column : call('SMS1_HASH', [column], place);
}

/** A lone column acts as R2RML's rr:column does: it keeps its SQL type, or holds a whole IRI. */
function template(text: string, yields: 'iri' | 'string', place: Place, context: ParseContext): Expression {
  const found = parseTemplate(text, yields, (name) => placeholder(name, place, context), place);
  const [only, ...others] = found.parts;
  if (typeof only !== 'object' || only.kind !== 'column' || others.length > 0) return found;
  return yields === 'iri' ? call('IRI', [only], place) : only;
}

const terms: TermReader = {
  iri: (text, place, context) =>
    text.includes('{') ? template(text, 'iri', place, context) : named(absoluteIri(text, context.base, place)),
  blank: (label, place, context) =>
    label.includes('{') ? call('BNODE', [template(label, 'string', place, context)], place) : context.node(label),
  literal: (text, _annotated, place, context) =>
    text.includes('{') && !directive(context.predicate) ? template(text, 'string', place, context) : undefined,
};

function toBlock(all: readonly Pattern[], place: Place): Block {
  const sources = all.flatMap(({ predicate, object }): LogicalSource[] => {
    const name = directive(predicate);
    if (name === undefined || name === 'map') return [];
    if (name !== 'table' && name !== 'query') unsupported(`sm:${name}`, place, sourceHint);
    if (object.kind !== 'constant' || object.term.kind !== 'literal') {
      return invalidMapping(`sm:${name} takes a string.`, place, sourceHint);
    }
    const text = object.term.value.trim();
    return [name === 'table' ? { kind: 'table', name: text } : { kind: 'query', sql: text }];
  });
  const maps = all.filter(({ predicate }) => directive(predicate) === 'map');
  if (maps.length !== sources.length) invalidMapping('Each sm:map needs one table or one query.', place, sourceHint);
  return { patterns: all.filter(({ predicate }) => directive(predicate) === undefined), sources, place };
}

const sms1Document: GrammarRule<Block[]> = {
  name: 'sms1Document',
  impl:
    ({ ACTION, CONSUME, MANY, OR, SUBRULE }) =>
    (context) => {
      const blocks: Block[] = [];
      MANY(() =>
        OR([
          { ALT: () => SUBRULE(declaration) },
          {
            ALT: () => {
              SUBRULE(triplesSameSubject);
              const end = CONSUME(t.symbols['.']);
              ACTION(() => blocks.push(toBlock(context.takePatterns(), context.place(end))));
            },
          },
        ]),
      );
      return blocks;
    },
};

const parse = buildParser(sms1Document, [...termRules, ...tripleRules], t.vocabulary(true));

/** A block with no `sm:map` reads the CSV input, or in a SQL mapping the one source that names its subject. */
function sourceFinder(blocks: readonly Block[]): (block: Block) => readonly LogicalSource[] {
  if (blocks.every(({ sources }) => sources.length === 0)) return () => [{ kind: 'csv' }];
  const naming = new Map<string, Map<string, LogicalSource>>();
  for (const { patterns, sources } of blocks) {
    for (const key of patterns.flatMap(({ subject, object }) => [expressionKey(subject), expressionKey(object)])) {
      for (const from of sources) naming.set(key, (naming.get(key) ?? new Map()).set(JSON.stringify(from), from));
    }
  }
  return ({ patterns, sources, place }) => {
    const last = patterns.at(-1);
    if (sources.length > 0 || !last) return sources;
    const found = [...(naming.get(expressionKey(last.subject))?.values() ?? [])];
    return found.length === 1 ? found : invalidMapping('The block that ends here has no sm:map.', place, sourceHint);
  };
}

/** Blocks with one source become one mapping. */
export function parseSms1(text: string, options: ParseOptions): Omit<MappingDocument, 'language'> {
  const context = new ParseContext(text, options, terms);
  const blocks = parse(context);
  const count = blocks.reduce((sum, { patterns, sources }) => sum + patterns.length * sources.length, 0);
  checkLimit('rules', count, { file: options.file });
  const sourcesOf = sourceFinder(blocks);
  const mappings = new Map<string, Mapping & { rules: Pattern[] }>();
  for (const block of blocks) {
    for (const from of sourcesOf(block)) {
      const key = JSON.stringify(from);
      const name = from.kind === 'table' ? (delimitedName(from.name) ?? from.name) : `mapping${mappings.size + 1}`;
      const { base } = context;
      const mapping = mappings.get(key) ?? {
        name,
        from,
        steps: [],
        rules: [],
        relativeIris: 'resolve',
        base,
        place: block.place,
      };
      for (const pattern of block.patterns) mapping.rules.push(pattern);
      mappings.set(key, mapping);
    }
  }
  return { mappings: [...mappings.values()], prefixes: context.usedPrefixes() };
}
