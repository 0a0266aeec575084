import { print } from './print.js';

/** As `KEY=VALUE` lines, or as JSON. */
export function printProperties({ json }: { readonly json?: boolean }, properties: object): void {
  const lines = Object.entries(properties).map(
    ([key, value]) => `${key}=${JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"')}`,
  );
  print(json ? JSON.stringify(properties) : lines.join('\n'));
}
