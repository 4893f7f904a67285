/** The summary of a fit, a section at a time. A section with nothing to say gives no blocks. */
import type { ModelFit } from '../../findings/fit.js';
import type { ModelResult } from '../../findings/result.js';
import { CHECKS_MEANING, checksOverview } from '../../findings/wording/checks.js';
import { assumptionText } from '../../findings/description.js';
import { effectFindings } from '../../findings/wording/effects.js';
import { familyFindings } from '../../findings/wording/families.js';
import { sentences } from '../../findings/wording/phrases.js';
import { statisticsListing } from '../listings/checks.js';
import { effectsListing } from '../listings/effects.js';
import { overallListing } from '../listings/overall.js';
import { dataSection } from './data.js';
import { estimateBlocks } from './estimates.js';
import { cutTable, findingSection, listingBlocks } from './layout.js';
import { methodSection } from './method.js';
import { modesSection } from './modes.js';
import { heading, note, paragraph, type Block } from './page.js';
import { flagsSection } from './respondents.js';
import { runSection, verdictSection } from './trust.js';

/** What a model shows of its estimates. */
export type OwnSummary = (fit: ModelFit) => Block[];

export function summarizeFit(fit: ModelFit, own: OwnSummary = estimateBlocks): Block[] {
  const { result } = fit;
  return [
    ...verdictSection(result),
    ...dataSection(result),
    ...modesSection(fit),
    ...familyFindings(result).flatMap((finding) => findingSection(finding, [], 'Families')),
    ...own(fit),
    ...effectFindings(fit).flatMap((finding) =>
      findingSection(finding, cutTable(effectsListing(result.effects ?? []))),
    ),
    ...flagsSection(result),
    ...modelSection(fit),
    ...checksSection(result),
    ...methodSection(result),
    ...runSection(result),
  ];
}

function modelSection({ result, description }: ModelFit): Block[] {
  return [
    heading('Model and fit'),
    paragraph(
      sentences(
        `${result.model} estimates ${description.estimands}.`,
        assumptionText(description.assumptions),
      ),
    ),
    ...listingBlocks(overallListing(result)),
  ];
}

function checksSection(result: ModelResult): Block[] {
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
