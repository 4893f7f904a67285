/** Bivariate residuals: pairs of items that go together otherwise than a model says. */
import { forEachInLine, lineLength, type Responses } from '../../data/responses.js';
import { familyWiseScore } from '../../diagnostics/thresholds.js';

/** `[first item's label][second item's label]` */
type Table = number[][];

/** The busiest items, and evenly spaced respondents. */
const MOST = { items: 60, respondents: 20_000 };

/** With very many respondents any flaw is significant. This much G² for each is a correlation of 0.05. */
const LEAST_MISFIT = 0.0025;
const RAKINGS = 8;

/** The worst first. */
export function dependentPairs(
  data: Responses,
  chancesOf: (first: number, second: number) => Table,
): [number, number][] {
  const { byItem, byRespondent, labels } = data;
  const items = [...data.items.keys()]
    .sort((first, second) => lineLength(byItem, second) - lineLength(byItem, first))
    .slice(0, MOST.items);
  const [places, width] = [
    new Map(items.map((item, at) => [item, at])),
    items.length * labels.length,
  ];
  const counts = new Uint32Array(width * width);
  const stride = Math.ceil(byRespondent.count / MOST.respondents);
  for (let respondent = 0; respondent < byRespondent.count; respondent += stride) {
    const cells: number[] = [];
    forEachInLine(byRespondent, respondent, (item, label) => {
      const place = places.get(item);
      if (place !== undefined) cells.push(place * labels.length + label);
    });
    for (const cell of cells) for (const other of cells) counts[cell * width + other]++;
  }

  const tested = items.flatMap((second, later) =>
    items.slice(0, later).map((first, earlier) => {
      const observed = labels.map((_, label) => {
        const start = (earlier * labels.length + label) * width + later * labels.length;
        return [...counts.subarray(start, start + labels.length)];
      });
      const pair: [number, number] = [first, second];
      return { pair, score: scoreOf(observed, chancesOf(first, second)) };
    }),
  );
  return tested
    .filter(({ score }) => score > familyWiseScore(tested.length))
    .sort((first, second) => second.score - first.score)
    .map(({ pair }) => pair);
}

/** G² as a normal score (Wilson & Hilferty). The model's table takes the observed margins, so that only association counts. */
function scoreOf(observed: Table, chances: Table): number {
  const margins = [observed, transposed(observed)].map((table) => table.map(sumOf));
  let expected = chances;
  for (let turn = 0; turn < 2 * RAKINGS; turn++)
    expected = transposed(
      expected.map((row, at) =>
        row.map((cell) => (cell && cell / sumOf(row)) * margins[turn % 2][at]),
      ),
    );
  const fitted = expected.flat();
  const deviance =
    2 * sumOf(observed.flat().map((count, at) => count && count * Math.log(count / fitted[at])));
  const [rows, columns] = margins.map((own) => own.filter(Boolean).length - 1);
  if (rows < 1 || columns < 1 || deviance < LEAST_MISFIT * sumOf(margins[0])) return 0;
  const variance = 2 / (9 * rows * columns);
  return (Math.cbrt(deviance / (rows * columns)) - 1 + variance) / Math.sqrt(variance);
}

function transposed(table: Table): Table {
  return table.map((_, column) => table.map((row) => row[column]));
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
