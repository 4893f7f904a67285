/** A plan as a page, and as a table. */
import { counted } from '../../data/phrases.js';
import { inWords } from '../../findings/measures.js';
import type { PlannedDesign, PlanResult } from '../../findings/plan.js';
import { planFinding, settledText } from '../../findings/wording/plan.js';
import { groupBy } from '../../math/group-by.js';
import { csvTable, type Column } from '../../store/csv.js';
import { snakeCase } from '../../store/draw-names.js';
import type { Axis, Layer, Panel, Point } from '../chart.js';
import { COLOURS, SERIES } from '../colours.js';
import { figure, type Report } from '../document.js';
import { designsListing } from '../listings/plan.js';
import { table } from './table.js';

export function planReport(result: PlanResult): Report {
  const { designs, goal, model, replicates, seed } = result;
  const isByItems = designs.every(({ respondents }) => respondents === designs[0].respondents);
  const [along, across] = isByItems
    ? (['items', 'respondents'] as const)
    : (['respondents', 'items'] as const);
  const series = [...groupBy(designs, (design) => design[across])].map(([count, own], at) => ({
    ...{ own, mark: 'line' as const, colour: SERIES[at % SERIES.length] },
    label: counted(count, across.slice(0, -1)),
  }));
  const panel = (y: Axis, of: (design: PlannedDesign) => number, ...beneath: Layer[]): Panel => ({
    x: { label: isByItems ? 'Items' : 'Respondents', ticks: 'whole' },
    y,
    layers: beneath.concat(
      series.flatMap(({ own, colour }): Layer[] => {
        const points = own.map((design): Point => [
          design[along],
          of(design),
          of(design).toFixed(3),
        ]);
        return (['line', 'dot'] as const).map((mark) => ({ mark, colour, points }));
      }),
    ),
  });
  const legend = series.map(({ label, mark, colour }) => ({ label, mark, colour }));
  const target: Layer = { mark: 'rule', axis: 'y', at: goal.share, colour: COLOURS.grey };
  const settled = panel(
    { label: 'Share settled', domain: [0, 1] },
    (each) => each.settled.mean,
    target,
  );
  const errors = Object.keys(designs[0].errors).map((name) => {
    const of = (each: PlannedDesign): number => each.errors[name].mean;
    return panel(
      { label: `Error of ${inWords(name)}`, domain: [0, 1.1 * Math.max(...designs.map(of))] },
      of,
    );
  });
  return {
    title: 'Plan for a study',
    subtitle: `${counted(replicates, 'simulation')} of each size, fitted by ${model} (seed ${seed}).`,
    findings: [planFinding(result)],
    warnings: result.warnings.map(({ message }) => message),
    sections: [
      {
        title: 'Sizes',
        blocks: [
          figure(
            'What each size settles',
            `The mean share ${settledText(goal)}. The grey line is the goal.`,
            {
              panels: [{ ...settled, height: 240 }],
              legend,
              mostWidth: 640,
            },
          ),
          figure(
            'How far off the estimates are',
            'The mean absolute error of the posterior means.',
            { panels: errors, legend, columns: 3 },
          ),
          table(designsListing(result)),
        ],
      },
    ],
  };
}

export function planTable({ designs }: PlanResult): Iterable<string> {
  const errors = Object.keys(designs[0].errors).map((name): Column<PlannedDesign> => [
    `${snakeCase(name)}_error`,
    (design) => design.errors[name].mean,
  ]);
  return csvTable<PlannedDesign>(
    [
      ['items', ({ items }) => items],
      ['respondents', ({ respondents }) => respondents],
      ['settled', ({ settled }) => settled.mean],
      ['settled_mcse', ({ settled }) => settled.mcse],
      ['chance', ({ chance }) => chance],
      ['accuracy', ({ accuracy }) => accuracy?.mean ?? null],
      ...errors,
    ],
    designs,
  );
}
