// For runs from source, where a thread does not inherit the TypeScript loader. The build bundles check-share.ts under this name.
import { tsImport } from 'tsx/esm/api';

await tsImport('./check-share.ts', import.meta.url);
