/** Whether the chains agree, drawn for hundreds of them. */
import { counted, grouped } from '../../data/phrases.js';
import { FEWEST_DRAWS_TO_JUDGE } from '../../diagnostics/census.js';
import { HARMLESS_NESTED_RHAT } from '../../diagnostics/thresholds.js';
import type { Chains, ModelFit } from '../../findings/fit.js';
import { keptWhole } from '../../findings/verdict.js';
import { sentences } from '../../findings/wording/phrases.js';
import { RHAT_MEANING } from '../../findings/wording/terms.js';
import { chainNumber } from '../../sampling/sampler.js';
import type { Layer, LegendEntry } from '../chart.js';
import { COLOURS, seriesColour } from '../colours.js';
import { figure, paragraph, type Block, type Figure } from '../document.js';
import { autocorrelations, rankPanel, tracePanel, type Series } from '../panels/chains.js';
import { histogram } from '../panels/distribution.js';
import { oddChains, slowestSeries } from './series.js';

const PICKED_COLOURS = [COLOURS.accent, COLOURS.ink, seriesColour(2)];
const MOST_RANK_LINES = 32;

export function convergenceBlocks({ result, chains }: ModelFit): Block[] {
  if (!chains || result.convergence === null) return [];
  const verdict = paragraph(result.convergence.verdict);
  const series = slowestSeries(chains, result);
  if (series.length === 0 || series[0].sweeps.length < FEWEST_DRAWS_TO_JUDGE) return [verdict];
  return [
    paragraph(
      sentences(
        verdict.text,
        'The figures follow the log posterior and, for up to three kinds of parameter, the one that mixed worst.',
      ),
    ),
    traces(series, chains),
    ...ranks(series, chains),
    diagnostics(chains),
    autocorrelation(series),
  ];
}

function traces(series: readonly Series[], chains: Chains): Figure {
  const picked = oddChains(chains).map((odd, index) => ({ ...odd, colour: PICKED_COLOURS[index] }));
  const bands: LegendEntry[] = [
    { mark: 'area', colour: COLOURS.tint, label: 'Middle 50% of chains' },
    { mark: 'area', colour: COLOURS.wash, label: '95%' },
  ];
  const lines = picked.map(({ chain, colour, reason }): LegendEntry => {
    const label = `Chain ${chainNumber(chains.run.plan, chain)}: ${reason}`;
    return { mark: 'line', colour, label };
  });
  return figure(
    `Traces of ${counted(series[0].chains, 'chain')}`,
    'Once the chains have converged, the bands run level, and even the oddest chains wander across them.',
    {
      panels: series.map((each) => tracePanel(each, picked)),
      legend: [...(series[0].chains > 1 ? bands : []), ...lines],
    },
  );
}

function ranks(series: readonly Series[], { run }: Chains): Figure[] {
  const { chains, superchainSize } = run.plan;
  if (chains === 1) return [];
  const unit = chains > MOST_RANK_LINES && chains > superchainSize ? superchainSize : 1;
  const groupSize = unit * Math.ceil(chains / unit / MOST_RANK_LINES);
  const group =
    groupSize === 1
      ? 'One chain'
      : `${grouped(groupSize)} chains${groupSize === superchainSize ? ' from one start' : ''}`;
  return [
    figure(
      'Rank plots',
      'Chains that agree draw equally often from every tenth of the posterior, so each line stays near the dashes: the more draws it has, the nearer.',
      {
        panels: series.map((each) => rankPanel(each, groupSize)),
        legend: [
          { mark: 'line', colour: COLOURS.tint, label: group },
          { mark: 'line', colour: COLOURS.accent, label: 'The least flat' },
        ],
      },
    ),
  ];
}

function diagnostics({ model, run }: Chains): Figure {
  const { summaries, requiredDraws } = run.assessment;
  const few = keptWhole(model, run.sample);
  // Draws that are not kept cannot be ranked.
  const [rhat, ess] = few
    ? ['R-hat', 'Effective sample size']
    : run.sample.running
      ? ['Classical R-hat', 'Batch-means effective sample size']
      : ['Split R-hat', 'Bulk effective sample size'];
  const measures = [
    ['Nested R-hat', summaries.nestedRhat, HARMLESS_NESTED_RHAT],
    [rhat, summaries.rhat, undefined],
    [ess, summaries.essBulk, requiredDraws],
    ['Tail effective sample size', summaries.essTail, undefined],
  ] as const;
  return figure(
    'R-hat and effective sample size, over all parameters',
    sentences(
      RHAT_MEANING,
      `Dashes mark the ${grouped(requiredDraws)} effective draws needed${summaries.nestedRhat.some(Number.isFinite) ? `, and a nested R-hat of ${HARMLESS_NESTED_RHAT}, which is always harmless` : ''}.`,
      few &&
        `Only ${few} have a split R-hat, and bulk and tail sizes. The rest have the classical R-hat, and the size by batch means.`,
      'A bar too low to see is raised.',
    ),
    {
      panels: measures
        .filter(([, values]) => values.some(Number.isFinite))
        .map(([label, values, rule]) =>
          histogram(values, { label }, 'Parameters', { rule, showsTails: true }),
        ),
    },
  );
}

function autocorrelation(series: readonly Series[]): Figure {
  const layers = series.map((each, index): Layer => ({
    mark: 'line',
    colour: seriesColour(index),
    width: 2,
    points: autocorrelations(each),
  }));
  const zero: Layer = { mark: 'rule', axis: 'y', at: 0, colour: COLOURS.grey };
  return figure(
    'Autocorrelation within chains',
    'The sooner a line falls to 0, the sooner a chain forgets where it was.',
    {
      panels: [
        {
          x: { label: 'Lag, in sweeps', ticks: 'whole' },
          y: { label: 'Autocorrelation' },
          layers: [zero, ...layers],
        },
      ],
      legend: series.map(({ name }, index) => ({
        mark: 'line',
        colour: seriesColour(index),
        label: name,
      })),
    },
  );
}
