/** What `adapt` prints. */
import type { AdaptResult, TestRecord, TestState } from '../../commands/adapt/contract.js';
import { fixed, percent } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import type { Estimate } from '../../findings/result.js';
import { numberColumn, textColumn } from '../../report/columns.js';
import { facts, heading, note, table, type Block } from '../../report/terminal/page.js';

const ENDINGS = {
  'standard-error': 'the standard error was small enough',
  'most-items': '--most-items was reached',
  'no-items': 'no item was left',
};

export function abilityInWords({ mean, lower, upper }: Estimate): string {
  return `${fixed(mean, 2)} (95% interval ${fixed(lower, 2)} to ${fixed(upper, 2)})`;
}

export function summarizeAdapt({ test, simulation }: AdaptResult): Block[] {
  return [...(test ? testBlocks(test) : []), ...(simulation ? simulationBlocks(simulation) : [])];
}

function testBlocks({ ability, responses, stoppedBy }: TestState): Block[] {
  const ending = stoppedBy ? ENDINGS[stoppedBy] : 'the responses ended';
  return [
    heading('The test'),
    facts(
      ['Ability', abilityInWords(ability)],
      ['Standard error', fixed(ability.sd, 2)],
      ['Stopped', `after ${counted(responses.length, 'response')}, when ${ending}`],
    ),
  ];
}

function simulationBlocks(simulation: NonNullable<AdaptResult['simulation']>): Block[] {
  const { respondents, seed, adaptive, random } = simulation;
  return [
    heading(`Tests of ${counted(respondents, 'simulated respondent')}`),
    table<TestRecord & { order: string }>(
      [
        { order: 'adaptive', ...adaptive },
        { order: 'random', ...random },
      ],
      [
        textColumn('Order', ({ order }) => order),
        numberColumn('Mean items', ({ meanItems }) => meanItems, 1),
        numberColumn('Reached', ({ reached }) => reached, percent),
        numberColumn('Error', ({ error }) => error, 2),
        numberColumn('Covered', ({ coverage }) => coverage, percent),
      ],
    ),
    note(
      'Reached is the share who got to the standard error. Error is the root mean square distance from the true ability, ' +
        `and Covered the share of 95% intervals that hold it. The seed was ${seed}.`,
    ),
  ];
}
