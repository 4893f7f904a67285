/** The Dawid-Skene model. */
import { knownText } from '../findings/wording/model.js';
import type { BetaPrior } from '../model/distributions.js';
import {
  stateDawidSkene,
  usualAccuracyPrior,
  type DawidSkeneSpecification,
} from '../models/dawid-skene.js';
import { defineModel } from './definition.js';
import { tryForLean } from './gcm.js';

const asBeta = ([alpha, beta]: readonly number[]): BetaPrior => ({ alpha, beta });

export default defineModel({
  name: 'dawid-skene',
  question: 'What is the answer key, and which labels does each respondent confuse?',
  responses: 'labels',
  kind: 'consensus',
  options: ['abilityPrior', 'baseRatePrior', 'known', 'family', 'dontKnow'],
  async specify(data, request) {
    const { abilityPrior, baseRatePrior } = request.options;
    const { isSteadied = false, isDoubted = false } = await tryForLean(data, request);
    // This model takes a lean on hard items for the key, so the prior must weigh as much as the items.
    const shape = isSteadied ? data.items.length : 1;
    return {
      accuracyPrior: abilityPrior ? asBeta(abilityPrior) : usualAccuracyPrior(data.byItem.labels),
      baseRatePrior: asBeta(baseRatePrior ?? [shape, shape]),
      isSteadied,
      isDoubted,
    };
  },
  // The cautious estimate is this model's own first step, and so has less to add.
  caution: 0.5,
  state: stateDawidSkene,
  describe({ settings, result }) {
    const known = result.items.filter((item) => item.known);
    const { accuracyPrior, baseRatePrior: rate } =
      settings.specification as DawidSkeneSpecification;
    const { alpha, beta } = accuracyPrior;
    const [right, wrong] = [alpha, beta].map((shape) => Number(shape.toPrecision(3)));
    return {
      model: 'the Dawid-Skene model',
      source: ' (Dawid & Skene, 1979)',
      estimands: 'the answer key, how common each label is, and each respondent’s confusion matrix',
      assumptions: {
        structure: [],
        priors: {
          'each row of a matrix': `Dirichlet, with ${right} on the true label and ${wrong} shared by the others,`,
          'the base rates':
            rate.alpha === 1 && rate.beta === 1
              ? 'uniform'
              : `Dirichlet, with shapes of ${[...new Set([rate.alpha, rate.beta])].join(' and ')},`,
        },
        constraints: known.length > 0 ? [knownText(known)] : [],
      },
    };
  },
  summary: async () => (await import('../report/terminal/confusions.js')).confusionSummary,
  sections: async () => (await import('../report/sections/confusions.js')).confusionSections,
});
