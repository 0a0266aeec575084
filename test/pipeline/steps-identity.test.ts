import { expect, test } from 'vitest';
import { stepsIdentity } from '../../src/pipeline/steps-identity.js';
import { parsePipeline } from '../../src/pipeline/syntax/parse-pipeline.js';

// Targets keep this digest in their owners' marks, so a new shape of the parsed steps must still give it.
test('the identity of a pipeline stays as targets have stored it', () => {
  const steps = `@read a.nt { @transform '-p <e:p> =c <e:g>' , @filter 'STRLEN(?o) > 1' }u @smush <e:> @infer s.ttl @tbox @stats @unique @upload db`;
  expect(stepsIdentity(parsePipeline(steps))).toMatchInlineSnapshot(`"085b54eebb062453c9e83cda9c8e4286"`);
});
