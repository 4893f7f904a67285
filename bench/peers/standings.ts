import type { Length, Outcome } from './contestants.js';

export function printStandings(name: string, rows: readonly (Outcome & Length)[]): void {
  const rateOf = ({ ess, seconds }: Outcome): number => ess / seconds;
  const peers = rows.filter((row) => row.name === 'jags' || row.name === 'numpyro');
  console.log(`\n${name}: the smallest bulk ESS over the real parameters`);
  console.table(
    rows.map((row) => ({
      contestant: row.name,
      run: describe(row),
      seconds: rounded(row.seconds),
      ESS: rounded(row.ess),
      'ESS a second': rounded(rateOf(row)),
      ...Object.fromEntries(
        peers.map((peer) => [`× ${peer.name}`, rounded(rateOf(row) / rateOf(peer))]),
      ),
      [`means off ${rows[0].name}'s by`]: rounded(
        Math.max(...row.means.map((mean, index) => Math.abs(mean - rows[0].means[index]))),
      ),
    })),
  );
}

export function describe({ chains, warmup, draws }: Length): string {
  return `${chains} × (${warmup} + ${draws})`;
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
