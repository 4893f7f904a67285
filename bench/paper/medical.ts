/** Tables 2, 3 and 4: the paper, the printed key step, and the posterior, side by side. */
import { forEachInLine, YES } from '../../src/data/responses.js';
import { fit, readResponses, type FitResult, type Responses } from '../../src/index.js';
import { repositoryPath } from '../support/processes.js';
import { MODELS, ORDERED_MEANS, PRINTED_PROBABILITIES_YES, TABLE_3, TABLE_4 } from './printed.js';
import { mean, printTable, short } from './table.js';

/** By the printed step, and then by the correct one. */
type Fits = readonly FitResult[];

const SOURCES = ['Paper', '`published`', 'Correct'];

export async function reproduceMedicalTables(seed: string): Promise<void> {
  const data = await readResponses(repositoryPath('examples/medical.csv'));
  const fits = new Map<string, Fits>();
  for (const { name, options } of MODELS) {
    const pair = [];
    for (const sampler of ['published', 'adaptive'] as const) {
      const result = await fit(data, { ...options, sampler, seed, baseRate: 0.5, threads: 1 });
      if (!result.convergence?.converged)
        console.log(`${name} did not converge with ${sampler}.\n`);
      pair.push(result);
    }
    fits.set(name, pair);
  }
  const fitsOf = (name: string): Fits => fits.get(name) ?? [];

  printTable2(fitsOf);
  printTable3(fitsOf('GCM2δ'));
  printTable4(data, fitsOf('GCM2δ'));
  printOrderedMeans(fitsOf('GCM-ORD'));
}

function printTable2(fitsOf: (name: string) => Fits): void {
  const rows = MODELS.map(({ name, table2 }) => {
    const fitted = fitsOf(name).map(({ fit }) => [
      fit.devianceAtEstimate,
      fit.meanDeviance,
      fit.penalty,
      fit.dic,
      fit.pValue,
    ]);
    const sideBySide = (column: number, digits: number): string =>
      [table2, ...fitted].map((figures) => short(figures[column], digits)).join(' / ');
    return [name, ...[1, 1, 1, 1, 2].map((digits, column) => sideBySide(column, digits))];
  });
  const header = ['Model', 'Deviance at estimate', 'Mean deviance', 'Penalty', 'DIC', 'p-value'];
  printTable(`Table 2 (${SOURCES.join(' / ')})`, header, rows);
}

function printTable3(fits: Fits): void {
  const interval = ([centre, lower, upper]: readonly (number | null | undefined)[]): string =>
    `${short(centre)} (${short(lower)} to ${short(upper)})`;
  const rows = TABLE_3.flatMap((printed, judge) => {
    const fitted = fits.map(({ respondents }) => respondents[judge]);
    const { id } = fitted[0];
    const estimates = (['ability', 'bias'] as const).map((name) => [
      id,
      name,
      interval(printed[name]),
      ...fitted.map(({ [name]: own }) => interval([own?.mean, own?.lower, own?.upper])),
    ]);
    return [
      ...estimates,
      [id, 'p-value', ...[printed, ...fitted].map(({ pValue }) => short(pValue))],
    ];
  });
  printTable('Table 3', ['Judge', 'Figure', ...SOURCES], rows);
}

/** Items with the same responses have the same posterior, so each pattern is one row. */
function printTable4(data: Responses, fits: Fits): void {
  const itemsByPattern = new Map<string, number[]>();
  for (const item of data.items.keys()) {
    const labels: number[] = [];
    forEachInLine(data.byItem, item, (judge, label) => (labels[judge] = label));
    const pattern = labels.join('');
    itemsByPattern.set(pattern, [...(itemsByPattern.get(pattern) ?? []), item]);
  }
  const yes = [
    PRINTED_PROBABILITIES_YES,
    ...fits.map(({ items }) =>
      items.map(({ modelProbabilities }) => modelProbabilities[data.labels[YES]]),
    ),
  ];
  const pValues = [
    TABLE_4.map(([, , pValue]) => pValue),
    ...fits.map(({ items }) => items.map(({ pValue }) => pValue ?? NaN)),
  ];
  const rows = [...itemsByPattern].map(([pattern, items]) => [
    pattern,
    String(items.length),
    ...[yes, pValues].map((figures) =>
      figures.map((byItem) => short(mean(items.map((item) => byItem[item])))).join(' / '),
    ),
  ]);
  printTable(`Table 4 (${SOURCES.join(' / ')})`, ['Responses', 'Items', 'P(Yes)', 'p-value'], rows);
}

function printOrderedMeans(fits: Fits): void {
  const fitted = fits.map(({ respondents }) => [
    ...respondents.map(({ ability }) => ability.mean),
    respondents.at(-1)?.bias?.mean,
  ]);
  printTable(
    "GCM-ORD's means",
    ['Source', 'Professor', 'Actor', 'Student', "Student's bias"],
    [ORDERED_MEANS, ...fitted].map((means, source) => [
      SOURCES[source],
      ...means.map((value) => short(value)),
    ]),
  );
}
