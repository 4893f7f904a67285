/** Conditional independence: Yen's Q for the pairs that share the most items, and for those that copy. */
import type { Responses } from '../../data/responses.js';
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { setUpKernel } from '../kernel.js';
import {
  BYTES_PER_LINE,
  COST_PER_LINE,
  shareDraws,
  weighLines,
  type CheckContext,
} from '../share-draws.js';
import { intervalOf, TIE, type Compared } from './comparison.js';
import type { Subsample } from './draw-keys.js';
import type { Pair, PairSearch } from './pair-search.js';
import { layOutPairs } from './pair-slots.js';
import type { CheckPlan } from './plan.js';
import { YenCorrelator } from './yen.js';

export interface NotablePair extends Pair {
  readonly isCopying: boolean;
  /** The observed Q is its mean over draws. */
  readonly q: Compared;
}

export interface PairChecks {
  /** Chosen by shared items alone, so their share of small p-values is a fair one. */
  readonly tested: readonly Pair[];
  readonly pValues: readonly number[];
  readonly notable: readonly NotablePair[];
}

const YEN = { module: 'checks/predictive/yen.js', type: YenCorrelator };

const MOST_LISTED_COPYING = 100;
const MOST_LISTED_OTHERS = 10;
const NOTABLE_LEVEL = 0.01;

/** The kernel reads this many slots in the time that it takes to replicate one response. */
const SLOTS_PER_RESPONSE = 16;
const BYTES_PER_SLOT = 16;

export async function checkPairs(
  data: Responses,
  subsample: Subsample,
  search: PairSearch,
  plan: CheckPlan,
  context: CheckContext,
): Promise<PairChecks> {
  const tested = affordable(search.closest, plan.sharedItems);
  const copying = affordable(search.copying.slice(0, MOST_LISTED_COPYING), plan.sharedItems);
  const pairs = [...new Set([...tested, ...copying])];
  if (pairs.length === 0) return { tested, pValues: [], notable: [] };

  const correlations = await correlatePairs(data, subsample, pairs, context);
  const draws = correlations.length / (2 * pairs.length);
  const slotOf = (draw: number, pair: number): number => 2 * (draw * pairs.length + pair);
  const checked = pairs.map((pair, index) => {
    let sum = 0;
    let beyond = 0;
    for (let draw = 0; draw < draws; draw++) {
      const slot = slotOf(draw, index);
      sum += correlations[slot];
      beyond += Number(Math.abs(correlations[slot + 1]) >= Math.abs(correlations[slot]) - TIE);
    }
    return { pair, index, mean: sum / draws, pValue: beyond / draws };
  });
  const replicatesOf = (pair: number): Float64Array =>
    new Float64Array(draws).map((_, draw) => correlations[slotOf(draw, pair) + 1]);

  // A ring of copiers has many more pairs than are listed, and they would crowd out the rest.
  const copiers = new Set(search.copying.flatMap(({ first, second }) => [first, second]));
  const others = checked
    .filter(({ pair }) => !copiers.has(pair.first) || !copiers.has(pair.second))
    .filter(({ pValue }) => pValue < NOTABLE_LEVEL)
    .sort((left, right) => left.pValue - right.pValue || Math.abs(right.mean) - Math.abs(left.mean))
    .slice(0, MOST_LISTED_OTHERS);
  return {
    tested,
    pValues: checked.slice(0, tested.length).map(({ pValue }) => pValue),
    notable: [...copying.map((pair) => checked[pairs.indexOf(pair)]), ...others].map(
      ({ pair, index, mean, pValue }, place) => ({
        ...pair,
        isCopying: place < copying.length,
        q: { observed: mean, ...intervalOf(replicatesOf(index)), pValue },
      }),
    ),
  };
}

/** The first pairs, until they have shared `most` items in all. */
function affordable(pairs: readonly Pair[], most: number): Pair[] {
  let total = 0;
  return pairs.filter(({ shared }) => (total += shared) - shared < most);
}

/** Of as many draws as there was time for. */
async function correlatePairs(
  { byRespondent, byItem }: Responses,
  subsample: Subsample,
  chosen: readonly Pair[],
  context: CheckContext,
): Promise<Float64Array> {
  const draws = subsample.picks.length;
  const pairs = layOutPairs(byRespondent, byItem.count, chosen);
  const correlations = sharedArray(Float64Array, 2 * chosen.length * draws);
  const { units, cells, sharedSlots } = pairs;
  const [respondents, items] = [units[RESPONDENTS].length, units[ITEMS].length];
  const lines = weighLines({ ...subsample.layout, respondents, items });
  const cost = cells.item.length + sharedSlots.length / SLOTS_PER_RESPONSE + COST_PER_LINE * lines;
  const bytesPerLane = BYTES_PER_SLOT * cells.item.length + BYTES_PER_LINE * lines;
  const setup = setUpKernel(subsample, units, bytesPerLane);
  const { lanes } = setup;
  const batches = await shareDraws(
    YEN,
    { ...setup, pairs, correlations },
    {
      draws: Math.ceil(draws / lanes),
      costPerDraw: lanes * cost,
      bytesPerThread: lanes * bytesPerLane + sharedSlots.byteLength,
    },
    context,
  );
  return correlations.subarray(0, 2 * chosen.length * batches * lanes);
}
