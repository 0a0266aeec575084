import { expect, it } from 'vitest';
import { serve } from '../proxy/serve.js';
import { scratch } from '../support/scratch.js';

it('reads a decimal with no digit before its point, and keeps its spelling', async () => {
  const { query, update } = await serve({ home: scratch()() });
  const values = async (text: string): Promise<string[]> => {
    const answer = await query(text, {}, '/local/query');
    expect(answer).toMatchObject({ status: 200 });
    return JSON.parse(answer.text)
      .results.bindings.map(({ o }) => o.value)
      .sort();
  };
  const insert = 'INSERT DATA { <e:a> <e:p> .5, -.25,+.75, 1.5, ".5" . <e:b> <e:q> 7.<e:b> <e:q> .5e0 }';
  expect((await update(insert, {}, '/local/update')).status).toBeLessThan(300);
  expect(await values('SELECT ?o { <e:a> ?p ?o }')).toEqual(['+.75', '-.25', '.5', '.5', '1.5']);
  expect(await values('SELECT ?o { <e:a> ?p ?o FILTER(?o>.6) }')).toEqual(['+.75', '1.5']);
  expect(await values('SELECT ?o { ?o <e:p> .5 }')).toEqual(['e:a']);
  expect(await values('SELECT (2 -.5*.5 AS ?o) {}')).toEqual(['1.75']);
});
