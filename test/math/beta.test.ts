import { expect, it } from 'vitest';
import { betaQuadrature } from '../../src/math/beta-quadrature.js';
import { betaQuantile } from '../../src/math/beta-quantile.js';

// From R's qbeta(c(0.025, 0.5, 0.975), alpha, beta).
it.each([
  [1, 1, [0.025, 0.5, 0.975]],
  [0.02, 0.02, [8.60235567953e-66, 0.5, 1]],
  [0.3, 40, [8.03430537221e-8, 0.00184267025987, 0.0467929123729]],
  [8, 4, [0.390257440428, 0.676195537415, 0.890736556181]],
  [2.5, 900, [0.00046129344056, 0.00241255116181, 0.00709792706752]],
  [100000, 30000, [0.766936554209, 0.769232149905, 0.771517138019]],
])('has the quantiles of Beta(%d, %d)', (alpha, beta, expected) => {
  [0.025, 0.5, 0.975].forEach((probability, index) => {
    expect(betaQuantile(alpha, beta, probability) / expected[index]).toBeCloseTo(1, 7);
  });
});

it.each([
  [1, 1],
  [0.5, 0.5],
  [0.001, 0.001],
  [0.001, 1e5],
  [1e5, 0.001],
  [15, 2],
  [1e5, 1e5],
])('integrates the powers of Beta(%d, %d) exactly', (alpha, beta) => {
  for (const count of [6, 19]) {
    const nodes = betaQuadrature(alpha, beta, count);
    for (let power = 0, moment = 1; power < 2 * count; power++) {
      const sum = nodes.reduce((total, { value, weight }) => total + weight * value ** power, 0);
      expect(sum / moment).toBeCloseTo(1, 7);
      moment *= (alpha + power) / (alpha + beta + power);
    }
  }
});
