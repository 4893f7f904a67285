/** What a test's developer looks at, and the rules that flag it. docs/guide/test-development.md has them in words. */
import { choicesBy, type Choice } from '../../checks/scale/choices.js';
import { contrastOf, pairsOf } from '../../checks/scale/dependence.js';
import { groupFits } from '../../checks/scale/groups.js';
import { fitByBand, normalTail, trendOf, type Test } from '../../checks/scale/item-fit.js';
import { personFits } from '../../checks/scale/person-fit.js';
import { residualsOf, type Column } from '../../checks/scale/residuals.js';
import { groupOf, tabulate, type Population, type Scale } from '../../checks/scale/scale.js';
import { isInformative } from '../../checks/scale/signal.js';
import { sumScoreFits } from '../../checks/scale/sum-scores.js';
import type { Marking } from '../../data/responses.js';
import { mean, median } from '../../math/vectors.js';
import { ITEMS } from '../../model/expression.js';
import { parametersOf, Point } from '../../model/point.js';
import type { Model } from '../../models/model.js';
import { figure } from '../estimates.js';
import type { ItemFlag } from '../predictive/result.js';
import type { Estimate } from '../result.js';
import type { ItemFit, ItemResponseItem, ItemResponseResult, TestFit } from './result.js';
import { keyWarnings } from './wording.js';

/** For each kind of flag on items: the chance of any, if the model is right. */
const LEVEL = 0.01;
/** Among the flagged respondents. */
const FALSE_DISCOVERIES = 0.05;

/** With enough respondents any flaw is significant, so each must also be this large. */
const LEAST = {
  /** Cohen's w. */
  misfit: 0.1,
  correlation: 0.1,
  eigenvalue: 1.5,
  /** In log odds: the ETS's class B. */
  gap: 0.43,
  responses: 20,
};
/** Of the median item's slope. */
const FLAT = 0.25;
/** The curves reach so many standard deviations each way, in about so many steps. */
const CURVES = { reach: 4, steps: 40 };

type Examined = ItemResponseItem & { fit: ItemFit };

export function examineTest(result: ItemResponseResult, model: Model): void {
  const { data } = model;
  const abilities = result.respondents.map(({ ability }) => ability as Estimate);
  const answered = [...abilities.keys()].filter((each) => result.respondents[each].responses > 0);
  const whole = populationOf(answered.map((each) => abilities[each]));
  const populations = data.groups?.names.map((_, group) => {
    const members = answered.filter((each) => groupOf(data, each) === group);
    return members.length > 0 ? populationOf(members.map((each) => abilities[each])) : whole;
  }) ?? [whole];
  const scale = scaleOf(result, model, populations);
  const residuals = residualsOf(scale);
  const { columns } = residuals;

  const near = [...scale.nodes.keys()].filter(
    (node) => Math.abs(scale.nodes[node] - whole.mean) <= 1.001 * CURVES.reach * whole.sd,
  );
  const shown = near.filter(
    (_, at) => at % Math.max(1, Math.round(near.length / CURVES.steps)) === 0,
  );
  const along = (values: Float64Array): number[] =>
    shown.map((node) => Number(values[node].toPrecision(5)));
  const items = describeItems(result, scale, columns, along);
  if (data.marking)
    flagMiskeys(items, data.marking, choicesBy(data.marking, columns, abilities.length));
  flagTrends(items, columns);
  if (data.groups) flagGroupDifferences(items, groupFits(data, columns, populations.length));
  flagRespondents(
    result,
    scale,
    Float64Array.from(abilities, (each) => each.mean),
  );

  result.test = {
    reliability: whole.reliability,
    information: along(
      scale.nodes.map((_, node) =>
        scale.items.reduce((sum, item) => sum + item.information[node], 0),
      ),
    ),
    abilities: along(scale.nodes),
    examined: residuals.examined,
    isInformative: isInformative(
      residuals,
      abilities.length,
      items[0].discrimination ? items.length : 1,
    ),
    ...describeDependence(items, columns, abilities.length),
  };
  result.warnings.push(...keyWarnings(result));
}

/** From the abilities' posteriors, so that it holds whatever the statement says of them. */
function populationOf(abilities: readonly Estimate[]): Population & { reliability: number } {
  const centre = mean(abilities.map((each) => each.mean));
  const between = mean(abilities.map((each) => (each.mean - centre) ** 2));
  const variance = Math.max(1e-6, between + mean(abilities.map(({ sd }) => (sd ?? 0) ** 2)));
  return { mean: centre, sd: Math.sqrt(variance), reliability: between / variance };
}

function scaleOf(
  { items }: ItemResponseResult,
  { data, posterior: { graph } }: Model,
  populations: readonly Population[],
): Scale {
  const parameters = parametersOf(graph);
  const ofItems = parameters.filter(({ axis }) => axis === ITEMS);
  const values = ofItems.map(({ name, values: rows }) => {
    const own = items.map((item) => [item[name as 'difficulty' | 'intercepts'] ?? []].flat());
    // An item with fewer levels never reads its further intercepts.
    return [name, rows.flatMap((_, row) => own.map((all) => all.at(row)?.mean ?? 0))] as const;
  });
  const [ability] = parameters.flatMap(({ name, values: rows }) =>
    name === 'ability' ? rows : [],
  );
  return tabulate(data, graph.response, populations, (abilities) => {
    const point = Point.at(graph, Object.fromEntries(values));
    point.set(ability, abilities);
    return point;
  });
}

