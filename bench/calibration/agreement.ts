/** Whether our posterior means and JAGS's differ by more than their Monte Carlo errors. */
import { summarize } from '../../src/diagnostics/summary/summarize.js';
import { familyWiseScore } from '../../src/diagnostics/thresholds.js';
import type { DrawBlock } from '../../src/models/draws.js';
import { Threads } from '../../src/platform/threads.js';

/**
 * JAGS estimates a probability by counting. Where it should see the rarer outcome fewer times than
 * this, the count is far from normal, and is mostly 0. Such probabilities are tested by their total.
 */
export const FEWEST_RARE_DRAWS = 100;

export interface Mean {
  readonly mean: number;
  readonly mcse: number;
}

export interface Comparison {
  /** Its row in the report. */
  readonly variable: string;
  readonly ours: Mean;
  readonly jags: Mean;
}

export async function meansOf(blocks: readonly DrawBlock[]): Promise<Mean[]> {
  const { mean, mcse } = await summarize(blocks, { superchainSize: 1, threads: new Threads(1) });
  return Array.from(mean, (value, scalar) => ({ mean: value, mcse: mcse[scalar] }));
}

function scoreOf({ ours, jags }: Comparison): number {
  return Math.abs(ours.mean - jags.mean) / Math.hypot(ours.mcse, jags.mcse);
}

/** Sets the exit status to 1 if they disagree. */
export function reportAgreement(all: readonly Comparison[]): void {
  const variables = [...new Set(all.map(({ variable }) => variable))];
  console.table(
    [...variables, 'all'].map((name) => {
      const some = all.filter(({ variable }) => name === 'all' || variable === name);
      const scores = some.map(scoreOf);
      const largest = (figure: (comparison: Comparison) => number): string =>
        Math.max(...some.map(figure)).toPrecision(2);
      return {
        variable: name,
        means: some.length,
        'largest difference': largest(({ ours, jags }) => Math.abs(ours.mean - jags.mean)),
        'largest MCSE, ours': largest(({ ours }) => ours.mcse),
        'largest MCSE, JAGS': largest(({ jags }) => jags.mcse),
        'RMS z': (Math.hypot(...scores) / Math.sqrt(scores.length)).toFixed(2),
        'largest |z|': Math.max(...scores).toFixed(2),
      };
    }),
  );
  // Each mean can err in two directions.
  const limit = familyWiseScore(2 * all.length);
  const agrees = all.every((comparison) => scoreOf(comparison) < limit);
  console.log(
    `Chance allows |z| up to ${limit.toFixed(2)}: they ${agrees ? 'agree' : 'DISAGREE'}.`,
  );
  if (!agrees) process.exitCode = 1;
}
