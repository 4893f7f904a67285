/** Chooses the scalars and the chains that the convergence figures follow, for any model. */
import type { Chains } from '../../findings/fit.js';
import { inWords } from '../../findings/measures.js';
import type { ModelResult } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { capitalised, cultureName, named, quoted } from '../../findings/wording/phrases.js';
import { KNOWING } from '../../findings/wording/terms.js';
import { sigmoid } from '../../math/special.js';
import { gatherScalar } from '../../models/draws.js';
import { axesOf, variableNamed, type Model, type Variable } from '../../models/model.js';
import type { Series } from '../panels/chains.js';
import { isGcm } from '../../models/gcm/model.js';

const MOST_SERIES = 4;
const MOST_PICKED = 3;

/** An ability is on one scale throughout, so these are converted to it or named for what they are. */
const RESTATED: Partial<Record<string, { words: string; convert?: (value: number) => number }>> = {
  abilityLocation: { words: 'median ability', convert: sigmoid },
  abilityScale: { words: 'SD of logit ability' },
  meanAbility: { words: KNOWING },
};

/** The log posterior, and then the slowest scalar of each of the variables that mix worst. */
export function slowestSeries({ model, run }: Chains, result: ModelResult): Series[] {
  const { essBulk, sd } = run.assessment.summaries;
  const effective = (scalar: number): number => essBulk[scalar] || 0;
  const slowest = model.reals
    .filter((variable) => variable.name !== 'deviance')
    .flatMap((variable) => {
      const scalars = Array.from({ length: variable.size }, (_, index) => variable.offset + index);
      const moving = scalars.filter((scalar) => sd[scalar] > 0);
      if (moving.length === 0) return [];
      const scalar = moving.reduce((a, b) => (effective(b) < effective(a) ? b : a));
      return { variable, scalar, order: variable.name === 'logPosterior' ? -1 : effective(scalar) };
    })
    .sort((first, second) => first.order - second.order);

  const { chains, blocks } = run.sample;
  const sweeps = run.sample.sweepsAtKeptDraws();
  return slowest.slice(0, MOST_SERIES).map(({ variable, scalar }) => {
    const values = new Float32Array(chains * sweeps.length);
    gatherScalar(blocks, 'reals', scalar, values);
    const name = scalarName(model, variable, scalar - variable.offset, result);
    const convert = isGcm(model) ? RESTATED[variable.name]?.convert : undefined;
    return { name, chains, values: convert ? values.map(convert) : values, sweeps };
  });
}

/** From 0: one chain of each mode, stuck chains, or else the lowest and highest in log posterior. */
export function oddChains({ model, run }: Chains): { chain: number; reason: string }[] {
  const { census, reals } = run.assessment;
  const row = variableNamed(model.reals, 'logPosterior').offset * reals.chains;
  const ranked = Array.from({ length: reals.chains }, (_, chain) => chain).sort(
    (a, b) => reals.means[row + a] - reals.means[row + b],
  );
  const ofModes = census.modes.length === 1 ? [] : census.modes;
  const odd = [
    ...ofModes.map(([chain], mode) => ({ chain, reason: `in mode ${mode + 1}` })),
    ...census.stuck.map((chain) => ({ chain, reason: 'stuck' })),
  ];
  const extremes = [
    { chain: ranked[0], reason: 'lowest mean log posterior' },
    { chain: ranked[ranked.length - 1], reason: 'highest' },
  ];
  return (odd.length > 0 ? odd : extremes)
    .filter(({ chain }, index, all) => all.findIndex((other) => other.chain === chain) === index)
    .slice(0, MOST_PICKED);
}

/** Such as "Bias of Ann, “dog”". */
function scalarName(model: Model, variable: Variable, index: number, result: ModelResult): string {
  const { over, by = [] } = variable;
  const words =
    (isGcm(model) ? RESTATED[variable.name]?.words : undefined) ?? inWords(variable.name);
  const units = over && result[over];
  const unit =
    units && named([units[index % units.length]], over === 'items' ? 'item' : 'respondent');
  const parts = [capitalised(words) + (unit ? ` of ${unit}` : '')];
  let rest = Math.floor(index / (units?.length ?? 1));
  for (const { axis, length, ids } of axesOf(model, variable).slice(0, by.length).reverse()) {
    const place = rest % length;
    if (axis === 'cultures') parts.push(isolated(cultureName(result, place)));
    else parts.push(ids ? quoted(ids[place]) : String(place + 1));
    rest = Math.floor(rest / length);
  }
  return parts.join(', ');
}
