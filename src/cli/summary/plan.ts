/** What `plan` prints. */
import type { PlanResult } from '../../findings/plan.js';
import { planFinding } from '../../findings/wording/plan.js';
import { designsListing } from '../../report/listings/plan.js';
import { findingSection, listingBlocks } from '../../report/terminal/layout.js';
import { facts, type Block } from '../../report/terminal/page.js';

export function summarizePlan(result: PlanResult, out?: string): Block[] {
  return [
    ...findingSection(planFinding(result), listingBlocks(designsListing(result)), 'The plan'),
    facts(['Seed', result.seed], ['Figures', out ? `${out}/report.html` : 'add --out FOLDER']),
  ];
}
