import { distinct, filter } from '../../relation/build.js';
import type { Dialect } from '../../relation/dialect.js';
import { inGraph } from '../../relation/quads/quad-relations.js';
import { quad } from '../../relation/quads/quads.js';
import { expr } from '../../relation/scalar.js';
import type { Flow } from '../flow.js';
import { owl, rdf, rdfs } from '../vocabulary.js';
import { isAmong } from './term-tests.js';

const names = (list: string): string[] => list.trim().split(/\s+/);

/** With the list vocabulary, in which OWL writes unions, enumerations and chains. */
const schemaProperties: readonly string[] = [
  ...names('first rest').map(rdf),
  ...names('domain range subClassOf subPropertyOf').map(rdfs),
  ...names(`
    equivalentClass disjointWith disjointUnionOf unionOf intersectionOf complementOf oneOf members hasKey
    equivalentProperty propertyDisjointWith inverseOf propertyChainAxiom
    onProperty onProperties onClass onDataRange someValuesFrom allValuesFrom hasValue hasSelf
    cardinality minCardinality maxCardinality qualifiedCardinality minQualifiedCardinality maxQualifiedCardinality
    onDatatype withRestrictions datatypeComplementOf imports versionIRI`).map(owl),
];

const schemaClasses: readonly string[] = [
  rdf('Property'),
  ...names('Class Datatype ContainerMembershipProperty').map(rdfs),
  ...names(`
    Ontology Class Restriction AllDisjointClasses AllDisjointProperties
    ObjectProperty DatatypeProperty AnnotationProperty FunctionalProperty InverseFunctionalProperty
    TransitiveProperty SymmetricProperty AsymmetricProperty ReflexiveProperty IrreflexiveProperty`).map(owl),
];

/** The RDFS and OWL axioms about classes and properties, once each, in the default graph. */
export function tbox({ relation }: Flow, dialect: Dialect): Flow {
  const declares = expr`${quad.p} = ${dialect.text(rdf('type'))} AND ${isAmong(quad.o, schemaClasses, dialect)}`;
  const isAxiom = expr`${isAmong(quad.p, schemaProperties, dialect)} OR (${declares})`;
  return { relation: distinct(inGraph(filter(relation, isAxiom), "''")), isSet: true };
}
