/** The summary of a fit, a section at a time. A section with nothing to say gives no blocks. */
import type { ModelOptions } from '../../options/model.js';
import type { FitResult } from '../../findings/result.js';
import type { Block } from './page.js';
import { checksSection } from './checks.js';
import { culturesSection, keysSection } from './cultures.js';
import { dataSection } from './data.js';
import { enoughSection } from './enough.js';
import { flagsSection } from './flags.js';
import { keySection, overturnedSection } from './key.js';
import { methodSection } from './method.js';
import { modelSection } from './model.js';
import { modesSection } from './modes.js';
import { populationSection } from './population.js';
import { respondentsSection } from './respondents.js';
import { scoreSection } from './score.js';
import { trustSection } from './trust.js';

type Section = (result: FitResult, options: ModelOptions) => Block[];

const SECTIONS: readonly Section[] = [
  dataSection,
  modesSection,
  culturesSection,
  keysSection,
  keySection,
  overturnedSection,
  scoreSection,
  enoughSection,
  respondentsSection,
  populationSection,
  flagsSection,
  modelSection,
  checksSection,
  methodSection,
  trustSection,
];

export function summarizeFit(result: FitResult, options: ModelOptions): Block[] {
  return SECTIONS.flatMap((section) => section(result, options));
}
