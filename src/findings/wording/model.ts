/** The General Condorcet Model and its priors, as a paper would state them. */
import { fixed } from '../../data/figures.js';
import { counted, listed } from '../../data/phrases.js';
import { YES } from '../../data/responses.js';
import { isFixed, UNIFORM_PRIOR, type BetaPrior } from '../../models/beta-prior.js';
import {
  LOCATION_PRIOR_SD,
  SCALE_PRIOR_SD,
  SLOPE_PRIOR_SD,
} from '../../models/extended/population.js';
import type { ExtendedSpecification } from '../../models/extended/specification.js';
import { constraintsOf, entriesOf, UNIT_PARAMETERS } from '../../models/gcm/constraints.js';
import { GCM_VARIANTS, type GcmSpecification } from '../../models/gcm/specification.js';
import type { Assumptions, Description } from '../description.js';
import type { Subject } from '../fit.js';
import { isolated } from './direction.js';
import { isWarned, named, names, quoted } from './phrases.js';

type GcmFit = Subject & { readonly settings: { readonly specification: GcmSpecification } };

export const GCM_CITATION = '(Batchelder & Romney, 1988; Karabatsos & Batchelder, 2003)';

export function describeGcm(fit: GcmFit): Description {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[fit.settings.specification.name];
  // Maximum likelihood keeps what was fixed, and takes no prior.
  const hasPriors = fit.result.method !== 'jml';
  const constraints = [...(hasPriors ? baseRateOf(fit) : []), ...constraintsIn(fit, hasPriors)];
  return {
    title: 'Consensus analysis',
    ability: 'in log odds of knowing an answer, so 0.7 doubles those odds',
    model: 'the General Condorcet Model',
    source: ` ${GCM_CITATION}, in which a respondent either knows an item’s answer or guesses`,
    estimands: `the answer key${freeDifficulty ? ', each item’s difficulty,' : ''} and each respondent’s ability${freeBias ? ' and guessing bias' : ''}`,
    assumptions: {
      structure: structureOf(fit).filter((text) => text !== false),
      priors: hasPriors ? priorsOf(fit) : {},
      constraints: constraints.filter((text) => text !== false),
    },
  };
}

function structureOf(fit: GcmFit): (string | false)[] {
  const { result, data, settings } = fit;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[settings.specification.name];
  const { cultures, population } = result;
  const key = `its own key${freeDifficulty ? ' and difficulties' : ''}`;
  return [
    !freeBias && 'Guesses were taken to be unbiased.',
    !freeDifficulty && 'Every difficulty was fixed at 0.5.',
    result.data.multipleChoice &&
      `Items were multiple choice, among ${data.choices ? 'some of ' : ''}${counted(data.labels.length, 'label')}.`,
    data.dontKnow !== undefined &&
      `A respondent who did not know an answer either guessed, at a rate of their own, or responded ${quoted(data.dontKnow)}.`,
    cultures !== null &&
      (cultures[0].group === null
        ? `Each respondent belonged to one of ${cultures.length} latent cultures (Anders & Batchelder, 2012), each with ${key}.`
        : `Each of ${cultures.length} known groups had ${key}.`),
    population !== null &&
      `On the logit scale, ${listed(Object.keys(unitPriorsOf(fit)), 'and')} had normal population distributions, with Normal(0, ${LOCATION_PRIOR_SD}²) priors on their means${freeDifficulty ? ' (that of difficulty was 0)' : ''} and half-Normal(0, ${SCALE_PRIOR_SD}²) priors on their standard deviations.`,
    Boolean(population?.biasSlope) &&
      `Bias was regressed on ability, with a Normal(0, ${SLOPE_PRIOR_SD}²) prior on the slope.`,
  ];
}

function priorName({ alpha, beta }: BetaPrior, labels = 2): string {
  return labels > 2 ? `symmetric Dirichlet(${alpha})` : `Beta(${alpha}, ${beta})`;
}

/** For each free parameter of the respondents and the items. */
function unitPriorsOf({ data, settings: { specification } }: GcmFit): Assumptions['priors'] {
  const { priors, biasShapes } = specification as ExtendedSpecification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[specification.name];
  const bias = biasShapes
    ? `Dirichlet(${biasShapes.join(', ')})`
    : priorName(priors.bias, data.labels.length);
  return {
    ability: priorName(priors.ability),
    ...(freeBias && { bias }),
    ...(data.dontKnow !== undefined && { 'guess rate': priorName(UNIFORM_PRIOR) }),
    ...(freeDifficulty && { difficulty: priorName(priors.difficulty) }),
  };
}

function priorsOf(fit: GcmFit): Assumptions['priors'] {
  const { result, data, settings } = fit;
  const { priors, fixedBaseRate } = settings.specification;
  return {
    ...(result.population === null && unitPriorsOf(fit)),
    ...(fixedBaseRate === null && {
      'the base rate of the answers': priorName(priors.baseRate, data.labels.length),
    }),
    ...(result.cultures?.[0].group === null && {
      'the cultures’ shares': 'symmetric Dirichlet(1)',
    }),
  };
}

function baseRateOf({ result, data, settings }: GcmFit): (string | false)[] {
  const { fixedBaseRate } = settings.specification;
  const yes = quoted(data.labels[YES]);
  return [
    fixedBaseRate !== null && `The base rate of ${yes} was fixed at ${fixedBaseRate}.`,
    settings.specification.isSteadied === true &&
      'Under uniform priors the base rate ran toward a constant key, so the priors were chosen by a preliminary hierarchical fit.',
    isWarned(result, 'base-rate-held') &&
      `When estimated, the base rate of ${yes} ran toward a constant key, so it was held at ${fixed(result.baseRate?.mean, 2)}.`,
  ];
}

function constraintsIn({ data, settings }: GcmFit, hasPriors: boolean): (string | false)[] {
  const constraints = constraintsOf(settings.specification);
  const ofUnits = UNIT_PARAMETERS.flatMap((parameter) => {
    const ids = parameter === 'difficulty' ? data.items : data.respondents;
    const noun = parameter === 'difficulty' ? 'item' : 'respondent';
    const own = entriesOf(constraints[parameter]).map(([unit, prior]) => ({
      id: ids[unit],
      prior,
    }));
    const held = own.flatMap(({ id, prior }) => (isFixed(prior) ? { id, prior } : []));
    const values = new Set(held.map(({ prior }) => prior));
    const others = own.filter(({ prior }) => !isFixed(prior));
    return [
      held.length > 0 &&
        `The ${parameter} of ${named(held, noun)} was fixed${values.size === 1 ? ` at ${held[0].prior}` : ''}.`,
      hasPriors &&
        others.length > 0 &&
        `The ${parameter} of ${named(others, noun)} had a Beta prior of its own.`,
    ];
  });
  const known = entriesOf(constraints.known).map(([item]) => ({ id: data.items[item] }));
  const keyPriors = entriesOf(constraints.keyPriors).length;
  const order = constraints.order.map((respondent) => isolated(data.respondents[respondent]));
  return [
    ...ofUnits,
    order.length > 0 && `Abilities were constrained to the order ${order.join(' > ')}.`,
    known.length > 0 && knownText(known),
    hasPriors &&
      keyPriors > 0 &&
      `The answer had its own prior probability for ${counted(keyPriors, 'item')}.`,
  ];
}

export function knownText(items: readonly { readonly id: string }[]): string {
  return `The answer was taken as known for ${counted(items.length, 'item')}: ${names(items)}.`;
}
