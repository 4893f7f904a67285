/** From a cohort's state to the variables of models/extended/variables.ts. */
import { YES } from '../../../data/responses.js';
import { exp } from '../../../math/fast-math.js';
import { contrastOf } from '../../../models/extended/labels.js';
import { sumByChain } from '../host/cohort.js';
import type { Sweep } from '../sampler.js';
import { logPriors } from './log-prior.js';
import type { StepParts } from './parts.js';
import { CURRENT, meanByLane, type CohortState } from './state.js';

/** By variable: its values as `[scalar][chain]`. Only those that the model has are asked for. */
type Sources = Readonly<Partial<Record<string, () => Float64Array>>>;

export function drawWriter(parts: StepParts): Sweep['record'] {
  const { state, tables, rows } = parts;
  const { chains, model, populations, items } = state;
  const { guessing } = tables;
  const [byRespondent, byItem] = [state.memberships.slice(), state.keys.slice()];
  const logLikelihoods = new Float64Array(chains);
  const byLabel = (values: Float64Array): Float64Array =>
    model.specification.multipleChoice ? values : values.subarray((YES * values.length) / 2);

  const odds: Sources = {
    ability: () => abilityOdds(state, byRespondent),
    difficulty: () => cultureFirst(state, items.current.odds, byItem),
  };
  const chances: Sources = {
    bias: () => byLabel(guessing.biases),
    guessRate: () => guessing.rates,
    baseRate: () => byLabel(state.baseRates),
    share: () => state.shares,
    meanAbility: () => meanAbilities(state),
  };
  const others: Sources = {
    abilityLocation: () => state.ability.locations,
    abilityScale: () => populations.ability.scales,
    biasLocation: () => biasLocations(state),
    biasScale: () => populations.bias.scales,
    guessRateLocation: () => populations.guessRate.axes[0].locations,
    guessRateScale: () => populations.guessRate.scales,
    difficultyScale: () => populations.difficulty.scales,
    deviance: () => logLikelihoods.map((value) => -2 * value),
    logPosterior: () => logPriors(parts).map((value, chain) => value + logLikelihoods[chain]),
    key: () => cultureFirst(state, state.keys, byItem),
    culture: () => state.memberships,
  };

  return (recorder) => {
    guessing.update(CURRENT);
    sumByChain(rows.standing, rows.standing.length, logLikelihoods);
    for (const kind of ['reals', 'categories'] as const) {
      for (const { name, offset, size } of model[kind]) {
        if (size === 0) continue;
        if (odds[name]) recorder.writeOdds(offset, odds[name]());
        else if (chances[name]) recorder.writeChances(offset, chances[name]());
        else if (others[name]) recorder.write(kind, offset, others[name]());
        else throw new Error(`The sampler has no ${name} to record.`);
      }
    }
  };
}

function abilityOdds({ ability }: CohortState, target: Float64Array): Float64Array {
  const factors = ability.locations.map(exp);
  for (let slot = 0; slot < target.length; slot++)
    target[slot] = ability.current.odds[slot] * factors[ability.lanes[slot]];
  return target;
}

/** From `[item][culture][chain]` to `[culture][item][chain]`. */
function cultureFirst(
  { chains, shares }: CohortState,
  values: Float64Array,
  target: Float64Array,
): Float64Array {
  if (shares.length === chains) return values;
  for (let start = 0, to = 0; start < shares.length; start += chains) {
    for (let first = start; first < values.length; first += shares.length)
      for (let chain = 0; chain < chains; chain++) target[to++] = values[first + chain];
  }
  return target;
}

/** An empty culture's is what everyone's would be, were they in it. */
function meanAbilities({ chains, ability, populations }: CohortState): Float64Array {
  const { lanes, locations, current } = ability;
  const difficulty = populations.difficulty.axes.at(0);
  const means = difficulty && meanByLane(difficulty);
  return locations.map((location, lane) => {
    const ease = exp(location - (means?.[lane] ?? 0));
    let [members, ofMembers, ofAll] = [0, 0, 0];
    for (let slot = lane % chains; slot < lanes.length; slot += chains) {
      const knowing = 1 - 1 / (1 + current.odds[slot] * ease);
      const isMember = Number(lanes[slot] === lane);
      members += isMember;
      ofMembers += isMember * knowing;
      ofAll += knowing;
    }
    return members > 0 ? ofMembers / members : ofAll / ability.group.units;
  });
}

/** Each label's mean log weight; or, for yes/no, the mean logit of Yes. */
function biasLocations({ chains, model, populations }: CohortState): Float64Array {
  const { axes } = populations.bias;
  if (!model.specification.multipleChoice) return axes[0].locations;
  const logWeights = new Float64Array(model.labels * chains);
  model.splits.forEach((split, index) => {
    contrastOf(split).forEach((weight, side) => {
      for (const label of side === 0 ? split.left : split.right) {
        for (let chain = 0; chain < chains; chain++)
          logWeights[label * chains + chain] += weight * axes[index].locations[chain];
      }
    });
  });
  return logWeights;
}
