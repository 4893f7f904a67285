/**
 * Which side of a table is the respondents? They agree with each other, and items need not.
 *
 * Agreement alone is a poor judge: a few hard items with biased respondents look like a few
 * respondents with easy items. So this weighs the two ways round by their marginal likelihoods,
 * under a coarse consensus model: every parameter on a grid, and a mean-field bound.
 */
import { sumOf } from '../../math/vectors.js';

/** The first id, the second id, and the key of the response. */
export type Cell = readonly [first: number, second: number, key: string];

/** A sample this size settles it. */
export const SAMPLE_LINES = 240;
export const SAMPLE_ACROSS = 40;

const GRID = [0.1, 0.3, 0.5, 0.7, 0.9];
/** Half of the prior says that a bias or a difficulty is ½, as the simpler models do. */
const WEIGHTS = [0.1, 0.1, 0.6, 0.1, 0.1];
/** Keys are balanced, or mostly the commoner label. */
const BASE_RATES = [
  { rate: 0.5, logPrior: 0 },
  { rate: 0.85, logPrior: -3 },
];
const ROUNDS = 6;
/** Where one side agrees, a little of it shows on the other. */
const CROSS_TALK = 0.15;

const RESPONDENTS = GRID.flatMap((ability) =>
  GRID.map((bias, at) => ({ ability, bias, prior: WEIGHTS[at] / GRID.length })),
);
const ITEMS = [0, 1].flatMap((key) =>
  GRID.map((difficulty, at) => ({ key, difficulty, prior: WEIGHTS[at] })),
);

/** By response, kind of respondent and kind of item. */
const BY_RESPONDENT = [0, 1].map((response) =>
  RESPONDENTS.map(({ ability, bias }) =>
    ITEMS.map(({ key, difficulty }) => {
      const knows = 1 / (1 + (difficulty * (1 - ability)) / (ability * (1 - difficulty)));
      const yes = knows * key + (1 - knows) * bias;
      return Math.log(response ? yes : 1 - yes);
    }),
  ),
);
const BY_ITEM = BY_RESPONDENT.map((table) => ITEMS.map((_, item) => table.map((row) => row[item])));

/** For each respondent or item: whom or what it met, and the response. */
type Side = [other: number, response: number][][];

/** The log odds that the second ids, and not the first, are the respondents. */
export function oddsOfSecond(cells: readonly Cell[]): number {
  const yes = halfOfTheKeys(cells);
  const sides: Side[] = [[], []];
  const indices = [new Map<number, number>(), new Map<number, number>()];
  for (const [first, second, key] of cells) {
    const lines = [first, second].map((id, side) => {
      if (!indices[side].has(id)) indices[side].set(id, sides[side].push([]) - 1);
      return indices[side].get(id) ?? 0;
    });
    for (const side of [0, 1])
      sides[side][lines[side]].push([lines[1 - side], Number(yes.has(key))]);
  }
  const evidence = (respondents: Side, items: Side): number =>
    Math.max(
      ...BASE_RATES.map(({ rate, logPrior }) => logPrior + logEvidence(respondents, items, rate)),
    );
  const odds = evidence(sides[1], sides[0]) - evidence(sides[0], sides[1]);

  // The model also charges for respondents who are all alike, so the odds go no further than the
  // second ids really agree: a z-score, whose square is twice a log likelihood ratio.
  const [ofSecond, ofFirst] = sides.map(agreementWithin);
  const z =
    (ofSecond.excess - CROSS_TALK * Math.max(0, ofFirst.excess)) * Math.sqrt(ofSecond.pairs);
  return Math.min(odds, (z * Math.abs(z)) / 2 - 0.5);
}

/** How far two responses in one line agree beyond chance, from 0 to 1, and the count of such pairs. */
function agreementWithin(lines: Side): { excess: number; pairs: number } {
  const pairsOf = (count: number): number => (count * (count - 1)) / 2;
  const counts = lines.map((line) => ({
    all: line.length,
    yes: sumOf(line.map(([, response]) => response)),
  }));
  const pairs = sumOf(counts.map(({ all }) => pairsOf(all)));
  const alike = sumOf(counts.map(({ all, yes }) => pairsOf(yes) + pairsOf(all - yes)));
  const share = sumOf(counts.map(({ yes }) => yes)) / sumOf(counts.map(({ all }) => all));
  const chance = share ** 2 + (1 - share) ** 2;
  return { excess: (alike / pairs - chance) / (1 - chance) || 0, pairs };
}

/** Any labels, folded into Yes and No of about equal shares, are still a consensus. */
function halfOfTheKeys(cells: readonly Cell[]): Set<string> {
  const counts = new Map<string, number>();
  for (const [, , key] of cells) counts.set(key, (counts.get(key) ?? 0) + 1);
  const half = new Set<string>();
  let lead = 0;
  for (const [key, count] of [...counts].sort(([, a], [, b]) => b - a)) {
    if (lead <= 0) half.add(key);
    lead += lead <= 0 ? count : -count;
  }
  return half;
}

function logEvidence(respondents: Side, items: Side, baseRate: number): number {
  const kinds = ITEMS.map(({ key, prior }) => ({ prior: prior * (key ? baseRate : 1 - baseRate) }));
  let itemBeliefs = items.map((line) => {
    const yes = (line.filter(([, response]) => response).length + 0.5) / (line.length + 1);
    return ITEMS.map(({ key, prior }) => prior * (key ? yes : 1 - yes));
  });
  let bound = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const people = respondents.map((line) => update(line, itemBeliefs, BY_RESPONDENT, RESPONDENTS));
    const beliefs = people.map(({ belief }) => belief);
    const things = items.map((line) => update(line, beliefs, BY_ITEM, kinds));
    itemBeliefs = things.map(({ belief }) => belief);
    // Each response is counted once, with its item.
    bound =
      sumOf(things.map(({ logTotal }) => logTotal)) -
      sumOf(people.map(({ divergence }) => divergence));
  }
  return bound;
}

/** One line's belief about its kind, given the other side's beliefs about theirs. */
function update(
  line: Side[number],
  others: readonly number[][],
  logLikelihood: readonly number[][][],
  kinds: readonly { readonly prior: number }[],
): { belief: number[]; logTotal: number; divergence: number } {
  const met = logLikelihood.map(([row]) => new Float64Array(row.length));
  for (const [other, response] of line)
    for (let kind = 0; kind < met[response].length; kind++)
      met[response][kind] += others[other][kind];
  const logs = kinds.map((_, own) => {
    let total = 0;
    for (let kind = 0; kind < met[0].length; kind++)
      total +=
        met[0][kind] * logLikelihood[0][own][kind] + met[1][kind] * logLikelihood[1][own][kind];
    return total;
  });
  const top = Math.max(...logs);
  const logTotal =
    top + Math.log(sumOf(logs.map((log, own) => kinds[own].prior * Math.exp(log - top))));
  const belief = logs.map((log, own) => kinds[own].prior * Math.exp(log - logTotal));
  return {
    belief,
    logTotal,
    divergence: sumOf(belief.map((p, own) => p * (logs[own] - logTotal))),
  };
}
