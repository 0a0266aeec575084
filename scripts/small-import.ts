// What a small import of CSV loads lazily. The build keeps these, and all that they import, in one file.
import '../src/commands/import-virtual-graph.js';
import '../src/sources/files/csv/load-csv.js';
import '../src/sources/files/load-files.js';
import '../src/writeback/embedded/write-embedded.js';
