/** A fit's result as the files of a saved run. */
import { STATISTICS } from '../diagnostics/summary/statistics.js';
import { csvTable, type Column } from '../store/csv.js';
import { snakeCase } from '../store/draw-names.js';
import type {
  Estimate,
  Figure,
  FitResult,
  ItemResult,
  RespondentResult,
} from '../findings/result.js';

/** An item, as one culture has it. */
interface ItemRow extends ItemResult {
  readonly culture: number;
  readonly index: number;
}

const RATE_COLUMNS: Column<RespondentResult>[] = [
  ['hit_rate', ({ hitRate }) => hitRate],
  ['false_alarm_rate', ({ falseAlarmRate }) => falseAlarmRate],
];

const AGREEMENT_COLUMNS: Column<RespondentResult>[] = [
  ['agreement_rate', ({ agreement }) => agreement?.rate ?? null],
  ['agreement_chance', ({ agreement }) => agreement?.chance ?? null],
];

/** Without the tables that have a row for each item or respondent. */
export function summaryText(result: FitResult): string {
  const { cultures, differences } = result;
  const summary = {
    ...result,
    items: undefined,
    respondents: undefined,
    cultures: cultures && cultures.map((culture) => ({ ...culture, items: undefined })),
    differences: differences && { ...differences, items: undefined },
  };
  return `${JSON.stringify(summary, null, 2)}\n`;
}

/** With cultures, each one's items in turn. */
export function itemsTable(result: FitResult): Iterable<string> {
  const { items, data, cultures, differences } = result;
  const probabilities = data.multipleChoice
    ? data.labels.map((label) => [`probability_${label}`, label])
    : [['probability_yes', data.labels[1]]];
  const columns: Column<ItemRow>[] = [
    ['id', ({ id }) => id],
    ...cultureColumns<ItemRow>(result),
    ['text', ({ text }) => text],
    ['responses', ({ responses }) => responses],
    ['answer', ({ answer }) => answer],
    ['probability', ({ probabilities, answer }) => probabilities[answer]],
    ...probabilities.map(([name, label]): Column<ItemRow> => [
      name,
      (row) => row.probabilities[label],
    ]),
    ...(differences
      ? [['keys_differ', ({ index }) => differences.items[index].probability] as Column<ItemRow>]
      : []),
    ['majority', ({ majority }) => majority],
    ...estimateColumns<ItemResult>('difficulty', ({ difficulty }) => difficulty),
    ['p_value', ({ pValue }) => pValue],
    ['flags', ({ flags }) => flags.join(' ')],
  ];
  const rows = (cultures ?? [{ items }]).flatMap((key, culture) =>
    key.items.map((item, index) => ({ ...item, culture: culture + 1, index })),
  );
  return csvTable(columns, rows);
}

export function respondentsTable(result: FitResult): Iterable<string> {
  const { respondents, cultures, data } = result;
  const inferred = cultures?.filter(({ group }) => group === null) ?? [];
  const estimates = (
    name: string,
    of: (row: RespondentResult) => Estimate | null,
  ): Column<RespondentResult>[] => estimateColumns(name, of, []);
  const columns: Column<RespondentResult>[] = [
    ['id', ({ id }) => id],
    ...cultureColumns<RespondentResult>(result),
    ...inferred.map((_, culture): Column<RespondentResult> => [
      `probability_culture_${culture + 1}`,
      (row) => row.cultureProbabilities?.[culture] ?? null,
    ]),
    ['responses', ({ responses }) => responses],
    ...estimateColumns<RespondentResult>('ability', ({ ability }) => ability),
    ...(data.multipleChoice
      ? data.labels.flatMap((label) =>
          estimates(`bias_${label}`, (row) => row.biasByLabel?.[label] ?? null),
        )
      : estimates('bias', ({ bias }) => bias)),
    ...(data.dontKnow === null ? [] : estimates('guess_rate', ({ guessRate }) => guessRate)),
    ['p_value', ({ pValue }) => pValue],
    ...(data.multipleChoice ? AGREEMENT_COLUMNS : RATE_COLUMNS),
    ['discrimination_p_value', ({ discriminationPValue }) => discriminationPValue],
    ['flags', ({ flags }) => flags.join(' ')],
  ];
  return csvTable(columns, respondents);
}

function cultureColumns<Row extends { culture: Figure }>({ cultures }: FitResult): Column<Row>[] {
  if (cultures === null) return [];
  const columns: Column<Row>[] = [['culture', ({ culture }) => culture]];
  if (cultures[0].group !== null)
    columns.push(['group', ({ culture }) => cultures[(culture ?? 1) - 1].group]);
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
