/** The Dawid-Skene model. */
import { knownText } from '../findings/wording/model.js';
import {
  stateDawidSkene,
  usualAccuracyPrior,
  type DawidSkeneSpecification,
} from '../models/dawid-skene.js';
import { defineModel } from './definition.js';

export default defineModel({
  name: 'dawid-skene',
  question: 'What is the answer key, and which labels does each respondent confuse?',
  responses: 'labels',
  kind: 'consensus',
  options: ['abilityPrior', 'known', 'family', 'dontKnow'],
  specify: ({ byItem }, { options: { abilityPrior } }) => ({
    accuracyPrior: abilityPrior
      ? { alpha: abilityPrior[0], beta: abilityPrior[1] }
      : usualAccuracyPrior(byItem.labels),
  }),
  state: stateDawidSkene,
  describe({ settings, result }) {
    const known = result.items.filter((item) => item.known);
    const { alpha, beta } = (settings.specification as DawidSkeneSpecification).accuracyPrior;
    const [right, wrong] = [alpha, beta].map((shape) => Number(shape.toPrecision(3)));
    return {
      model: 'the Dawid-Skene model',
      source: ' (Dawid & Skene, 1979)',
      estimands: 'the answer key, how common each label is, and each respondent’s confusion matrix',
      assumptions: {
        structure: [],
        priors: {
          'each row of a matrix': `Dirichlet, with ${right} on the true label and ${wrong} shared by the others,`,
          'the base rates': 'uniform',
        },
        constraints: known.length > 0 ? [knownText(known)] : [],
      },
    };
  },
  summary: async () => (await import('../report/terminal/confusions.js')).confusionSummary,
  sections: async () => (await import('../report/sections/confusions.js')).confusionSections,
});
