/** A quick run of the calibration study in bench/calibration/extended. It shows only gross errors. */
import { expect, test } from 'vitest';
import { withoutJacobian } from '../../../bench/calibration/calibrate.js';
import { calibrateExtended } from '../../../bench/calibration/extended/calibrate.js';
import { worstOf } from '../../../bench/calibration/findings.js';
import { withEngine } from '../../support/engines.js';

const RUN = { chains: 8, superchainSize: 4, warmup: 40, sweeps: 20, replicates: 20 };

/** The chance that a right sampler fails here, after a change to its streams. */
const BOUND = 0.001;

function worstIn(name, distort) {
  return withEngine('simd', {}, async (engine) =>
    worstOf(await calibrateExtended(engine, name, RUN, distort)),
  );
}

test('calibration holds with every option that combines with cultures', async () => {
  const { quantity, histogram, pValue } = await worstIn('all-with-cultures');
  expect(pValue, `ranks of ${quantity}: ${histogram}`).toBeGreaterThanOrEqual(BOUND);
});

test('calibration fails without the Jacobian', async () => {
  expect((await worstIn('cultures', withoutJacobian)).pValue).toBeLessThan(BOUND);
});
