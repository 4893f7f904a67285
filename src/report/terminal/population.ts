/** What `--hierarchical` learned. */
import type { Estimate, FitResult } from '../../findings/result.js';
import { sigmoid } from '../../math/special.js';
import { heading, note, table, type Block, type Column } from './page.js';
import { cultureName } from './cultures.js';
import { fixed, interval, name } from './wording.js';

interface Row {
  readonly parameter: string;
  /** As a logit. */
  readonly location: number | null;
  readonly scale: Estimate;
}

/** The middle 95% of a normal distribution lies within this many standard deviations. */
const REACH = 1.96;

const COLUMNS: readonly Column<Row>[] = [
  { title: 'Parameter', cell: ({ parameter }) => parameter },
  { title: 'Median', isFigure: true, cell: (row) => fixed(quantile(row, 0), 2) },
  {
    title: 'Middle 95%',
    isFigure: true,
    cell: (row) => interval({ lower: quantile(row, -REACH), upper: quantile(row, REACH) }),
  },
  { title: 'Logit SD', isFigure: true, cell: ({ scale }) => fixed(scale.mean, 2) },
  { title: '95% interval', isFigure: true, cell: ({ scale }) => interval(scale) },
];

export function populationSection({ population, cultures }: FitResult): Block[] {
  if (population === null) return [];
  const row = (parameter: string, location: number | null, scale: Estimate | null): Row[] =>
    scale ? [{ parameter, location, scale }] : [];
  const rows = [
    ...population.abilityLocation.flatMap(({ mean }, culture) =>
      row(
        cultures ? `Ability: ${name(cultureName(cultures, culture + 1))}` : 'Ability',
        mean,
        population.abilityScale,
      ),
    ),
    ...row('Bias', population.biasLocation?.mean ?? null, population.biasScale),
    ...row('Guess rate', population.guessRateLocation?.mean ?? null, population.guessRateScale),
    ...row('Difficulty', 0, population.difficultyScale),
  ];
  return [
    heading('Populations'),
    table(rows, COLUMNS),
    note(
      'Each parameter is normal on the logit scale, over the respondents or the items. Those with ' +
        'few responses are drawn towards the median. That of difficulty is held at 0.5.',
    ),
  ];
}

function quantile({ location, scale }: Row, score: number): number | null {
  return location === null ? null : sigmoid(location + score * scale.mean);
}
