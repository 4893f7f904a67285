import { lineLength, type Lines, type Responses } from '../../data/responses.js';
import { isFixed, logitInformation, type UnitPrior } from '../beta-prior.js';
import { layOut, type Model, type ProposalGroup } from '../model.js';
import { constraintsOf, unitPriors } from './constraints.js';
import { logPosteriorFiller } from './log-posterior.js';
import { INFORMATION_PER_RESPONSE, levelSlope, shiftSpread } from './shift.js';
import { GCM_VARIANTS, type GcmSpecification } from './specification.js';
import { drawStartingLogits, imposeOrder } from './start.js';

/** docs/sampler.md defines the first, and docs/paper.md the others. */
export const GCM_SAMPLERS = ['adaptive', 'uniform', 'published'] as const;

export type GcmSampler = (typeof GCM_SAMPLERS)[number];

/**
 * Proposal groups: `respondents` (ability, then bias if free), then `items` if difficulty is free.
 * Reals: `ability`, `bias`, `difficulty`, `baseRate`, `deviance`, `logPosterior`; one that is fixed
 * as a whole has size 0, while a single fixed unit keeps its place, as a constant.
 * Categories: `key`. Probabilities: for each item, that its key is Yes.
 */
export interface GcmModel extends Model {
  readonly family: 'gcm';
  readonly specification: GcmSpecification;
  readonly sampler: GcmSampler;
  readonly freeBias: boolean;
  readonly freeDifficulty: boolean;
  /** The typical size of the shift move's step; 0 if there is no such move. */
  readonly shiftSpread: number;
  /** A proposal's level is this times the other side's mean logit. */
  readonly levelSlopes: { readonly ability: number; readonly difficulty: number };
}

/** The respondents or the items, with their priors as `[dimension][unit]`. */
interface Side {
  readonly name: string;
  readonly lines: Lines;
  readonly priors: readonly (readonly UnitPrior[])[];
}

export function createGcmModel(
  data: Responses,
  specification: GcmSpecification,
  sampler: GcmSampler = 'adaptive',
): GcmModel {
  const { name, fixedBaseRate } = specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const ability = unitPriors(specification, 'ability', data.respondents.length);
  const bias = unitPriors(specification, 'bias', freeBias ? data.respondents.length : 0);
  const difficulty = unitPriors(
    specification,
    'difficulty',
    freeDifficulty ? data.items.length : 0,
  );

  const sides: Side[] = [
    {
      name: 'respondents',
      lines: data.byRespondent,
      priors: freeBias ? [ability, bias] : [ability],
    },
  ];
  if (freeDifficulty) sides.push({ name: 'items', lines: data.byItem, priors: [difficulty] });

  const baseRates = fixedBaseRate === null ? 1 : 0;
  const reals = layOut([
    { name: 'ability', over: 'respondents', size: ability.length },
    { name: 'bias', over: 'respondents', size: bias.length },
    { name: 'difficulty', over: 'items', size: difficulty.length },
    { name: 'baseRate', over: null, size: baseRates },
    { name: 'deviance', over: null, size: 1 },
    { name: 'logPosterior', over: null, size: 1 },
  ]);

  const free = countFree(ability) + countFree(bias) + countFree(difficulty);
  const spread = sampler === 'adaptive' ? shiftSpread(data, { ability, difficulty }) : 0;
  const items = data.items.length;
  return {
    family: 'gcm',
    name,
    data,
    specification,
    sampler,
    freeBias,
    freeDifficulty,
    shiftSpread: spread,
    levelSlopes: {
      ability: levelSlope(data.count, ability),
      difficulty: levelSlope(data.count, difficulty),
    },
    shape: {
      reals: reals.reduce((sum, { size }) => sum + size, 0),
      categories: items,
      probabilities: items,
    },
    reals,
    parameters: {
      free: free + baseRates,
      fixed: ability.length + bias.length + difficulty.length - free,
    },
    categories: layOut([{ name: 'key', over: 'items', size: items }]),
    groups: sides.map(proposalGroup),
    relativeCost: 1,
    proposalsPerSweep: {
      // The paper proposes ability and bias one at a time.
      respondents:
        sampler === 'adaptive'
          ? countMovable(sides[0].priors)
          : countFree(ability) + countFree(bias),
      items: countFree(difficulty),
      shift: Number(spread > 0),
    },
    drawStart(random) {
      const start = sides.map(({ priors }) => drawStartingLogits(random, priors));
      imposeOrder(start[0], constraintsOf(specification).order, ability);
      return start;
    },
    derive: logPosteriorFiller(specification, reals),
  };
}

export function countFree(priors: readonly UnitPrior[]): number {
  return priors.reduce<number>((count, prior) => count + Number(!isFixed(prior)), 0);
}

/** The units that have a free coordinate. */
export function countMovable(priors: Side['priors']): number {
  return priors[0].filter((_, unit) => priors.some((own) => !isFixed(own[unit]))).length;
}

function proposalGroup({ name, lines, priors }: Side): ProposalGroup {
  return {
    name,
    units: lines.count,
    dimensions: priors.length,
    roughSpread(unit, dimension) {
      const prior = priors[dimension][unit];
      if (isFixed(prior)) return 0;
      return (
        1 / Math.sqrt(logitInformation(prior) + INFORMATION_PER_RESPONSE * lineLength(lines, unit))
      );
    },
  };
}
