/** What a method other than MCMC found on its way. */
import { fixed, probability } from '../../data/figures.js';
import type { ModelResult } from '../../findings/result.js';
import { enoughFindings } from '../../findings/wording/enough.js';
import { wordsFor, logEvidenceOf, sharesEstimate } from '../../findings/wording/method.js';
import { sentences } from '../../findings/wording/phrases.js';
import { EVIDENCE_MEANING } from '../../findings/wording/terms.js';
import { numberColumn, numbered } from '../columns.js';
import { optimaListing } from '../listings/overall.js';
import { findingSection, listingSection } from './layout.js';
import { facts, heading, note, table, type Block } from './page.js';

const MOST_OPTIMA = 5;
const MOST_STEPS = 8;

export function methodSection(result: ModelResult): Block[] {
  const { method, search, filter } = result;
  if (method === 'mcmc') return [];
  const { finds, meaning } = wordsFor(method, result);
  const hasOptima = search && search.optima.length > 1 && !sharesEstimate(result);
  return [
    heading('Method'),
    facts(
      ['Method', `${method} finds ${finds}`],
      ['Maximised', search?.objectiveName ?? ''],
      ['Reached', fixed(search?.objective, 2)],
      ['Particles', fixed(filter?.particles, 0)],
      ['Log evidence', filter ? logEvidenceOf(filter) : ''],
    ),
    note(
      sentences(
        meaning,
        filter && EVIDENCE_MEANING,
        filter && '"condorcet compare --method smc" compares models by it.',
      ),
    ),
    ...(hasOptima ? listingSection(optimaListing(search), MOST_OPTIMA) : []),
  ];
}

export function enoughSection(result: ModelResult): Block[] {
  const steps = numbered(result.filter?.steps ?? []);
  const count = Math.min(MOST_STEPS, steps.length);
  const rows = Array.from(
    { length: count },
    (_, row) => steps[Math.round(((row + 1) * steps.length) / count) - 1],
  );
  const progress = table(rows, [
    numberColumn('Respondents', ({ number }) => number, 0),
    numberColumn('Settled answers', ({ settledItems }) => settledItems, 0),
    numberColumn('Mean probability', (step) => step.certainty, probability),
  ]);
  return enoughFindings(result).flatMap((finding) => findingSection(finding, [progress]));
}
