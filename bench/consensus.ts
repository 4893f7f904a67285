/**
 * Holds `consensus` to UCINET's figures, and times it: `node dist/bench/consensus.js FOLDER`.
 * FOLDER has `ucinet-yesno.csv` and `ucinet-yesno-expected.json`.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { consensus, simulate } from '../src/index.js';
import { withCpuSeconds } from './support/cpu-time.js';

const SIZES = [
  [100, 100],
  [1000, 100],
  [1000, 1000],
  [5000, 100],
  [1000, 5000, 0.005],
];

const folder = process.argv.at(2);
if (folder === undefined) {
  console.error('Usage: node dist/bench/consensus.js FOLDER');
  process.exit(2);
}

const expected = JSON.parse(readFileSync(join(folder, 'ucinet-yesno-expected.json'), 'utf8')) as {
  proportionTrue: number;
  eigenvalues: number[];
  competence: number[];
};
const { eigenvalues, respondents } = await consensus(join(folder, 'ucinet-yesno.csv'), {
  baseRate: expected.proportionTrue,
});
const gap = (ours: (number | null)[], theirs: number[]): number =>
  Math.max(...theirs.map((value, index) => Math.abs(value - (ours[index] ?? NaN))));
const competences = respondents.map(({ competence }) => competence);
const gaps = [
  { figures: 'competences', largestGap: gap(competences, expected.competence), limit: 0.01 },
  { figures: 'eigenvalues', largestGap: gap(eigenvalues, expected.eigenvalues), limit: 0.03 },
];
console.table(gaps);
if (!gaps.every(({ largestGap, limit }) => largestGap <= limit)) process.exitCode = 1;

for (const [size, items, density = 1] of SIZES) {
  const { responses } = await simulate({
    model: 'gcm2d',
    respondents: size,
    items,
    density,
    seed: 1,
  });
  const [{ warnings }, seconds] = await withCpuSeconds(() => consensus(responses));
  const codes = warnings.map(({ code }) => code).join(', ');
  console.log(
    `${size} × ${items}, ${100 * density}% full: ${seconds.toFixed(2)} CPU seconds. ${codes}`,
  );
}
