# yaml-language-server: $schema=../../assets/workflow.schema.json
#
# First register the stores, and a sharded target over them:
#   quadrille target add a http://localhost:3030/a     (and b, and c)
#   quadrille target add big --shards a,b,c
steps:
  pieces:
    run: split
    inputs: data/*.nt.gz
    records: 1000
  shards:
    run: parse
    from: pieces
    partitions: 8
    on-error: skip
  compiled:
    run: compile
    from: shards
    as: triples
  loaded:
    run: load
    from: compiled
    target: big
    named-graph: urn:example:sensors
    remove-all: true
