import { testSteps } from './step-properties.js';

testSteps(2);
