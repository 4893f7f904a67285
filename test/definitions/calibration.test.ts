/** A quick run of the calibration of examples/guessing.mjs. bench/calibration has the whole, on every engine. */
import { expect, test } from 'vitest';
import { worstOf } from '../../bench/calibration/findings.js';
import { calibrateGuessing } from '../../bench/calibration/own-model.js';
import { withEngine } from '../support/engines.js';

const BOUND = 0.001;

const pValueOf = async (...design) =>
  worstOf(await withEngine('simd', {}, (engine) => calibrateGuessing(engine, ...design))).pValue;

test("a user's model is calibrated", async () => {
  expect(await pValueOf(60)).toBeGreaterThanOrEqual(BOUND);
});

test('and is not, on data from another prior', async () => {
  expect(await pValueOf(15, [4, 6])).toBeLessThan(BOUND);
});
