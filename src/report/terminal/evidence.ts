/** Which model to use, by Bayes factors. */
import {
  factorInWords,
  type EvidenceComparison,
  type WeighedModel,
} from '../../findings/compare/evidence.js';
import { facts, heading, note, table, type Block, type Column } from './page.js';
import { choiceSection, scoreSection } from './comparison.js';
import { fixed, probability, withError } from './wording.js';

export function summarizeEvidence(result: EvidenceComparison): Block[] {
  const { models, seed, seconds } = result;
  const ofRivals = (title: string, cell: (row: WeighedModel) => string): Column<WeighedModel> => ({
    title,
    isFigure: true,
    cell: (row) => (row === models[0] ? '' : cell(row)),
  });
  const distinct = (of: (row: WeighedModel) => string): string =>
    [...new Set(models.map(of))].join('; ');
  return [
    ...choiceSection(result),
    heading('The evidence'),
    table(models, [
      { title: 'Model', cell: ({ model }) => model },
      {
        title: 'Log evidence',
        isFigure: true,
        cell: (row) => withError(row.logEvidence, row.logEvidenceError, 2),
      },
      ofRivals('Behind by', (row) => withError(row.logBayesFactor, row.logBayesFactorError, 2)),
      ofRivals('Bayes factor', (row) => factorInWords(row.logBayesFactor)),
      {
        title: 'Probability',
        isFigure: true,
        cell: (row) => probability(row.probability),
      },
    ]),
    note(
      'The evidence is the probability of the responses under a model and its priors; ± is one ' +
        'Monte Carlo standard error. Each Bayes factor is for the first model against that one, and ' +
        'the probabilities take the models as equally likely beforehand. Unlike the estimates, the ' +
        'evidence depends on the priors however many responses there are.',
    ),
    ...scoreSection(models),
    heading('The runs'),
    facts(
      ['Particles', distinct(({ particles }) => fixed(particles, 0))],
      ['Engine', distinct(({ engine }) => engine.name)],
      ['Seed', seed],
      ['Time', `${fixed(seconds.total, 2)} s`],
    ),
  ];
}
