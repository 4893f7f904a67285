/** What a method other than MCMC saw on its way. */
import { counted } from '../../data/phrases.js';
import type { Filter, FilterStep, Search } from '../../estimators/estimator.js';
import type { Axis, Panel, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { figure, type Block } from '../document.js';
import { evenlySpaced } from '../panels/distribution.js';
import { numberColumn, table } from '../table.js';
import { SETTLED } from '../../findings/answer-key.js';
import type { FitResult } from '../../findings/result.js';
import { sentences } from './wording.js';

const MOST_STEPS = 400;

export function estimatorBlocks({ method, filter, search, data }: FitResult): Block[] {
  return [
    ...(filter?.steps.length ? [certaintyCurve(filter, data.items)] : []),
    // The starts of mcem are chains that share one estimate.
    ...(search?.optima.length && method !== 'mcem' ? [optima(search)] : []),
  ];
}

function certaintyCurve({ steps }: Filter, items: number): Block {
  const shown = evenlySpaced([...steps.entries()], MOST_STEPS);
  const held = steps.filter(({ baseRateHeld }) => baseRateHeld).length;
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
    sentences(
      `A curve that has levelled off gains little from more people. An answer is settled at a probability of ${SETTLED}.`,
      held > 0 && `The base rate was held at ½ for the first ${counted(held, 'respondent')}.`,
    ),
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

function optima({ optima: found, objectiveName }: Search): Block {
  return table(
    {
      title: 'Where the starts ended',
      guide: `Each climbed the ${objectiveName}. The estimates are those of the first optimum.`,
    },
    found.map((optimum, index) => ({ ...optimum, number: index + 1 })),
    [
      numberColumn('Optimum', ({ number }) => number, 0),
      numberColumn('Starts', ({ starts }) => starts, 0),
      numberColumn('Reached', ({ objective }) => objective, 2),
      numberColumn('Answers unlike the first', ({ keyDifferences }) => keyDifferences, 0),
    ],
  );
}
