/** A fit's result as the files of a saved run. */
import { STATISTICS } from '../diagnostics/summary/statistics.js';
import { csvTable, type Column } from '../store/csv.js';
import { snakeCase } from '../store/draw-names.js';
import type { Estimate, FitResult, ItemResult, RespondentResult } from './result.js';

/** Without the tables that have a row for each item or respondent. */
export function summaryText(result: FitResult): string {
  return `${JSON.stringify({ ...result, items: undefined, respondents: undefined }, null, 2)}\n`;
}

export function itemsTable({ items, data }: FitResult): Iterable<string> {
  const columns: Column<ItemResult>[] = [
    ['id', ({ id }) => id],
    ['text', ({ text }) => text],
    ['responses', ({ responses }) => responses],
    ['answer', ({ answer }) => answer],
    ['probability', ({ probabilities, answer }) => probabilities[answer]],
    ['probability_yes', ({ probabilities }) => probabilities[data.labels[1]]],
    ['majority', ({ majority }) => majority],
    ...estimateColumns<ItemResult>('difficulty', ({ difficulty }) => difficulty),
    ['p_value', ({ pValue }) => pValue],
    ['flags', ({ flags }) => flags.join(' ')],
  ];
  return csvTable(columns, items);
}

export function respondentsTable({ respondents }: FitResult): Iterable<string> {
  const columns: Column<RespondentResult>[] = [
    ['id', ({ id }) => id],
    ['responses', ({ responses }) => responses],
    ...estimateColumns<RespondentResult>('ability', ({ ability }) => ability),
    ...estimateColumns<RespondentResult>('bias', ({ bias }) => bias, []),
    ['p_value', ({ pValue }) => pValue],
    ['hit_rate', ({ hitRate }) => hitRate],
    ['false_alarm_rate', ({ falseAlarmRate }) => falseAlarmRate],
    ['discrimination_p_value', ({ discriminationPValue }) => discriminationPValue],
    ['flags', ({ flags }) => flags.join(' ')],
  ];
  return csvTable(columns, respondents);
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
