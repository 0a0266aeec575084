import { parentPort, workerData } from 'node:worker_threads';
import { type ByteRange, type LineCheck, oddSigns, rangeChunks } from './odd-signs.js';

// The program of a worker thread, which checks its share of the lines.

const { ranges, check }: { ranges: ByteRange[]; check: LineCheck } = workerData;
parentPort?.postMessage(await oddSigns(rangeChunks(ranges), check));
