/** Proposals from Uniform(0, 1), on the probability scale, for one coordinate of each unit. */
import { log } from '../../../math/fast-math.js';
import type { Group } from './group.js';
import { betaLogRatio } from './priors.js';
import type { Streams } from './streams.js';

/** A unit that draws between two others. Where there is none, the end is 1 above and 0 below. */
interface Candidate {
  readonly unit: number;
  readonly above?: number | undefined;
  readonly below?: number | undefined;
}

/** Units that can be updated at once, because none bounds another. */
export interface Round {
  readonly dimension: number;
  readonly candidates: readonly Candidate[];
}

/** Together the rounds take each free unit once. An order needs two: its even and its odd ranks. */
export function roundsOf(group: Group, dimension: number): Round[] {
  const order = dimension === 0 ? group.order : [];
  const ranks = new Map(order.map((unit, rank) => [unit, rank]));
  const rounds: Candidate[][] = [[], []];
  for (let unit = 0; unit < group.units; unit++) {
    if (group.isFixed(dimension, unit)) continue;
    const rank = ranks.get(unit);
    if (rank === undefined) rounds[0].push({ unit });
    else rounds[rank % 2].push({ unit, above: order[rank - 1], below: order[rank + 1] });
  }
  return rounds.filter(({ length }) => length > 0).map((candidates) => ({ dimension, candidates }));
}

export function proposeUniformly(group: Group, round: Round, streams: Streams): void {
  const { chains, slots, logRatios, current, proposed } = group;
  const probabilityOf = (unit: number, chain: number): number =>
    1 / (1 + 1 / current.odds[unit * chains + chain]);

  group.stay();
  for (const { unit, above, below } of round.candidates) {
    for (let chain = 0, slot = unit * chains; chain < chains; chain++, slot++) {
      const ceiling = above === undefined ? 1 : probabilityOf(above, chain);
      const floor = below === undefined ? 0 : probabilityOf(below, chain);
      const drawn = floor + (ceiling - floor) * streams.uniform(chain);
      const odds = drawn / (1 - drawn);
      const index = round.dimension * slots + slot;
      proposed.logits[index] = log(odds);
      // The Hastings correction: on logits, a uniform draw has the density of a Beta(1, 1).
      const change = proposed.logits[index] - current.logits[index];
      logRatios[slot] = -betaLogRatio(1, 1, change, current.odds[index], odds);
    }
  }
  group.admit();
}
