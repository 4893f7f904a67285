import type { ModelSimulateResult } from '../../commands/simulate/result.js';
import { fixed } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import { YES } from '../../data/responses.js';
import { STANDARD_OUTPUT } from '../../platform/output.js';
import { shellWord } from '../../platform/shell.js';
import { facts, heading, note, type Block } from '../../report/terminal/page.js';
import { dataSize } from '../../report/terminal/wording.js';
import { isGcmName } from '../../models/gcm/specification.js';

export function summarizeSimulation(result: ModelSimulateResult): Block[] {
  const { cultures, data, files } = result;
  const hasKey = result.items[0].answer !== null && !('truth' in result.items[0]);
  const place = (path: string | null): string =>
    path === STANDARD_OUTPUT ? 'standard output' : (path ?? '');
  const row = files.layout === 'long' ? 'response' : 'respondent';
  return [
    heading(`Simulated from ${result.model}`),
    facts(
      ['Size', dataSize(data)],
      [
        'Cultures',
        cultures?.map(({ respondents }) => counted(respondents, 'respondent')).join(', ') ?? '',
      ],
      [cultures ? 'Largest key' : 'Key', hasKey ? describeKey(result) : ''],
      ['Responses', `${place(files.out)}, with a row for each ${row}`],
      ['True answers', place(files.truth)],
      ['Fit it with', fitFlags(result).join(' ')],
      ['Seed', result.seed],
    ),
    note(
      `${data.multipleChoice || !hasKey ? '' : '1 is Yes and 0 is No. '}With this seed, --json prints every true parameter.`,
    ),
  ];
}

function describeKey({ baseRate, data, items }: ModelSimulateResult): string {
  const count = (label: string): string =>
    grouped(items.filter(({ answer }) => answer === label).length);
  if (data.multipleChoice)
    return data.labels.map((label) => `"${label}" for ${count(label)}`).join(', ');
  return (
    `Yes for ${count(data.labels[YES])} of the items ` +
    (baseRate === null ? '' : `(base rate ${fixed(baseRate, 2)})`)
  );
}

/** Those beyond the paper's model. */
function fitFlags({
  model,
  cultures,
  data,
  files,
  items,
  population,
}: ModelSimulateResult): string[] {
  return [
    !isGcmName(model) && 'the same --model',
    files.group === null
      ? cultures && `--cultures ${cultures.length}`
      : `--group ${shellWord(files.group)}`,
    isGcmName(model) && data.multipleChoice && '--multiple-choice',
    isGcmName(model) && items[0].choices && '--choices seen',
    population && '--hierarchical',
    data.dontKnow && `--dont-know ${shellWord(data.dontKnow)}`,
  ].filter((flag) => typeof flag === 'string');
}
