/** A quick run of the calibration study in bench/calibration. */
import { describe, expect, test } from 'vitest';
import {
  calibrate,
  cellsWith,
  PRIORS,
  sparseCell,
  withoutJacobian,
} from '../../bench/calibration/calibrate.js';
import { worstOf } from '../../bench/calibration/findings.js';
import { rankAmong, uniformityPValue } from '../../bench/calibration/uniformity.js';
import { ENGINE_NAMES } from '../../src/engines/registry.js';
import { randomStream } from '../../src/math/random.js';
import { describeEngines } from '../support/engines.js';

const RUN = { chains: 8, superchainSize: 4, warmup: 40, sweeps: 20 };

/** A learned base rate needs a job for each replicate, and only `simd` starts one in no time. */
function casesOf(name) {
  const sized = (cells, replicates) => cells.map((cell) => ({ ...cell, replicates }));
  const learned = cellsWith('learned');
  return name === 'simd'
    ? [
        ...sized(cellsWith('fixed'), 250),
        ...sized(learned, 100),
        ...sized([sparseCell('fixed')], 100),
        ...sized([sparseCell('learned')], 30),
      ]
    : [...sized(cellsWith('fixed'), 50), ...sized(learned.slice(-1), 20)];
}

/** The chance that right samplers fail anywhere in this file, after a change to their streams. */
const FALSE_ALARM_RATE = 0.001;
const BOUND = FALSE_ALARM_RATE / ENGINE_NAMES.flatMap(casesOf).length;

function declare(engine, name) {
  async function worstIn({ replicates, ...cell }, samplerPriors) {
    return worstOf(await calibrate(engine(), cell, { ...RUN, replicates }, samplerPriors));
  }

  test.each(casesOf(name))(
    'holds for $model at density $density with a $baseRate base rate',
    async (cell) => {
      const { quantity, histogram, pValue } = await worstIn(cell);
      expect(pValue, `ranks of ${quantity}: ${histogram}`).toBeGreaterThanOrEqual(BOUND);
    },
  );

  test('fails without the Jacobian', async () => {
    const { pValue } = await worstIn(casesOf(name)[0], withoutJacobian(PRIORS));
    expect(pValue).toBeLessThan(BOUND);
  });
}

describeEngines('calibration', declare);

describe('the test of uniformity', () => {
  // Three bins give three sets: the first bin, the first two, and the outer two.
  test('gives binomial tails, corrected for their number', () => {
    expect(uniformityPValue([10, 0, 0]) / (3 * 2 * (1 / 3) ** 10)).toBeCloseTo(1, 9);
    expect(uniformityPValue([0, 1, 9]) / (3 * 2 * 21 * (1 / 3) ** 10)).toBeCloseTo(1, 9);
    expect(uniformityPValue([4, 4, 4])).toBe(1);
  });

  test('sees a wrong spread about a right centre', () => {
    expect(uniformityPValue([0, 10, 0]) / (3 * 2 * (1 / 3) ** 10)).toBeCloseTo(1, 9);
  });

  test('is given uniform ranks where draws tie', () => {
    const random = randomStream('ties', 'ranks');
    const flip = () => Number(random() < 0.2);
    const histogram = [0, 0, 0, 0, 0];
    for (let replicate = 0; replicate < 5000; replicate++)
      histogram[rankAmong(flip(), Array.from({ length: 4 }, flip), random)]++;
    expect(uniformityPValue(histogram)).toBeGreaterThan(BOUND);
  });
});
