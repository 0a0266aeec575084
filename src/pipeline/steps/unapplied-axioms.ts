import { OWL } from '../../rdf/vocabulary.js';
import { distinct, filter, group, project, sort } from '../../relation/build.js';
import { quad } from '../../relation/quads/quads.js';
import { column, expr } from '../../relation/scalar.js';
import type { Flow, Workspace } from '../flow.js';
import { owl, rdf } from '../vocabulary.js';
import { isAmong } from './term-tests.js';

/** Declarations, annotations, and the parts of an axiom that another term names. All else in OWL states something. */
const notAxioms: readonly string[] = `
  Ontology Class Thing NamedIndividual DataRange ObjectProperty DatatypeProperty AnnotationProperty OntologyProperty
  versionIRI versionInfo priorVersion backwardCompatibleWith incompatibleWith deprecated DeprecatedClass DeprecatedProperty
  Axiom Annotation annotatedSource annotatedProperty annotatedTarget
  Restriction onProperty onProperties onClass onDataRange onDatatype members distinctMembers
  sourceIndividual assertionProperty targetIndividual targetValue`
  .trim()
  .split(/\s+/)
  .map(owl);

const swrlRule = '<http://www.w3.org/2003/11/swrl#Imp>';

const remedies: Readonly<Record<string, string>> = {
  [owl('imports')]: 'Give it each imported ontology as a file.',
  [owl('sameAs')]: '@smush applies the owl:sameAs links among the quads.',
};

/** A sentence on the OWL in a schema, of which RDFS concludes nothing. Undefined where there is none. */
export async function unappliedAxioms(schema: Flow, { dialect, query }: Workspace): Promise<string | undefined> {
  const { text } = dialect;
  const { s, p, o } = quad;
  const stated = project(schema.relation, {
    s,
    o,
    kind: expr`CASE WHEN ${p} = ${text(rdf('type'))} THEN ${o} ELSE ${p} END`,
  });
  const kind = column('kind');
  const isOwl = expr`${kind} LIKE ${text(`<${OWL}%`)} OR ${kind} = ${text(swrlRule)}`;
  const axioms = filter(distinct(stated), expr`(${isOwl}) AND NOT (${isAmong(kind, notAxioms, dialect)})`);
  const rows = await query(
    sort(group(axioms, ['kind'], { axioms: 'count(*)' }), [expr`${column('axioms')} DESC`, kind]),
  );
  if (rows.length === 0) return undefined;
  const counts = rows.map(({ kind, axioms }) => `${shortName(String(kind))} (${axioms})`);
  return [
    `@infer applies only RDFS, and not these axioms of its schema: ${counts.join(', ')}.`,
    ...rows.flatMap(({ kind }) => remedies[String(kind)] ?? []),
  ].join(' ');
}

const shortName = (term: string): string => (term === swrlRule ? 'swrl:Imp' : `owl:${term.slice(OWL.length + 1, -1)}`);