function describeItems(
  { items, respondents }: ItemResponseResult,
  scale: Scale,
  columns: readonly Column[],
  along: (values: Float64Array) => number[],
): Examined[] {
  const { discrimination, guessing } = items[0];
  const sx2 = sumScoreFits(
    scale,
    respondents.map(({ sumScore }) => sumScore),
    (levels) => levels - 1 + [discrimination, guessing].filter(Boolean).length,
  );
  return items.map((item, index) => {
    const { count, score, sums } = columns[index];
    const { bands, test } = fitByBand(columns[index]);
    if (fails(test, items.length, LEAST.misfit)) flag(item, 'misfit');
    const fit = {
      meanScore: figure(score.reduce((sum, each) => sum + each, 0) / count),
      correlation: figure(trendOf(columns[index], score).correlation),
      infit: figure(sums.squares / sums.variances),
      outfit: figure(sums.standardised / count),
      sx2: sx2[index],
      curves: scale.items[index].chances.map(along),
      ...{ bands, bandsPValue: test?.pValue ?? null },
      ...{ dif: null, key: null, likelyKey: null, choices: null },
    };
    return Object.assign(item, { fit });
  });
}

/** A choice looks right if it goes with ability beyond doubt, and more than the key does. */
function flagMiskeys(
  items: readonly Examined[],
  { labels, key }: Marking,
  all: readonly Choice[][],
): void {
  const tests = all.flat().length - items.length;
  items.forEach((item, index) => {
    const choices = all[index].filter(({ label }) => labels[label] !== '');
    const responses = all[index].reduce((sum, each) => sum + each.responses, 0);
    const keyed = choices.find(({ label }) => label === key[index]);
    const [best] = choices.toSorted((first, second) => second.correlation - first.correlation);
    const isMiskeyed =
      responses >= LEAST.responses &&
      best !== keyed &&
      best.ability > (keyed?.ability ?? -Infinity) &&
      (choices.length === 1 || tests * normalTail(best.slope / best.error) < LEVEL);
    if (isMiskeyed) flag(item, 'miskeyed');
    item.fit.key = labels[key[index]];
    item.fit.likelyKey = isMiskeyed ? labels[best.label] : null;
    item.fit.choices = choices.map((each) => ({
      choice: labels[each.label],
      share: each.responses / responses,
      meanAbility: each.ability,
      correlation: figure(each.correlation),
    }));
  });
}

function flagTrends(items: readonly Examined[], columns: readonly Column[]): void {
  const trends = columns.map((column) => trendOf(column, column.score));
  const usual = median(trends.map(({ slope }) => Math.abs(slope)));
  items.forEach((item, index) => {
    const { slope, error } = trends[index];
    if (item.flags.includes('miskeyed') || columns[index].count < LEAST.responses) return;
    const isUnder = (bound: number): boolean =>
      items.length * normalTail((bound - slope) / error) < LEVEL;
    if (isUnder(0)) flag(item, 'reversed');
    else if (Math.abs(slope) < FLAT * usual && isUnder(usual)) flag(item, 'flat');
  });
}

function flagGroupDifferences(
  items: readonly Examined[],
  fits: ReturnType<typeof groupFits>,
): void {
  items.forEach((item, index) => {
    const { shifts, tests } = fits[index];
    if (tests.length === 0) return;
    const pValue = Math.min(1, tests.length * Math.min(...tests.map((test) => test.pValue)));
    item.fit.dif = { shifts: shifts.map(figure), pValue };
    if (tests.some((test) => fails(test, tests.length * items.length, LEAST.gap)))
      flag(item, 'dif');
  });
}

/** By Benjamini and Hochberg's (1995) rule. */
function flagRespondents(
  { respondents }: ItemResponseResult,
  scale: Scale,
  abilities: Float64Array,
): void {
  const { lz, pValues } = personFits(scale, abilities);
  const low = pValues.filter((pValue) => pValue < FALSE_DISCOVERIES).sort();
  const cut =
    low.findLast((pValue, rank) => pValue <= (FALSE_DISCOVERIES * (rank + 1)) / lz.length) ?? -1;
  respondents.forEach((respondent, index) => {
    respondent.lz = figure(lz[index]);
    if (pValues[index] <= cut) respondent.flags.push('aberrant');
  });
}

function describeDependence(
  items: readonly Examined[],
  columns: readonly Column[],
  respondents: number,
): Pick<TestFit, 'pairsTested' | 'dependentPairs' | 'secondDimension'> {
  // Two items whose curves are both wrong have residuals in common for that alone.
  const isSound = items.map(({ flags }) => flags.every((each) => each === 'dif'));
  const pairs = pairsOf(columns, respondents).filter(
    ({ first, second }) => isSound[first] || isSound[second],
  );
  const dependent = pairs
    .filter(
      ({ z, correlation }) =>
        correlation >= LEAST.correlation && pairs.length * normalTail(z) < LEVEL,
    )
    .sort((one, other) => other.correlation - one.correlation);
  for (const { first, second } of dependent)
    for (const item of [first, second]) flag(items[item], 'dependent');

  const { eigenvalue, loadings, noise, isBeyondChance } = contrastOf(pairs, items.length);
  const pole = (sign: number): string[] =>
    [...items.keys()]
      .filter((item) => sign * loadings[item] > 0.5 / Math.sqrt(items.length))
      .map((item) => items[item].id);
  return {
    pairsTested: pairs.length,
    dependentPairs: dependent.map(({ first, second, shared, correlation }) => ({
      items: [items[first].id, items[second].id],
      shared,
      correlation,
    })),
    secondDimension:
      isBeyondChance && eigenvalue - noise >= LEAST.eigenvalue
        ? { eigenvalue, items: [pole(1), pole(-1)] }
        : null,
  };
}

/** By Bonferroni's bound. */
function fails(test: Test | null, tests: number, least: number): boolean {
  return test !== null && test.effect >= least && tests * test.pValue < LEVEL;
}

function flag({ flags }: ItemResponseItem, own: ItemFlag): void {
  if (!flags.includes(own)) flags.push(own);
}
