import type { SimulateResult } from '../../analysis/simulate.js';
import { grouped } from '../../data/phrases.js';
import { YES } from '../../data/responses.js';
import { STANDARD_OUTPUT } from '../../platform/output.js';
import { facts, heading, note, type Block } from '../terminal/page.js';
import { dataSize, fixed } from './wording.js';

export function summarizeSimulation(result: SimulateResult): Block[] {
  const { data, files, items } = result;
  const place = (path: string | null): string =>
    path === STANDARD_OUTPUT ? 'standard output' : (path ?? '');
  const yeses = items.filter(({ answer }) => answer === data.labels[YES]).length;
  const row = files.layout === 'long' ? 'response' : 'respondent';
  return [
    heading(`Simulated from ${result.model}`),
    facts(
      ['Size', dataSize(data)],
      ['Key', `Yes for ${grouped(yeses)} of the items (base rate ${fixed(result.baseRate, 2)})`],
      ['Responses', `${place(files.out)}, with a row for each ${row}`],
      ['True answers', place(files.truth)],
      ['Seed', result.seed],
    ),
    note('1 is Yes and 0 is No. With this seed, --json prints every true parameter.'),
  ];
}
