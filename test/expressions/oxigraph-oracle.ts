import oxigraph from 'oxigraph';
import { escapeLiteral } from '../../src/rdf/term.js';
import { XSD } from '../../src/rdf/vocabulary.js';
import { evaluateInBatches, type Problem, type Runner, type TestColumn } from './evaluate.js';

const store = new oxigraph.Store();

function sparqlTerm({ type, values }: TestColumn, row: number) {
  const value = values[row];
  if (value === null) return 'UNDEF';
  return type === 'term' ? value : `"${escapeLiteral(value)}"^^xsd:${type}`;
}

function oxigraphTerms({ expression, columns }: Problem) {
  const all = Object.values(columns);
  const rows = all[0].values.map((_, row) => `(${row} ${all.map((column) => sparqlTerm(column, row)).join(' ')})`);
  const names = Object.keys(columns).map((name) => `?${name}`);
  const solutions = store.query(`PREFIX xsd: <${XSD}> SELECT ?out {
    VALUES (?row ${names.join(' ')}) { ${rows.join(' ')} } BIND(${expression} AS ?out) } ORDER BY ?row`);
  return solutions.map((solution) => {
    const term = solution.get('out');
    if (term?.termType !== 'Literal') return term ? `<${term.value}>` : null;
    if (term.language) return `"${term.value}"@${term.language}`;
    return `"${term.value}"^^${term.datatype.value.replace(XSD, '')}`.replace(/\^\^string$/, '');
  });
}

/** Oxigraph writes floating-point numbers without an exponent. */
function byValue(term: string | null) {
  const [, text, type] = /^"(.*)"\^\^(float|double)$/.exec(term ?? '') ?? [];
  if (!type) return term;
  const number = Number(text.replace('INF', 'Infinity'));
  return `${Object.is(number, -0) ? '-0' : type === 'float' ? Math.fround(number) : number} ${type}`;
}

/** The rows in which we and Oxigraph disagree. An error and a fault both count as no value. */
export async function disagreements(runner: Runner, problems: readonly Problem[]) {
  const outcomes = await evaluateInBatches(runner, problems);
  const found = problems.flatMap((problem, at) =>
    oxigraphTerms(problem).flatMap((theirs, row) => {
      const ours = outcomes[at][row].term;
      const used = Object.entries(problem.columns).filter(([name]) => problem.expression.includes(`?${name}`));
      const cells = used.map(([name, column]) => `?${name}=${sparqlTerm(column, row)}`).join(' ');
      return byValue(ours) === byValue(theirs)
        ? []
        : [`${problem.expression} with ${cells}: ours ${ours}, Oxigraph's ${theirs}`];
    }),
  );
  return [...new Set(found)];
}
