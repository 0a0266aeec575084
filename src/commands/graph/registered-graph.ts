import { dataSources } from '../../catalog/data-sources.js';
import { virtualGraphName, virtualGraphs } from '../../catalog/virtual-graphs.js';
import type { HomeOption } from '../../files/home.js';
import type { VirtualGraph } from './virtual-graph.js';

/** The graph registered as `NAME` or `virtual://NAME`, with its data source's properties, all as written. */
export async function registeredGraph(name: string, options: HomeOption = {}): Promise<VirtualGraph> {
  const { dataSource, ...graph } = await virtualGraphs.get(virtualGraphName(name), options);
  const shared = dataSource === undefined ? {} : (await dataSources.get(dataSource, options)).properties;
  return { ...graph, registered: true, properties: { ...shared, ...graph.properties } };
}
