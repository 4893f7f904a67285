/** What was read and how, so that a misreading can be seen at a glance. */
import type { FitResult } from '../../analysis/result.js';
import { counted, grouped, quote, quoteSome } from '../../data/phrases.js';
import { NO, YES } from '../../data/responses.js';
import type { SourceFile } from '../../data/source.js';
import { facts, heading, type Block, type Fact } from '../terminal/page.js';
import { clauses, dataSize, hiddenRows, name, names } from './wording.js';

const MOST_FILES = 4;

const ROWS: Record<SourceFile['layout'], string> = {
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
  const { source, labels } = data;
  const files = source?.files ?? [];
  const spellings = (label: number): readonly string[] =>
    source?.values[label].length ? source.values[label] : [labels[label]];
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
      [
        'Labels',
        data.multipleChoice
          ? `${labels.length} choices: ${names(labels)}`
          : `${quoteSome(spellings(YES))} ${spellings(YES).length > 1 ? 'count' : 'counts'} as Yes, and ${quoteSome(spellings(NO))} as No`,
      ],
      ["Don't know", data.dontKnow === null ? '' : quote(data.dontKnow)],
    ),
  ];
}

function fileFacts(file: SourceFile): Fact[] {
  const columns = Object.entries(file.columns).flatMap(([role, column]) =>
    column === null ? [] : [`${role}s from "${name(column)}"`],
  );
  const reading = clauses(
    ROWS[file.layout],
    HEADERS[file.header],
    columns.join(', '),
    file.filteredRows > 0 && `${counted(file.filteredRows, 'row')} left out by --where`,
  );
  return [
    ['File', file.sheet === null ? file.name : `${file.name}, sheet "${name(file.sheet)}"`],
    ['Read as', reading],
    ['Not used', names(file.ignoredColumns, 120)],
  ];
}
