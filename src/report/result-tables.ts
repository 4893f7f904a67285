/** A fit's result as the files of a saved run. */
import { STATISTICS } from '../diagnostics/summary/statistics.js';
import { csvTable, type Column } from '../store/csv.js';
import { snakeCase } from '../store/draw-names.js';
import { measuresOf } from '../findings/measures.js';
import { rated, type RatedItem } from '../findings/ratings/result.js';
import {
  hasKey,
  type Estimate,
  type Figure,
  type ModelItem,
  type ModelRespondent,
  type ModelResult,
} from '../findings/result.js';
import { isGcmName } from '../models/gcm/specification.js';
import { identificationColumns, itemFitColumns, personFitColumns } from './test-columns.js';

const RATE_COLUMNS: Column<ModelRespondent>[] = [
  ['hit_rate', ({ hitRate }) => hitRate],
  ['false_alarm_rate', ({ falseAlarmRate }) => falseAlarmRate],
];

const AGREEMENT_COLUMNS: Column<ModelRespondent>[] = [
  ['agreement_rate', ({ agreement }) => agreement?.rate ?? null],
  ['agreement_chance', ({ agreement }) => agreement?.chance ?? null],
];

const DISCRIMINATION: Column<ModelRespondent> = [
  'discrimination_p_value',
  (row) => row.discriminationPValue,
];

/** Without the tables that have a row for each item or respondent. */
export function summaryText(result: ModelResult): string {
  const { cultures, differences } = result;
  const summary = {
    ...result,
    items: undefined,
    respondents: undefined,
    cultures: cultures && cultures.map((culture) => ({ ...culture, items: undefined })),
    modes:
      result.modes?.map((mode) => ({
        ...mode,
        estimates: { parameters: mode.estimates.parameters },
      })) ?? null,
    differences: differences && { ...differences, items: undefined },
  };
  return `${JSON.stringify(summary, null, 2)}\n`;
}

interface Table<Row> {
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
}

export const itemsTable = (result: ModelResult): Iterable<string> => textOf(tabulateItems(result));
export const respondentsTable = (result: ModelResult): Iterable<string> =>
  textOf(tabulateRespondents(result));
export const modeItemsTable = (result: ModelResult): Iterable<string> =>
  byMode(result, tabulateItems);
export const modeRespondentsTable = (result: ModelResult): Iterable<string> =>
  byMode(result, tabulateRespondents);

function textOf<Row>({ columns, rows }: Table<Row>): Iterable<string> {
  return csvTable(columns, rows);
}

/** Each mode's rows in turn. */
function byMode<Row>(
  result: ModelResult,
  tabulate: (own: ModelResult) => Table<Row>,
): Iterable<string> {
  const rows = (result.modes ?? []).flatMap(({ estimates }, index) =>
    tabulate({ ...result, ...estimates }).rows.map((row) => ({ ...row, mode: index + 1 })),
  );
  return csvTable<(typeof rows)[number]>(
    [['mode', ({ mode }) => mode], ...tabulate(result).columns],
    rows,
  );
}

/** With cultures, each one's items in turn. */
function tabulateItems(result: ModelResult): Table<ModelItem> {
  const { items, cultures } = result;
  const columns: Column<ModelItem>[] = [
    ['id', ({ id }) => id],
    ...cultureColumns(
      result,
      (_, at) => 1 + (Math.floor(at / items.length) % (cultures?.length ?? 1)),
    ),
    ['text', ({ text }) => text],
    ['responses', ({ responses }) => responses],
    ...(hasKey(result) ? keyColumns(result) : rated(result) ? ratedColumns(result) : []),
    ...(isGcmName(result.model)
      ? estimateColumns<ModelItem>('difficulty', ({ difficulty }) => difficulty)
      : measureColumns(items)),
    ...itemFitColumns(result),
    ['p_value', ({ pValue }) => pValue],
    ['flags', ({ flags }) => flags.join(' ')],
    ...(hasKey(result) ? calibrationColumns(result) : []),
    ...identificationColumns(result),
  ];
  return { columns, rows: cultures?.flatMap((key) => key.items) ?? items };
}

function ratedColumns(result: ModelResult): Column<ModelItem>[] {
  const boundOf = (row: ModelItem, bound: 'lower' | 'upper'): Figure =>
    (row as unknown as RatedItem).rank?.[bound] ?? null;
  const names = result.data.labels.length > 0 ? /./ : /^(answer|keys_differ)$/;
  return [
    ...keyColumns(result).filter(([name]) => names.test(name)),
    ...('rank' in result.items[0] ? (['lower', 'upper'] as const) : []).map(
      (bound): Column<ModelItem> => [`rank_${bound}`, (row) => boundOf(row, bound)],
    ),
  ];
}

