/** Who knows more: the covariates' effects, and the abilities behind them. */
import type { Covariate } from '../../data/covariates.js';
import { standardEffect } from '../../findings/effects.js';
import type { ModelFit } from '../../findings/fit.js';
import type { Effect } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { effectMeaning } from '../../findings/wording/effects.js';
import { logit } from '../../math/special.js';
import { mean } from '../../math/vectors.js';
import { isGcmName } from '../../models/gcm/specification.js';
import type { Panel, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { figure, paragraph, type Block } from '../document.js';
import { effectsListing } from '../listings/effects.js';
import { evenlySpaced } from '../panels/distribution.js';
import { namedIntervals } from '../panels/intervals.js';
import { table } from './table.js';

const MOST_TRENDS = 4;
const MOST_DOTS = 500;

export function effectBlocks(fit: ModelFit): Block[] {
  const { effects } = fit.result;
  if (effects === null) return [];
  const intervals = effects.map((effect) => {
    const { covariate, reference, on } = effect;
    const name = `${covariate}${reference === null ? ', one SD more' : `, against ${reference}`}`;
    return { name: on === 'ability' ? name : `${on}: ${name}`, ...standardEffect(effect) };
  });
  const ends = intervals.flatMap(({ mean, lower, upper }) => [lower ?? mean, upper ?? mean]);
  const reach = 1.1 * Math.max(...ends.map(Math.abs));
  const axis = {
    label: `Change in ${effects[0].on === 'ability' ? 'ability' : 'the score'}`,
    domain: [-reach, reach],
  } as const;
  const trends = (fit.data.covariates ?? [])
    .flatMap((covariate, at) =>
      covariate.category === null && effects[at].on === 'ability'
        ? trend(fit, covariate, effects[at])
        : [],
    )
    .slice(0, MOST_TRENDS);
  const guide =
    'Each dot is a respondent’s estimate, which the model draws toward the line. The band is the 95% interval of the slope.';
  return [
    paragraph(effectMeaning(effects, fit.description.ability)),
    figure(
      'The effect of each covariate',
      'Lines are 95% intervals. One that does not cross 0 is a clear effect.',
      { panels: [namedIntervals(intervals, axis, 0)], mostWidth: 640 },
    ),
    ...(trends.length > 0
      ? [
          figure('Ability against each number', guide, {
            panels: trends,
            ...(trends.length === 1 && { mostWidth: 640 }),
          }),
        ]
      : []),
    table(effectsListing(effects)),
  ];
}

function trend({ result }: ModelFit, { values, centre, scale }: Covariate, effect: Effect): Panel {
  const isChance = isGcmName(result.model);
  const dots = result.respondents
    .flatMap(({ id, ability }, at): Point[] => {
      const value = ability && (ability.median ?? ability.mean);
      if (value === null) return [];
      return [[centre + scale * values[at], isChance ? logit(value) : value, isolated(id)]];
    })
    .sort(([first], [second]) => first - second);
  const level = mean(dots.map(([, y]) => y));
  const { mean: slope, lower, upper } = effect.estimate;
  const at = (x: number, by: number | null): number => level + (by ?? slope) * (x - centre);
  const places = [dots[0][0], centre, dots[dots.length - 1][0]];
  return {
    x: { label: effect.column },
    height: 200,
    y: { label: isChance ? 'Log odds of ability' : 'Ability' },
    layers: [
      {
        mark: 'band',
        colour: COLOURS.wash,
        points: places.map((x) => [x, at(x, lower), at(x, upper)]),
      },
      { mark: 'line', colour: COLOURS.main, points: places.map((x) => [x, at(x, slope)]) },
      { mark: 'dot', colour: COLOURS.main, points: evenlySpaced(dots, MOST_DOTS) },
    ],
  };
}
