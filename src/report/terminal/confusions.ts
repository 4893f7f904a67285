/** The Dawid-Skene model's key, respondents and confused labels. */
import {
  ABILITY_MEANING,
  confusionFinding,
  mistakesOf,
  withoutConfusions,
  type ConfusionResult,
} from '../../findings/confusions.js';
import type { Fit } from '../../findings/fit.js';
import { mistakesListing } from '../listings/confusions.js';
import { estimateBlocks } from './estimates.js';
import type { OwnSummary } from './fit.js';
import { findingSection } from './layout.js';
import { note, table } from './page.js';

const MOST_ROWS = 6;

export const confusionSummary: OwnSummary = (subject) => {
  const fit = subject as Fit<ConfusionResult>;
  const mistakes = mistakesOf(fit);
  const { rows, columns, guide } = mistakesListing(fit.result, mistakes.slice(0, MOST_ROWS));
  const terms = `${guide} --json and the report have each respondent’s matrix. ${ABILITY_MEANING}`;
  return [
    ...estimateBlocks(withoutConfusions(fit)),
    ...findingSection(
      confusionFinding(mistakes),
      rows.length > 0 ? [table(rows, columns), note(terms)] : [],
      'Confused labels',
    ),
  ];
};
