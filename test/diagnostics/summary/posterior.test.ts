import { readFileSync } from 'node:fs';
import { describe, it } from 'vitest';
import { referenceSummary } from './reference.js';
import { expectAgreement, summarizeEach } from './support.js';

const { cases } = JSON.parse(
  readFileSync(new URL('../../fixtures/posterior/cases.json', import.meta.url), 'utf8'),
);

/** R's NA, NaN and Inf are stored as strings. */
const fromR = (value) => (value === 'Inf' ? Infinity : Number(value));

describe("against R's posterior package", () => {
  it.each(cases)('$name', async ({ counts, exponent, superchainSize, expected }) => {
    const chains = counts.map((chain) => chain.map((count) => count * 2 ** exponent));
    const figures = Object.fromEntries(
      Object.entries(expected).map(([name, value]) => [name, fromR(value)]),
    );
    const [summary] = await summarizeEach([chains], superchainSize);
    expectAgreement(summary, figures, 1e-6);
    expectAgreement(referenceSummary(chains, superchainSize), figures, 1e-9);
  });
});
