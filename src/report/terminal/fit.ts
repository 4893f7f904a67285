/** The summary of a fit, a section at a time. A section with nothing to say gives no blocks. */
import type { Fit } from '../../findings/fit.js';
import type { FitResult } from '../../findings/result.js';
import { CHECKS_MEANING, checksOverview } from '../../findings/wording/checks.js';
import { assumptionText, estimandsOf } from '../../findings/wording/model.js';
import { sentences } from '../../findings/wording/phrases.js';
import { statisticsListing } from '../listings/checks.js';
import { overallListing, populationListing } from '../listings/overall.js';
import { cultureSections } from './cultures.js';
import { dataSection } from './data.js';
import { keySections, scoreSection } from './key.js';
import { cutTable, listingBlocks, listingSection } from './layout.js';
import { enoughSection, methodSection } from './method.js';
import { modesSection } from './modes.js';
import { heading, note, paragraph, type Block } from './page.js';
import { flagsSection, respondentsSection } from './respondents.js';
import { trustSection } from './trust.js';

export function summarizeFit(fit: Fit): Block[] {
  const { result } = fit;
  const { cultures, population } = result;
  return [
    ...dataSection(result),
    ...modesSection(fit),
    ...(cultures ? cultureSections(result, cultures) : keySections(result)),
    ...scoreSection(result),
    ...enoughSection(result),
    ...respondentsSection(result),
    ...(population ? listingSection(populationListing(result, population)) : []),
    ...flagsSection(result),
    ...modelSection(fit),
    ...checksSection(result),
    ...methodSection(result),
    ...trustSection(result),
  ];
}

function modelSection(fit: Fit): Block[] {
  return [
    heading('Model and fit'),
    paragraph(sentences(`${fit.result.model} estimates ${estimandsOf(fit)}.`, assumptionText(fit))),
    ...listingBlocks(overallListing(fit.result)),
  ];
}

function checksSection(result: FitResult): Block[] {
  const { checks } = result;
  if (checks === null) return [];
  const statistics = statisticsListing(result, checks);
  return [
    heading('Does the model fit?'),
    paragraph(checksOverview(result, checks)),
    ...cutTable(statistics),
    note(sentences(CHECKS_MEANING, statistics.guide)),
  ];
}
