// One in-memory Oxigraph store, on a thread that can be stopped and whose memory goes with it.
const { writeFileSync } = require('node:fs');
const { parentPort } = require('node:worker_threads');
const { Store, namedNode, parse } = require('oxigraph');

const store = new Store();
const format = 'application/n-quads';

const calls = {
  load(groundLines, blankLines) {
    store.load(groundLines, { format, lenient: true, no_transaction: true });
    // The bulk loader would rename blank nodes.
    for (const quad of parse(blankLines, { format, lenient: true })) {
      store.add(quad);
      quad.free();
    }
  },
  query(text, { base, mediaType, dataset }) {
    const graphs = dataset && {
      default_graph: dataset.defaultGraphs.map((iri) => namedNode(iri)),
      named_graphs: dataset.namedGraphs.map((iri) => namedNode(iri)),
    };
    return store.query(text, { base_iri: base, results_format: mediaType, ...graphs });
  },
  update: (text, base) => store.update(text, { base_iri: base }),
  dump: (path, leaveOut) => writeFileSync(path, store.dump({ format }).replaceAll(leaveOut, '')),
};

parentPort.on('message', ([name, ...parameters]) => {
  try {
    parentPort.postMessage({ result: calls[name](...parameters) });
  } catch (error) {
    const exhausted = error instanceof WebAssembly.RuntimeError || error.code === 'ERR_STRING_TOO_LONG';
    parentPort.postMessage({ failure: String(error.message ?? error), exhausted });
  }
});