function keyColumns({ data, differences }: ModelResult): Column<ModelItem>[] {
  const chanceOf = (row: ModelItem, label: string | null): Figure =>
    row.probabilities?.[label ?? ''] ?? null;
  return [
    ['answer', ({ answer }) => answer],
    ['probability', (row) => chanceOf(row, row.answer)],
    ...probabilityNames(data).map(([name, label]): Column<ModelItem> => [
      name,
      (row) => chanceOf(row, label),
    ]),
    ...(differences
      ? [
          [
            'keys_differ',
            (_, at) => differences.items[at % data.items].probability,
          ] as Column<ModelItem>,
        ]
      : []),
    ['majority', ({ majority }) => majority],
  ];
}

/** They come last, since programs may read the others by their place. */
function calibrationColumns({ data }: ModelResult): Column<ModelItem>[] {
  return [
    ...probabilityNames(data).map(([name, label]): Column<ModelItem> => [
      `model_${name}`,
      (row) => row.modelProbabilities?.[label] ?? null,
    ]),
    ['tied_labels', ({ tie }) => tie?.length ?? null],
  ];
}

function probabilityNames({ multipleChoice, labels }: ModelResult['data']): string[][] {
  return multipleChoice
    ? labels.map((label) => [`probability_${label}`, label])
    : [['probability_yes', labels[1]]];
}

function tabulateRespondents(result: ModelResult): Table<ModelRespondent> {
  const { respondents, cultures, data } = result;
  const inferred = cultures?.filter(({ group }) => group === null) ?? [];
  const columns: Column<ModelRespondent>[] = [
    ['id', ({ id }) => id],
    ...cultureColumns<ModelRespondent>(result, ({ culture }) => culture),
    ...inferred.map((_, culture): Column<ModelRespondent> => [
      `probability_culture_${culture + 1}`,
      (row) => row.cultureProbabilities?.[culture] ?? null,
    ]),
    ['responses', ({ responses }) => responses],
    ...(isGcmName(result.model) ? gcmColumns(result) : measureColumns(respondents)),
    ...personFitColumns(result),
    ['p_value', ({ pValue }) => pValue],
    ...(hasKey(result)
      ? [...(data.multipleChoice ? AGREEMENT_COLUMNS : RATE_COLUMNS), DISCRIMINATION]
      : []),
    ['flags', ({ flags }) => flags.join(' ')],
    ...identificationColumns(result),
  ];
  return { columns: [...columns, ...keptColumns(respondents, columns)], rows: respondents };
}

/** Those that `keep` names. One that is named like one of ours gets a prefix. */
export function keptColumns<Row extends Pick<ModelRespondent, 'columns'>>(
  rows: readonly Row[],
  ours: readonly Column<Row>[],
): Column<Row>[] {
  return Object.keys(rows[0].columns ?? {}).map((name) => [
    ours.some(([own]) => own === name) ? `kept_${name}` : name,
    (row) => row.columns?.[name] ?? null,
  ]);
}

/** Every variant has the same, though they are blank for what it fixes. */
function gcmColumns({ data }: ModelResult): Column<ModelRespondent>[] {
  return [
    ...estimateColumns<ModelRespondent>('ability', ({ ability }) => ability),
    ...(data.multipleChoice
      ? data.labels.flatMap((label) =>
          estimateColumns<ModelRespondent>(
            `bias_${label}`,
            (row) => row.biasByLabel?.[label] ?? null,
            [],
          ),
        )
      : estimateColumns<ModelRespondent>('bias', ({ bias }) => bias, [])),
    ...(data.dontKnow === null
      ? []
      : estimateColumns<ModelRespondent>('guess_rate', (row) => row.guessRate, [])),
  ];
}

function measureColumns(rows: readonly object[]): Column<object>[] {
  return measuresOf(rows).flatMap(({ variable, places, isProbability, of }): Column<object>[] => {
    const name = [snakeCase(variable), ...places].join('_');
    return isProbability ? [[name, (row) => of(row)?.mean ?? null]] : estimateColumns(name, of, []);
  });
}

function cultureColumns<Row>(
  { cultures }: ModelResult,
  cultureOf: (row: Row, at: number) => Figure,
): Column<Row>[] {
  if (cultures === null) return [];
  const columns: Column<Row>[] = [['culture', cultureOf]];
  if (cultures[0].group !== null)
    columns.push(['group', (row, at) => cultures[(cultureOf(row, at) ?? 1) - 1].group]);
  return columns;
}

function estimateColumns<Row>(
  name: string,
  estimateOf: (row: Row) => Estimate | null,
  centered: readonly ('mean' | 'lower' | 'upper')[] = ['mean', 'lower', 'upper'],
): Column<Row>[] {
  return [
    ...STATISTICS.map((figure): Column<Row> => [
      `${name}_${snakeCase(figure)}`,
      (row) => estimateOf(row)?.[figure] ?? null,
    ]),
    ...centered.map((figure): Column<Row> => [
      `${name}_centered_${figure}`,
      (row) => estimateOf(row)?.centered?.[figure] ?? null,
    ]),
  ];
}
