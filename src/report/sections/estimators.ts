/** What a method other than MCMC saw on its way. */
import type { Filter, FilterStep } from '../../estimators/estimator.js';
import type { ModelResult } from '../../findings/result.js';
import { sharesEstimate } from '../../findings/wording/method.js';
import type { Axis, Panel, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { figure, type Block } from '../document.js';
import { optimaListing } from '../listings/overall.js';
import { evenlySpaced } from '../panels/distribution.js';
import { table } from './table.js';

const MOST_STEPS = 400;

export function estimatorBlocks(result: ModelResult): Block[] {
  const { filter, search, data } = result;
  return [
    ...(filter?.steps.length ? [certaintyCurve(filter, data.items)] : []),
    ...(search?.optima.length && !sharesEstimate(result) ? [table(optimaListing(search))] : []),
  ];
}

function certaintyCurve({ steps }: Filter, items: number): Block {
  const shown = evenlySpaced([...steps.entries()], MOST_STEPS);
  const panel = (y: Axis, valueOf: (step: FilterStep) => number): Panel => {
    const points = shown.map(([index, step]): Point => [index + 1, valueOf(step)]);
    return {
      x: { label: 'Respondents so far', domain: [0, steps.length], ticks: 'whole' },
      y,
      height: 170,
      layers: [
        { mark: 'line', colour: COLOURS.main, width: 2, points },
        { mark: 'dot', colour: COLOURS.main, points: points.slice(-1) },
      ],
    };
  };
  return figure(
    'How the key grew surer with each respondent',
    'A curve that has levelled off gains little from more people.',
    {
      panels: [
        panel({ label: 'Mean probability', domain: [0.5, 1] }, (step) => step.certainty),
        panel(
          { label: 'Settled answers', domain: [0, items], ticks: 'whole' },
          (step) => step.settledItems,
        ),
      ],
    },
  );
}
