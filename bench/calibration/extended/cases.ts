/** Small cases of the extended `gcm3`, and data drawn from their priors. */
import type { Questionnaire } from '../../../src/data/questionnaire.js';
import type { Random } from '../../../src/math/random.js';
import { createExtendedModel, type ExtendedModel } from '../../../src/models/extended/model.js';
import { findPivot } from '../../../src/models/extended/pivot.js';
import type { ExtendedSpecification } from '../../../src/models/extended/specification.js';
import { DEFAULT_PRIORS, type GcmPriors } from '../../../src/models/gcm/specification.js';
import { drawResponses } from '../../oracle/extended-likelihood.js';
import { drawFromPrior, type PriorDraw } from '../../oracle/extended-prior.js';
import { PRIORS } from '../calibrate.js';

interface Case {
  readonly cultures?: number;
  readonly hasGroups?: boolean;
  readonly isMultipleChoice?: boolean;
  readonly isHierarchical?: boolean;
  readonly hasDontKnow?: boolean;
}

const ALL_THREE = { isMultipleChoice: true, isHierarchical: true, hasDontKnow: true };

/** Each option alone. Cultures and groups exclude each other, so there are two ways to have all. */
export const CASES = {
  cultures: { cultures: 3 },
  groups: { cultures: 2, hasGroups: true },
  'multiple-choice': { isMultipleChoice: true },
  hierarchical: { isHierarchical: true },
  'dont-know': { hasDontKnow: true },
  'all-with-cultures': { ...ALL_THREE, cultures: 2 },
  'all-with-groups': { ...ALL_THREE, cultures: 2, hasGroups: true },
} as const satisfies Record<string, Case>;

export type CaseName = keyof typeof CASES;

export const CASE_NAMES = Object.keys(CASES) as CaseName[];

const RESPONDENTS = 6;
const ITEMS = 8;
const DENSITY = 0.8;

/** Five labels make an uneven tree of splits, and more coordinates than one proposal takes. */
const LABELS = ['a', 'b', 'c', 'd', 'e'];
const CHOICES = [0b11111, 0b00111, 0b11010, 0b00011];

/** Over more than two labels a prior must be symmetric. */
const SYMMETRIC = { bias: { alpha: 1.5, beta: 1.5 }, baseRate: { alpha: 2, beta: 2 } };

export interface Replicate {
  readonly truth: PriorDraw;
  readonly model: ExtendedModel;
}

/** @param distort Changes the priors that the model is told, which makes it wrong. */
export function drawReplicate(
  name: CaseName,
  random: Random,
  distort = (priors: GcmPriors): GcmPriors => priors,
): Replicate {
  const [questionnaire, right] = [questionnaireOf(CASES[name]), specificationOf(CASES[name])];
  const truth = drawFromPrior(random, questionnaire, right);
  const data = drawResponses(questionnaire, truth.state, DENSITY, random);
  const specification = { ...right, priors: distort(right.priors) };
  const pivot = findPivot(data, specification, String(random()));
  return { truth, model: createExtendedModel(data, specification, pivot) };
}

function questionnaireOf({ hasGroups, isMultipleChoice, hasDontKnow }: Case): Questionnaire {
  const ids = (length: number): string[] => Array.from({ length }, (_, index) => String(index + 1));
  const [respondents, items] = [ids(RESPONDENTS), ids(ITEMS)];
  const ofRespondent = Uint8Array.from(respondents, (_, index) => Number(index % 3 === 1));
  const choices = Uint32Array.from(items, (_, item) => CHOICES[item % CHOICES.length]);
  return {
    respondents,
    items,
    ...(isMultipleChoice ? { labels: LABELS, choices } : { labels: ['No', 'Yes'] }),
    ...(hasDontKnow && { dontKnow: '?' }),
    ...(hasGroups && { groups: { names: ids(2), ofRespondent } }),
  };
}

function specificationOf(options: Case): ExtendedSpecification {
  const { cultures = 1, isMultipleChoice = false, isHierarchical = false } = options;
  const priors = { ...PRIORS, ...(isMultipleChoice && SYMMETRIC) };
  return {
    name: 'gcm3',
    priors: isHierarchical ? { ...DEFAULT_PRIORS, baseRate: priors.baseRate } : priors,
    fixedBaseRate: null,
    cultures,
    multipleChoice: isMultipleChoice,
    hierarchical: isHierarchical,
  };
}
