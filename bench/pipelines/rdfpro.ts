import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { benchFolder, projectRoot } from '../harness/suite.js';

/** The newest RDFpro on Maven Central, with the parsers of the Sesame release that it was built on. */
const artifacts = [
  'eu.fbk.rdfpro:rdfpro-core:0.4.1',
  ...['nquads', 'ntriples', 'turtle', 'datatypes', 'languages'].map(
    (name) => `org.openrdf.sesame:sesame-rio-${name}:2.8.4`,
  ),
];

const coordinates = (artifact: string): string =>
  ['groupId', 'artifactId', 'version'].map((tag, at) => `<${tag}>${artifact.split(':')[at]}</${tag}>`).join('');

/** The command that runs RDFpro, installed on first use. */
export function rdfpro(words: readonly string[]): string[] {
  const folder = benchFolder('rdfpro');
  const classPath = [folder, join(folder, 'lib', '*')].join(delimiter);
  if (!existsSync(join(folder, 'RunRdfpro.class'))) {
    const dependencies = artifacts.map((artifact) => `<dependency>${coordinates(artifact)}</dependency>`).join('');
    const project = `<modelVersion>4.0.0</modelVersion>${coordinates('bench:rdfpro:1')}<dependencies>${dependencies}</dependencies>`;
    writeFileSync(join(folder, 'pom.xml'), `<project>${project}</project>`);
    execFileSync('mvn', ['-q', '-B', 'dependency:copy-dependencies', '-DoutputDirectory=lib'], {
      cwd: folder,
      stdio: 'inherit',
    });
    const launcher = join(projectRoot, 'bench', 'pipelines', 'RunRdfpro.java');
    execFileSync('javac', ['-cp', classPath, '-d', folder, launcher], { stdio: 'inherit' });
  }
  // It splits the words again, and takes one that starts with a dash for an option.
  return ['java', '-cp', classPath, 'RunRdfpro', ...words.map((word) => (word.includes(' ') ? `"${word}"` : word))];
}
