/** What the item response models share. docs/guide/item-response.md has the models. */
import { forEachInLine, levelsOf, type Responses } from '../../data/responses.js';
import { halfNormal, logNormal, normal, vector } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { GLOBAL, ITEMS, RESPONDENTS, type Expression } from '../../model/expression.js';
import type { Pair, Statement } from '../../model/statement.js';
import { covariateShift, EFFECT } from '../covariates.js';

const { add, data, less, pick } = math;

/** A normal prior's mean and standard deviation, or a Beta's two shapes. */
type Parameters = readonly [number, number];

export interface ItemPriors {
  /** Of `rasch`. */
  readonly difficulty: Parameters;
  readonly discrimination: Parameters;
  /** Of the log odds at an ability of 0. */
  readonly intercept: Parameters;
  readonly guessing: Parameters;
}

export const ITEM_PRIORS: ItemPriors = {
  difficulty: [0, 3],
  discrimination: [0, 2],
  intercept: [0, 3],
  guessing: [5, 17],
};

export interface Abilities {
  readonly ability: Expression;
  /** Those of the groups that are unknown. */
  readonly means: readonly Expression[];
  readonly spreads: readonly Expression[];
  readonly effects: readonly Expression[];
}

/** In a smaller group, the likelihood alone often puts the spread at 0, and so leaves no doubt of anyone's ability. */
const FEWEST_MEMBERS = 30;

/** The first group, or everyone, has a mean of 0 and a spread of 1, unless the items set those. */
export function declareAbilities(
  model: Statement,
  { hasZeroMean = true, hasUnitSpread = true } = {},
): Abilities {
  const { groups } = model.responses;
  const { length } = model.axis('groups', groups?.names ?? 1);
  const means = model.global(
    'abilityMean',
    vector(length - Number(hasZeroMean), () => normal(0, 2)),
  );
  const spreads = model.global(
    'abilitySd',
    hasUnitSpread
      ? vector(length - 1, () => logNormal(0, 0.5))
      : vector(length, () => halfNormal(2)),
  );
  const isSmall = (group: number): boolean =>
    groups !== undefined &&
    groups.ofRespondent.filter((own) => own === group).length < FEWEST_MEMBERS;
  model.regularize(...spreads.filter((_, at) => isSmall(at + length - spreads.length)));
  const byGroup = { abilityMean: [0, ...means], abilitySd: [1, ...spreads] };
  const group = data(RESPONDENTS, groups?.ofRespondent ?? []);
  const [mean, spread] = Object.entries(byGroup).map(([name, all]) => {
    const values = all.slice(-length);
    model.keep(name, GLOBAL, values, { by: groups ? ['groups'] : [] });
    return pick(group, values);
  });
  const start = data(RESPONDENTS, roughAbilities(model.responses));
  const prior = normal(add(mean, covariateShift(model)), spread, { start });
  return {
    ability: model.respondent('ability', prior),
    means,
    spreads,
    effects: model.declared(EFFECT),
  };
}

/** The logit of each respondent's share of the top score. Chains that start near it find the right sign. */
function roughAbilities({ respondents, labels, byRespondent }: Responses): number[] {
  return respondents.map((_, respondent) => {
    let [gained, lost] = [labels.length, labels.length];
    forEachInLine(byRespondent, respondent, (_item, label) => {
      gained += label;
      lost += labels.length - 1 - label;
    });
    return Math.log(gained / lost);
  });
}

/** It may be negative, as a miskeyed item's is. Abilities and discriminations can stretch, and flip. */
export function declareDiscrimination(
  model: Statement,
  { ability, means, spreads, effects }: Abilities,
  [mean, sd]: Parameters,
): Expression {
  const discrimination = model.item('discrimination', normal(mean, sd, { start: mean || 1 }));
  model.keep('discrimination', ITEMS, [discrimination]);
  const grown = [ability, ...means, ...spreads, ...effects].map((variable): Pair => [variable, 1]);
  model.stretch([...grown, [discrimination, -1]]);
  if (mean === 0) model.sign([ability, ...means, ...effects, discrimination], discrimination);
  return discrimination;
}

/** All abilities can rise by a step, if the items make up for it. */
export function declareShift(
  model: Statement,
  { ability, means }: Abilities,
  itemsAt: (step: Expression) => Pair[],
): void {
  model.invariance((step) => [
    ...[ability, ...means].map((variable): Pair => [variable, add(variable, step)]),
    ...itemsAt(step),
  ]);
}

/** One for each step from a level to the next. `isUsed` is 0 for an item that has too few levels. */
export function declareIntercepts(
  model: Statement,
  [mean, sd]: Parameters,
): { intercepts: Expression[]; isUsed: Expression[] } {
  const { responses } = model;
  const counts = data(
    ITEMS,
    responses.items.map((_, item) => levelsOf(responses, item).length),
  );
  const isUsed = model
    .axis('steps', responses.labels.length - 1)
    .map((step) => less(step + 1, counts));
  const prior = vector(isUsed.length, (step) => normal(mean, sd, { isFree: isUsed[step] }));
  return { intercepts: model.item('intercepts', prior, { by: ['steps'] }), isUsed };
}
