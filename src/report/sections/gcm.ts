/** The General Condorcet Model's keys, respondents and responses. */
import type { Fit } from '../../findings/fit.js';
import { cultureNoun } from '../../findings/wording/phrases.js';
import { cultureBlocks } from './cultures.js';
import type { OwnSections } from './fit-report.js';
import { difficultyBlocks, itemTables } from './items.js';
import { keyBlocks } from './key.js';
import { respondentBlocks } from './respondents.js';
import { responseBlocks } from './responses.js';

export const gcmSections: OwnSections = (subject) => {
  const fit = subject as Fit;
  const { result } = fit;
  return [
    {
      title: result.cultures && cultureNoun(result.cultures) === 'group' ? 'Groups' : 'Cultures',
      blocks: cultureBlocks(result),
    },
    {
      title: 'Answer key',
      blocks: [...keyBlocks(fit), ...difficultyBlocks(result), ...itemTables(result)],
    },
    { title: 'Respondents', blocks: respondentBlocks(result) },
    { title: 'Responses', blocks: responseBlocks(fit) },
  ];
};
