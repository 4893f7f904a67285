import { lineLength, type Lines, type Responses } from '../../data/responses.js';
import type { Random } from '../../math/random.js';
import { logitInformation, LOGIT_BOUND, type BetaPrior } from '../beta-prior.js';
import { layOut, type Model, type ProposalGroup } from '../model.js';
import { fillLogPosterior } from './log-posterior.js';
import { GCM_VARIANTS, type GcmSpecification } from './specification.js';

/**
 * Proposal groups: `respondents` (ability, then bias if free), then `items` if difficulty is free.
 * Reals: `ability`, `bias`, `difficulty`, `baseRate`, `deviance`, `logPosterior`; a fixed one has
 * size 0. Categories: `key`. Probabilities: for each item, that its key is Yes.
 */
export interface GcmModel extends Model {
  readonly family: 'gcm';
  readonly specification: GcmSpecification;
  readonly freeBias: boolean;
  readonly freeDifficulty: boolean;
  /** The standard deviation of the shift move's step. */
  readonly shiftSpread: number;
}

/** Roughly what one response tells about a logit. Warm-up soon replaces the guess. */
const INFORMATION_PER_RESPONSE = 0.05;

/** Starts lie within this many logits of the prior's centre, or closer under a tight prior. */
const START_RADIUS = 2;

/** The best random-walk step for a normal target, in standard deviations. */
const SHIFT_STEP = 2.4;

export function createGcmModel(data: Responses, specification: GcmSpecification): GcmModel {
  const { priors, name, fixedBaseRate } = specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const respondents = data.respondents.length;
  const items = data.items.length;

  const sides = [
    {
      name: 'respondents',
      lines: data.byRespondent,
      priors: freeBias ? [priors.ability, priors.bias] : [priors.ability],
    },
  ];
  if (freeDifficulty)
    sides.push({ name: 'items', lines: data.byItem, priors: [priors.difficulty] });

  const reals = layOut([
    { name: 'ability', over: 'respondents', size: respondents },
    { name: 'bias', over: 'respondents', size: freeBias ? respondents : 0 },
    { name: 'difficulty', over: 'items', size: freeDifficulty ? items : 0 },
    { name: 'baseRate', over: null, size: fixedBaseRate === null ? 1 : 0 },
    { name: 'deviance', over: null, size: 1 },
    { name: 'logPosterior', over: null, size: 1 },
  ]);

  // A shift leaves the likelihood alone, so only the priors have a say in its size.
  const shiftInformation =
    respondents * logitInformation(priors.ability) + items * logitInformation(priors.difficulty);

  return {
    family: 'gcm',
    name,
    data,
    specification,
    freeBias,
    freeDifficulty,
    shiftSpread: SHIFT_STEP / Math.sqrt(shiftInformation),
    shape: {
      reals: reals.reduce((sum, { size }) => sum + size, 0),
      categories: items,
      probabilities: items,
    },
    reals,
    categories: layOut([{ name: 'key', over: 'items', size: items }]),
    groups: sides.map((side) => proposalGroup(side.name, side.lines, side.priors)),
    proposalsPerSweep: {
      respondents,
      items: freeDifficulty ? items : 0,
      shift: Number(freeDifficulty),
    },
    drawStart: (random) =>
      sides.map((side) => drawStartingLogits(random, side.lines.count, side.priors)),
    derive: (block) => {
      fillLogPosterior(specification, reals, block);
    },
  };
}

function proposalGroup(name: string, lines: Lines, priors: readonly BetaPrior[]): ProposalGroup {
  return {
    name,
    units: lines.count,
    dimensions: priors.length,
    roughSpread: (unit, dimension) =>
      1 /
      Math.sqrt(
        logitInformation(priors[dimension]) + INFORMATION_PER_RESPONSE * lineLength(lines, unit),
      ),
  };
}

function drawStartingLogits(
  random: Random,
  units: number,
  priors: readonly BetaPrior[],
): Float32Array {
  const logits = new Float32Array(priors.length * units);
  priors.forEach((prior, dimension) => {
    const limit = LOGIT_BOUND - 2 * START_RADIUS;
    const centre = Math.max(-limit, Math.min(limit, Math.log(prior.alpha / prior.beta)));
    const radius = START_RADIUS * Math.min(1, 1 / Math.sqrt(logitInformation(prior)));
    for (let unit = 0; unit < units; unit++)
      logits[dimension * units + unit] = centre + radius * (2 * random() - 1);
  });
  return logits;
}
