/** The Dawid-Skene model. */
import { stateDawidSkene, usualAccuracyPrior } from '../models/dawid-skene.js';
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
});
