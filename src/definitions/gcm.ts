/** The General Condorcet Model: the paper's four variants, and what goes beyond them. */
import { confusionMisfit } from '../checks/confusions.js';
import { guardBaseRate } from '../checks/runaway/guard.js';
import type { Responses } from '../data/responses.js';
import { steadyBaseRate } from '../findings/advice.js';
import { addGcmFindings } from '../findings/gcm/findings.js';
import { largestFirst } from '../findings/largest-first.js';
import { describeGcm } from '../findings/wording/model.js';
import { createExtendedModel, type ExtendedModel } from '../models/extended/model.js';
import { findPivot } from '../models/extended/pivot.js';
import type { ExtendedSpecification } from '../models/extended/specification.js';
import { refuseUnsupported } from '../models/extended/unsupported.js';
import { UNIT_PARAMETERS } from '../models/gcm/constraints.js';
import { createGcmModel, type GcmModel, type GcmSampler } from '../models/gcm/model.js';
import type { GcmName, GcmSpecification } from '../models/gcm/specification.js';
import { cultureCount } from '../models/model.js';
import { countCultures, extensionFlags } from '../options/extensions.js';
import { specify } from '../options/model.js';
import type { ChosenModel } from '../options/parse.js';
import { InputError } from '../platform/errors.js';
import type { Definition, ModelRequest } from './definition.js';
import type { StoredGcm } from '../models/gcm/stored.js';

const QUESTIONS: Record<GcmName, string> = {
  gcm3: 'What is the answer key, who knows it, and which items are hard?',
  gcm2g: 'What is the key, if nobody leans to one answer when guessing?',
  gcm2d: 'What is the key, if the items are equally hard?',
  gcm1: 'What is the key, if nobody leans and the items are equally hard?',
};

export function defineGcm(name: GcmName): Definition {
  return {
    name,
    question: QUESTIONS[name],
    responses: 'binary',
    kind: 'consensus',
    options: [
      ...(['baseRate', 'baseRatePrior', 'abilityPrior', 'biasPrior', 'difficultyPrior'] as const),
      ...(['anchor', 'order', 'fixBias', 'known', 'priors', 'sampler', 'family'] as const),
      ...(['cultures', 'hierarchical', 'group', 'multipleChoice', 'choices', 'dontKnow'] as const),
      'covariates',
    ],
    methods: ['mcmc', 'em', 'jml', 'mcem', 'variational', 'anneal', 'smc'],
    specify: (data, request) => steadied(data, specifyGcm(name, data, request), request),
    create: (data, { specification, sampler }) => create(data, specification as StoredGcm, sampler),
    arrange: largestFirst,
    findings: addGcmFindings,
    misfit: (model) => (cultureCount(model) > 1 ? -Infinity : confusionMisfit(model.data)),
    describe: describeGcm,
    summary: async () => (await import('../report/terminal/gcm.js')).gcmSummary,
    sections: async () => (await import('../report/sections/gcm.js')).gcmSections,
  };
}

function create(
  data: Responses,
  specification: StoredGcm,
  sampler?: GcmSampler,
): GcmModel | ExtendedModel {
  const { cultures, multipleChoice = false, hierarchical = false, pivot, ...paper } = specification;
  return cultures === undefined
    ? createGcmModel(data, paper, sampler)
    : createExtendedModel(data, { ...paper, cultures, multipleChoice, hierarchical }, pivot);
}

/** A user who states the priors that decide the matter, or the paper's sampler, gets what they state. */
async function steadied(
  data: Responses,
  specification: StoredGcm,
  { options, signal }: ModelRequest,
  onlyByLean = false,
): Promise<StoredGcm> {
  const { baseRatePrior, abilityPrior, biasPrior, sampler = 'adaptive' } = options;
  const stated = specification.fixedBaseRate ?? baseRatePrior ?? abilityPrior ?? biasPrior;
  if (stated !== undefined || sampler !== 'adaptive') return specification;
  const createOwn = (own: Responses): GcmModel | ExtendedModel => create(own, specification);
  return { ...specification, ...(await guardBaseRate(data, createOwn, signal, onlyByLean)) };
}

/** For Dawid-Skene: whether a shared lean would carry its base rate away. */
export function tryForLean(
  data: Responses,
  request: ModelRequest,
): Promise<Pick<StoredGcm, 'isSteadied' | 'isDoubted'>> {
  return steadied(data, specifyGcm('gcm3', data, request), request, true);
}

function specifyGcm(
  name: GcmName,
  data: Responses,
  { options, constraints, seed }: ModelRequest,
): StoredGcm {
  const paper = { ...specify({ ...options, model: name }), constraints };
  if (extensionFlags(data, options).length === 0) return paper;
  const specification = extend(paper, data, options);
  return { ...specification, pivot: findPivot(data, specification, seed) };
}

function extend(
  shared: GcmSpecification,
  data: Responses,
  options: ChosenModel,
): ExtendedSpecification {
  const { sampler = 'adaptive' } = options;
  // A regression needs a population to be about.
  const hierarchical = options.hierarchical === true || data.covariates !== undefined;
  const { multipleChoice = false } = data;
  const prior = UNIT_PARAMETERS.find((parameter) => options[`${parameter}Prior`]);
  const cultures = countCultures(data, options);
  if (sampler !== 'adaptive')
    throw new InputError(
      `--sampler ${sampler} is for the paper's models, and ${extensionFlags(data, options)[0]} goes beyond them. Drop one of them.`,
    );
  // Between two labels, a half means the same whichever of them is Yes.
  const isEven = data.labels.length === 2 && shared.fixedBaseRate === 0.5;
  if (multipleChoice && shared.fixedBaseRate !== null && !isEven)
    throw new InputError(
      `--base-rate fixes the share of Yes, and --multiple-choice has no Yes. Drop it, or hold the labels' rates equal with ${steadyBaseRate({ data })}.`,
    );
  if (hierarchical && prior)
    throw new InputError(
      `${options.hierarchical ? '--hierarchical' : '--covariates'} learns the prior that --${prior}-prior gives. Drop one of them.`,
    );

  const specification = {
    ...shared,
    cultures,
    multipleChoice,
    hierarchical,
    ...(hierarchical && { isCorrelated: true }),
  };
  refuseUnsupported(specification, data);
  return specification;
}
