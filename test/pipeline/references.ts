import { Store } from 'oxigraph';
import { OWL, RDF, RDFS } from '../../src/rdf/vocabulary.js';
import { sortedLines } from '../support/graphs.js';
import { asLines } from '../support/quads.js';

// Plain ways to do each step, which share no code with the SQL.

export const sameAs = `<${OWL}sameAs>`;
const prologue = `PREFIX rdf: <${RDF}> PREFIX rdfs: <${RDFS}> PREFIX e: <http://e/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> `;

export const uniqueLines = (rows: string[][]) => [...new Set(asLines(rows))];

/** Blank nodes go in as IRIs and come back, so that they keep their labels. */
function storeOf(rows: string[][]) {
  const store = new Store();
  store.load(
    asLines(rows)
      .join('\n')
      .replace(/_:(\w+)/g, '<blank:$1>'),
    { format: 'nq' },
  );
  return store;
}

const unblanked = (text: string) => text.replace(/<blank:(\w+)>/g, '_:$1');

export function smushed(rows: string[][], namespaces: string[]) {
  const parent = new Map();
  const root = (node) => (parent.has(node) ? root(parent.get(node)) : node);
  const rank = (node) =>
    [...namespaces.map((start) => `<${start}`), '<', '_'].findIndex((start) => node.startsWith(start));
  const order = (a, b) => rank(a) - rank(b) || a.length - b.length || (a < b ? -1 : 1);
  const isLink = ([s, p, o]) => p === sameAs && s !== o && !o.startsWith('"');
  for (const [s, , o] of rows.filter(isLink)) {
    const [best, other] = [root(s), root(o)].sort(order);
    if (best !== other) parent.set(other, best);
  }
  const links = rows
    .filter(isLink)
    .flatMap(([s, , o, g]) => [s, o].filter((end) => parent.has(end)).map((end) => [root(end), sameAs, end, root(g)]));
  return [...asLines(rows.filter((row) => !isLink(row)).map((row) => row.map(root))), ...uniqueLines(links)].sort();
}

const rules = {
  rdfD2: ['?p a rdf:Property', '?s ?p ?o'],
  rdfs1: ['?d a rdfs:Datatype', '?s ?p ?o BIND(DATATYPE(?o) AS ?d)'],
  rdfs2: ['?s a ?c', '?s ?p ?o', '?p rdfs:domain ?c'],
  rdfs3: ['?o a ?c', '?s ?p ?o', '?p rdfs:range ?c'],
  rdfs4a: ['?s a rdfs:Resource', '?s ?p ?o'],
  rdfs4b: ['?o a rdfs:Resource', '?s ?p ?o'],
  rdfs5: ['?s rdfs:subPropertyOf ?c', '?s rdfs:subPropertyOf ?o', '?o rdfs:subPropertyOf ?c'],
  rdfs6: ['?s rdfs:subPropertyOf ?s', '?s a rdf:Property'],
  rdfs7: ['?s ?c ?o', '?s ?p ?o', '?p rdfs:subPropertyOf ?c'],
  rdfs8: ['?s rdfs:subClassOf rdfs:Resource', '?s a rdfs:Class'],
  rdfs9: ['?s a ?c', '?s a ?o', '?o rdfs:subClassOf ?c'],
  rdfs10: ['?s rdfs:subClassOf ?s', '?s a rdfs:Class'],
  rdfs11: ['?s rdfs:subClassOf ?c', '?s rdfs:subClassOf ?o', '?o rdfs:subClassOf ?c'],
  rdfs12: ['?s rdfs:subPropertyOf rdfs:member', '?s a rdfs:ContainerMembershipProperty'],
  rdfs13: ['?s rdfs:subClassOf rdfs:Literal', '?s a rdfs:Datatype'],
};
export const ruleNames = Object.keys(rules);

/** Runs each rule as a SPARQL update until nothing is new. The schema is the default graph, and is closed too. */
export function inferred(rows: string[][], schema: string[][], excluded: string[]) {
  const store = storeOf([...rows.map(([s, p, o, g]) => [s, p, o, g || '<e:default>']), ...schema]);
  const updates = Object.entries(rules)
    .filter(([name]) => !excluded.includes(name))
    .flatMap(([, [head, premise, axiom = '']]) => {
      return [
        `INSERT { ${head} } WHERE { { ${premise} } ${axiom} }`,
        `INSERT { GRAPH ?g { ${head} } } WHERE { GRAPH ?g { ${premise} } ${axiom} }`,
      ];
    });
  for (let size = -1; size !== store.size; store.update(`${prologue}${updates.join(' ; ')}`)) size = store.size;
  store.update('CLEAR DEFAULT ; MOVE SILENT <e:default> TO DEFAULT');
  return sortedLines(unblanked(store.dump({ format: 'nq' })));
}

export function filtered(rows: string[][], expression: string) {
  const keeps = ([s, p, o, g]) => {
    const given = [s, p, o].map((term, at) => `BIND(${term.startsWith('_') ? 'BNODE()' : term} AS ?${'spo'[at]})`);
    return new Store().query(
      `${prologue}ASK { ${given.join(' ')} ${g ? `BIND(${g} AS ?c)` : ''} FILTER(${expression}) }`,
    );
  };
  return asLines(rows.filter(keeps));
}

/** Each count, as `what property value`. */
export function counted(rows: string[][]) {
  const store = storeOf(rows.map((row) => row.slice(0, 3)));
  const sizes =
    '(COUNT(*) AS ?triples) (COUNT(DISTINCT ?s) AS ?distinctSubjects) (COUNT(DISTINCT ?o) AS ?distinctObjects)';
  const queries = [
    `SELECT ${sizes} (COUNT(DISTINCT ?p) AS ?properties) { ?s ?p ?o }`,
    'SELECT (COUNT(DISTINCT ?s) AS ?entities) { ?s ?p ?o FILTER(!STRSTARTS(STR(?s), "blank:")) }',
    'SELECT (COUNT(DISTINCT ?o) AS ?classes) { ?s a ?o }',
    `SELECT ?what ${sizes} { ?s ?what ?o } GROUP BY ?what`,
    'SELECT ?what (COUNT(*) AS ?entities) { ?s a ?what } GROUP BY ?what',
  ];
  const facts = (row) =>
    [...row]
      .filter(([name]) => name !== 'what')
      .map(([name, { value }]) => unblanked(`${row.get('what') ?? 'all'} ${name} ${value}`));
  return queries.flatMap((query) => store.query(query).flatMap(facts)).sort();
}
