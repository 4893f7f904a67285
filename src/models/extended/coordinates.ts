/** The respondents' and items' unconstrained coordinates, and how they are cut into proposal groups. */
import { forEachInLine, lineLength, type Responses } from '../../data/responses.js';
import { isFixed, logitInformation, UNIFORM_PRIOR, type UnitPrior } from '../beta-prior.js';
import { unitPriors } from '../gcm/constraints.js';
import { INFORMATION_PER_RESPONSE } from '../gcm/shift.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import type { ProposalGroup } from '../model.js';
import type { Split } from './labels.js';
import type { ExtendedSpecification } from './specification.js';

export type Parameter = 'ability' | 'guessRate' | 'bias' | 'difficulty';

/**
 * One logit for each unit; in a hierarchical model, its distance from the population's location.
 * A unit is a respondent, or an item in one culture: `item × cultures + culture`.
 */
export interface Coordinate {
  readonly parameter: Parameter;
  /** In a hierarchical model these only place the starts. */
  readonly priors: readonly UnitPrior[];
  /** For each unit, roughly the precision that its responses give. */
  readonly information: Float32Array;
}

/** An independence proposal in more dimensions than this is seldom accepted. */
const MOST_DIMENSIONS = 4;

/** Ability, the guess rate and then each split's bias, in groups of nearly equal size. */
export function respondentCoordinates(
  data: Responses,
  specification: ExtendedSpecification,
  splits: readonly Split[],
): Coordinate[][] {
  const [respondents, labels] = [data.respondents.length, data.labels.length];
  const coordinate = (parameter: Parameter, priors: UnitPrior[], share = 1): Coordinate => ({
    parameter,
    priors,
    information: Float32Array.from(
      priors,
      (_, unit) => share * INFORMATION_PER_RESPONSE * lineLength(data.byRespondent, unit),
    ),
  });
  const forAll = (prior: UnitPrior): UnitPrior[] => new Array<UnitPrior>(respondents).fill(prior);

  const all = [coordinate('ability', unitPriors(specification, 'ability', respondents))];
  if (data.dontKnow !== undefined) all.push(coordinate('guessRate', forAll(UNIFORM_PRIOR)));
  for (const { left, right } of splits) {
    // Under a Dirichlet, the splits are independent Betas.
    const { alpha } = specification.priors.bias;
    const priors =
      labels > 2
        ? forAll({ alpha: alpha * right.length, beta: alpha * left.length })
        : unitPriors(specification, 'bias', respondents);
    const labelsFelt = specification.hierarchical ? 2 : left.length + right.length;
    all.push(coordinate('bias', priors, labelsFelt / labels));
  }

  const groups = Math.ceil(all.length / MOST_DIMENSIONS);
  const cut = (group: number): number => Math.floor((group * all.length) / groups);
  return Array.from({ length: groups }, (_, group) => all.slice(cut(group), cut(group + 1)));
}

/** Difficulty, if it is free. @param homes Each respondent's known or likeliest culture. */
export function itemCoordinates(
  data: Responses,
  specification: ExtendedSpecification,
  homes: Uint8Array,
): Coordinate[] {
  const { name, cultures } = specification;
  if (!GCM_VARIANTS[name].freeDifficulty) return [];
  const items = data.items.length;
  const information = new Float32Array(items * cultures);
  for (let item = 0; item < items; item++) {
    forEachInLine(data.byItem, item, (respondent) => {
      information[item * cultures + homes[respondent]] += INFORMATION_PER_RESPONSE;
    });
  }
  const priors = unitPriors(specification, 'difficulty', items).flatMap((prior) =>
    new Array<UnitPrior>(cultures).fill(prior),
  );
  return [{ parameter: 'difficulty', priors, information }];
}

export function proposalGroup(
  coordinates: readonly Coordinate[],
  hierarchical: boolean,
): ProposalGroup {
  return {
    name: coordinates[0].parameter === 'difficulty' ? 'items' : 'respondents',
    units: coordinates[0].priors.length,
    dimensions: coordinates.length,
    roughSpread(unit, dimension) {
      // Such proposals are stretched by the rough spread at the population's current scale.
      if (hierarchical) return 1;
      const { priors, information } = coordinates[dimension];
      const prior = priors[unit];
      return isFixed(prior) ? 0 : 1 / Math.sqrt(logitInformation(prior) + information[unit]);
    },
  };
}
