const headBytes = 2 ** 20;
const tailBytes = 2 ** 16;
const longestEntity = 10_000;

const withoutComments = (text: string): string => text.replace(/<!--.*?(-->|$)/gs, '');

/** Passes RDF/XML on. Oxigraph would expand nested entities until it crashed, and take a cut file for a whole one. */
export async function* checkXml(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let root: string | undefined;
  let seen = Buffer.alloc(0);
  for await (const chunk of chunks) {
    seen = Buffer.concat([seen, chunk]);
    if (root === undefined) {
      root = rootOf(withoutComments(seen.toString()));
      if (root === undefined && seen.length > headBytes) throw new Error('its first MiB has no element.');
      if (root === undefined) continue;
      yield seen;
    } else yield chunk;
    seen = seen.subarray(-tailBytes);
  }
  const tail = withoutComments(seen.toString()).trimEnd();
  const lastTag = tail.slice(tail.lastIndexOf('<'));
  const isClosed =
    lastTag.replace(/\s/g, '') === `</${root}>` || (lastTag.startsWith(`<${root}`) && lastTag.endsWith('/>'));
  if (!isClosed) throw new Error('it ends before its root element does.');
}

/** The root element's name, once the text reaches it. */
function rootOf(head: string): string | undefined {
  const lengths = new Map<string, number>();
  for (const [, name = '', , value = '', root] of head.matchAll(
    /<!ENTITY\s+(?:%\s*)?(\S+)\s+(["'])(.*?)(?:\2|$)|<([^\s<>/!?]+)[\s/>]/gs,
  )) {
    if (root) return root;
    const length = [...value.matchAll(/&([^&;]+);/g)].reduce(
      (sum, [, inner = '']) => sum + (lengths.get(inner) ?? 0),
      value.length,
    );
    if (length > longestEntity) throw new Error(`the entity ${name} is over the limit of ${longestEntity} characters.`);
    lengths.set(name, length);
  }
  return undefined;
}
