/**
 * A filter stays in the mode that its first respondents lead it to. So where the posterior has several,
 * each gets a filter of its own, which takes the ablest in that mode first, and their evidence is added up.
 */
import { normalize } from '../../math/special.js';
import { constraintsOf, entriesOf, type ByUnit } from '../../models/gcm/constraints.js';
import type { GcmModel } from '../../models/gcm/model.js';
import type { GcmSpecification } from '../../models/gcm/specification.js';
import type { Estimation, Marginals, Mode } from '../estimator.js';
import { frameOf } from '../particles/frame.js';
import { meanOf } from '../particles/marginals.js';
import { ParticleFilter, type Filtered, type FilterSetup } from './filter.js';
import { rowOf } from './seen.js';
import { ablestFirst, surveyModes, withDistinctKeys } from './survey.js';

/** A mode gets a filter if it explains this share of what the best does, and is among the best few. */
const WEIGHED = { gain: 0.25, most: 4 };

/** @param first By a filter that took the respondents as they came. It stands if there is no other mode. */
export async function weighRivals(
  model: GcmModel,
  first: Filtered,
  setup: FilterSetup,
): Promise<Estimation> {
  const { estimate } = first.reals.ability as Marginals;
  const modes = await surveyModes(model, estimate, setup.signal);
  if (modes.length === 1 && withDistinctKeys([first, ...modes]).length === 1) return first;

  const led: Filtered[] = [];
  for (const [rank, { ability, gain }] of modes.slice(0, WEIGHED.most).entries())
    if (rank === 0 || gain >= WEIGHED.gain * modes[0].gain)
      led.push(await filterInOrder(model, ablestFirst(ability), setup));
  // The first may have found something better than the survey did.
  if (led.every(({ filter }) => filter.logEvidence < first.filter.logEvidence)) led.push(first);
  const rivals = withDistinctKeys(led).sort((a, b) => b.filter.logEvidence - a.filter.logEvidence);
  return rivals.length === 1 && agree(first, rivals[0]) ? first : combine(rivals);
}

function agree(first: Filtered, second: Filtered): boolean {
  const [own, other] = [first.filter, second.filter];
  const error = Math.hypot(own.logEvidenceError ?? 0, other.logEvidenceError ?? 0);
  const isAlike = Math.abs(own.logEvidence - other.logEvidence) <= 2 * error;
  return isAlike && withDistinctKeys([first, second]).length === 1;
}

/** The estimates are in the order of the responses, whatever order they were taken in. */
export async function filterInOrder(
  { data, specification }: GcmModel,
  order: readonly number[],
  setup: FilterSetup,
  afterRespondent?: () => void,
): Promise<Filtered> {
  const places = new Array<number>(order.length);
  order.forEach((respondent, place) => (places[respondent] = place));
  const frame = frameOf(renumbered(specification, places), data.items.length);
  const filter = await ParticleFilter.start(frame, setup);
  try {
    for (const respondent of order) {
      await filter.add(data.respondents[respondent], rowOf(data.byRespondent, respondent));
      afterRespondent?.();
    }
    const filtered = await filter.estimate();
    for (const marginals of [filtered.reals.ability, filtered.reals.bias])
      for (const figures of Object.values({ ...marginals }))
        figures?.set(places.map((place) => figures[place]));
    return filtered;
  } finally {
    filter.release();
  }
}

function renumbered(specification: GcmSpecification, places: readonly number[]): GcmSpecification {
  const { ability, bias, order, ...rest } = constraintsOf(specification);
  const moved = <Value>(own: ByUnit<Value>): ByUnit<Value> =>
    Object.fromEntries(entriesOf(own).map(([respondent, value]) => [places[respondent], value]));
  const constraints = {
    ...rest,
    ability: moved(ability),
    bias: moved(bias),
    order: order.map((respondent) => places[respondent]),
  };
  return { ...specification, constraints };
}

/** The key's probabilities weigh the modes by their evidence. The other estimates are the best one's. */
function combine(modes: readonly Filtered[]): Estimation {
  const [best] = modes;
  const { weights, logMean } = normalize(modes.map(({ filter }) => filter.logEvidence));
  const logEvidence = logMean + Math.log(modes.length);
  const error = Math.hypot(
    ...modes.map(({ filter }, at) => weights[at] * (filter.logEvidenceError ?? NaN)),
  );
  const optima = modes.map(({ filter, probabilities }) => ({
    objective: filter.logEvidence,
    keyDifferences: probabilities.filter(
      (yes, item) => yes > 0.5 !== best.probabilities[item] > 0.5,
    ).length,
  }));
  const keys = modes.map(({ probabilities }) => probabilities);
  return {
    ...best,
    probabilities: meanOf(keys, weights).map((yes) => Math.min(1, yes)),
    modes: modes.map(modeOf),
    filter: { ...best.filter, logEvidence, logEvidenceError: error >= 0 ? error : null, optima },
  };
}

function modeOf({ reals, probabilities }: Filtered, optimum: number): Mode {
  const estimates = Object.entries(reals).map(([name, own]) => [name, own?.estimate] as const);
  return { optimum, reals: Object.fromEntries(estimates), probabilities };
}
