/** What was read and how, so that a misreading can be seen at a glance. */
import { counted, grouped, quote, quoteSome } from '../../data/phrases.js';
import { NO, YES } from '../../data/responses.js';
import type { RowsLeftOut, SourceFile } from '../../data/source.js';
import type { FitResult } from '../../findings/result.js';
import { clauses } from '../../findings/wording/phrases.js';
import { facts, heading, type Block, type Fact } from './page.js';
import { dataSize, hiddenRows, name, names } from './wording.js';

const MOST_FILES = 4;

export const ROWS: Record<SourceFile['layout'], string> = {
  wide: 'a row for each respondent',
  transposed: 'a row for each item',
  long: 'a row for each response',
};

const HEADERS: Record<SourceFile['header'], string> = {
  none: 'no header',
  names: '',
  'names-and-texts': 'question texts under the header',
  qualtrics: 'a Qualtrics export',
  surveymonkey: 'a SurveyMonkey export',
};

export function dataSection({ data }: Pick<FitResult, 'data'>): Block[] {
  const { source } = data;
  const files = source?.files ?? [];
  const size = clauses(
    dataSize(data),
    source && source.missing > 0 && `${grouped(source.missing)} blank or missing`,
  );
  return [
    heading('Data'),
    facts(
      ...files.slice(0, MOST_FILES).flatMap(fileFacts),
      ['Files', files.length > MOST_FILES ? hiddenRows(files.length - MOST_FILES) : ''],
      ['Size', size],
      ['Labels', describeLabels(data)],
      ["Don't know", data.dontKnow === null ? '' : quote(data.dontKnow)],
    ),
  ];
}

function describeLabels({ source, labels, multipleChoice, kind }: FitResult['data']): string {
  if (labels.length === 0)
    return `none: the responses are ${kind === 'ranks' ? 'rankings' : 'numbers'}`;
  if (kind === 'levels') return `${labels.length} levels, lowest first: ${names(labels, 160)}`;
  if (source?.key) return `choices, marked right or wrong against ${source.key}`;
  if (multipleChoice) return `${labels.length} choices: ${names(labels)}`;
  const [no, yes] = [NO, YES].map((label) =>
    source?.values[label].length ? source.values[label] : [labels[label]],
  );
  return `${quoteSome(yes)} ${yes.length > 1 ? 'count' : 'counts'} as Yes, and ${quoteSome(no)} as No`;
}

function fileFacts(file: SourceFile): Fact[] {
  const columns = Object.entries(file.columns).flatMap(([role, column]) =>
    column === null ? [] : [`${role}s from "${name(column)}"`],
  );
  const unnamed = (['respondent', 'item'] as const).find((role) => file.columns[role] === null);
  const reading = clauses(
    ROWS[file.layout],
    HEADERS[file.header],
    columns.join(', '),
    file.layout === 'long' && unnamed && `the file is one ${unnamed}`,
  );
  const rows = file.leftOut ?? [{ count: file.filteredRows, reason: 'by --where' }];
  return [
    ['File', fileName(file)],
    ['Read as', reading],
    ['Not used', clauses(names(file.ignoredColumns, 120), ...rowsLeftOut(rows))],
  ];
}

export function fileName(file: Pick<SourceFile, 'name' | 'sheet'>): string {
  return file.sheet === null ? file.name : `${file.name}, sheet "${name(file.sheet)}"`;
}

export function rowsLeftOut(rows: readonly RowsLeftOut[]): string[] {
  const some = rows.filter(({ count }) => count > 0);
  return some.map(({ count, reason }) => `${counted(count, 'row')} left out (${reason})`);
}
