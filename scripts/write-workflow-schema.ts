import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { workflowSchema } from '../src/workflow/schema.js';

const schema = z.toJSONSchema(workflowSchema, { io: 'input', target: 'draft-7' });
writeFileSync('assets/workflow.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
