/** A classical consensus analysis as the files of its folder. */
import { certainty } from '../findings/answer-key.js';
import { isInformal, type AnyConsensus } from '../findings/consensus/result.js';
import { csvTable, type Column } from '../store/csv.js';
import { snakeCase } from '../store/draw-names.js';
import { keptColumns } from './result-tables.js';

function fields<Row>(...names: (keyof Row & string)[]): Column<Row>[] {
  return names.map((name) => [snakeCase(name), (row) => row[name] as string | number | null]);
}

export function competencesTable({ respondents }: AnyConsensus): Iterable<string> {
  const own = fields<(typeof respondents)[number]>('id', 'responses', 'competence', 'secondFactor');
  return csvTable([...own, ...keptColumns(respondents, own)], respondents);
}

export function weightedItemsTable(result: AnyConsensus): Iterable<string> {
  if (isInformal(result))
    return csvTable(
      fields('id', 'text', 'responses', 'answer', 'value', 'meanResponse'),
      result.items,
    );
  const rows = result.items.map((item) => ({ ...item, probability: certainty(item) }));
  return csvTable(fields('id', 'text', 'responses', 'answer', 'probability', 'majority'), rows);
}
