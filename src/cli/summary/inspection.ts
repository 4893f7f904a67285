/** What `inspect` prints. */
import type { InspectedColumn, InspectedFile, InspectResult } from '../../commands/inspect.js';
import { counted, grouped, quoteSome } from '../../data/phrases.js';
import { clauses } from '../../findings/wording/phrases.js';
import { groupBy } from '../../math/group-by.js';
import { fileName, ROWS, rowsLeftOut } from '../../report/terminal/data.js';
import {
  facts,
  heading,
  note,
  paragraph,
  table,
  type Block,
  type Fact,
} from '../../report/terminal/page.js';
import { dataSize, hiddenRows, names } from '../../report/terminal/wording.js';

const MOST_FILES = 4;

const ROLES: Record<InspectedColumn['role'], string> = {
  respondent: 'Respondent',
  item: 'Item',
  response: 'Responses',
  group: 'Group',
  trait: 'About the respondent',
  count: 'Count',
  answer: 'Answer, not used',
  detail: 'Detail, not used',
  metadata: 'Metadata, not used',
  other: 'Not used',
};

const KINDS: Record<InspectResult['kind'], string> = {
  binary: '',
  labels: 'choices',
  levels: 'levels, lowest first',
  numbers: 'numbers',
  ranks: 'rankings, in which 1 is first',
};

export function summarizeInspection(result: InspectResult): Block[] {
  const { files, labels, yes, dontKnow, missing, missingCodes } = result;
  const meaning = (label: string): string => (yes === null ? '' : label === yes ? 'Yes' : 'No');
  const rows = [
    ...labels.map((one) => ({ ...one, meaning: meaning(one.label) })),
    ...(dontKnow ? [{ ...dontKnow, values: [], meaning: "don't know" }] : []),
  ];
  return [
    ...files.slice(0, MOST_FILES).flatMap(fileSection),
    ...(files.length > MOST_FILES
      ? [paragraph(`Files: ${hiddenRows(files.length - MOST_FILES)}`)]
      : []),
    heading('Responses'),
    facts(
      ['Size', dataSize(result)],
      ['Kind', KINDS[result.kind] && `${KINDS[result.kind]}; the usual model is ${result.model}`],
      [
        'Missing',
        missing === 0
          ? ''
          : clauses(
              counted(missing, 'cell'),
              missingCodes.length > 0 && `codes ${quoteSome(missingCodes)}`,
            ),
      ],
    ),
    table(rows, [
      { title: 'Label', cell: ({ label }) => label },
      { title: 'Counts as', cell: (row) => row.meaning },
      { title: 'Responses', isFigure: true, cell: ({ count }) => grouped(count) },
      { title: 'Written as', cell: ({ values }) => (values.length > 1 ? quoteSome(values) : '') },
    ]),
    table(result.first, [
      { title: 'Respondent', cell: ({ respondent }) => respondent },
      { title: 'Item', cell: ({ item }) => item },
      { title: 'Response', cell: ({ response }) => response },
    ]),
    note(
      'Those are the first few. If the reading is wrong, the input flags in --help correct it, here and in fit.',
    ),
  ];
}

function fileSection(file: InspectedFile): Block[] {
  const { format, encoding, separator, tool, header } = file;
  return [
    heading(fileName(file)),
    facts(
      [
        'Format',
        clauses(
          format,
          encoding,
          separator !== null && `separated by ${JSON.stringify(separator)}`,
          tool && `from ${tool}`,
          header === 'none' && 'no header',
        ),
      ],
      ['Layout', `${ROWS[file.layout]}: ${file.reason}`],
      ['Rows', clauses(`${grouped(file.rows)} read`, ...rowsLeftOut(file.leftOut))],
      ...columnFacts(file.columns),
    ),
  ];
}

/** Columns with one role for one reason share a line. The details of all questions do too. */
function columnFacts(columns: readonly InspectedColumn[]): Fact[] {
  const lines = groupBy(columns, ({ role, reason }) => (role === 'detail' ? role : role + reason));
  const order = Object.keys(ROLES);
  return [...lines.values()]
    .sort(([a], [b]) => order.indexOf(a.role) - order.indexOf(b.role))
    .map((alike): Fact => {
      const [{ role, reason }] = alike;
      const titles = names(alike.map(({ name, position }) => name || `column ${position}`));
      return [
        ROLES[role],
        `${titles} (${role === 'detail' ? 'each belongs to the question in its name' : reason})`,
      ];
    });
}
