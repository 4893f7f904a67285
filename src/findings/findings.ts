/** What a fit by any method says of the items, the respondents and the model, variable by variable. */
import { choicesOf, lineLength, type Responses } from '../data/responses.js';
import { likeliest } from '../math/vectors.js';
import { Point, type Values } from '../model/point.js';
import { keyOf, type Model, type Variable } from '../models/model.js';
import { keyProbabilities, labeller, majorityOf } from './answer-key.js';
import { devianceAt } from './deviance.js';
import { keptColumnsOf } from './effects.js';
import { holdFixed, type Estimates } from './estimates.js';
import type { Figure, ModelItem, ModelRespondent, ModelResult, Nested } from './result.js';
import type { Graph, Layout } from '../model/graph.js';
import { lengthOf } from '../model/quantities.js';

export type Findings = Pick<ModelResult, 'items' | 'respondents' | 'parameters' | 'fit'>;

/** They describe a draw, and are no parameters. */
const STATISTICS = ['deviance', 'logPosterior'];

export function describeFindings(model: Model, estimates: Estimates): Findings {
  const { data } = model;
  const { graph } = model.posterior;
  const { probabilities, meanDeviance } = estimates;
  const reals = holdFixed(model, estimates.reals);
  const key = keyOf(model);
  const rows = {
    items: describeItems(data, key && probabilities),
    respondents: data.respondents.map((_, respondent) => describeRespondent(data, respondent)),
    parameters: [{}],
  };
  const place = (variable: Variable, values: ArrayLike<unknown>): void => {
    const { over, offset, size } = variable;
    const units = over ? data[over].length : 1;
    const valueOf =
      size === 0
        ? () => null
        : nested(graph, variable, (row, unit) => values[offset + row * units + unit]);
    (rows[variable.over ?? 'parameters'] as Record<string, unknown>[]).forEach((row, unit) => {
      row[variable.name] = valueOf(unit);
    });
  };
  for (const variable of model.reals)
    if (!STATISTICS.includes(variable.name)) place(variable, reals);
  for (const variable of model.probabilities) if (variable !== key) place(variable, probabilities);

  const isFitted = graph.reals.length === 0 || reals.some(Boolean);
  const point = Point.at(graph, valuesOf(model, { reals, probabilities }));
  return {
    ...rows,
    parameters: rows.parameters[0],
    fit: describeFit(isFitted ? devianceAt(point, data) : null, meanDeviance),
  };
}

/** The reals at their means, and each category at the value that `choose` takes. */
export function valuesOf(
  model: Model,
  { reals, probabilities }: Pick<Estimates, 'reals' | 'probabilities'>,
  choose: (chances: readonly number[]) => number = likeliest,
): Values {
  const means = model.reals.map(({ name, offset, size }) => {
    const values = new Float64Array(size);
    for (let scalar = 0; scalar < size; scalar++)
      values[scalar] = reals[offset + scalar]?.mean ?? NaN;
    return [name, values] as const;
  });
  return { ...Object.fromEntries(means), ...chooseCategories(model, probabilities, choose) };
}

/** Reads a unit's share of a variable: a record along the labels, and a list along any other axis. */
export function nested<Value>(
  { axes }: Graph,
  { by = [] }: Layout,
  valueAt: (row: number, unit: number) => Value,
): (unit: number) => Nested<Value> {
  const read = by.reduceRight<(row: number, unit: number) => Nested<Value>>((inner, name) => {
    const ids = axes[name];
    const places = [...new Array<unknown>(lengthOf(ids)).keys()];
    const byLabel =
      typeof ids !== 'number' && /labels$/i.test(name) && labeller<Nested<Value>>(ids);
    return (row, unit) => {
      const list = places.map((place) => inner(row * places.length + place, unit));
      return byLabel ? byLabel(list) : list;
    };
  }, valueAt);
  return (unit) => read(0, unit);
}

/** A category's probabilities go by its name, with or without `Probabilities`. A lone one is that of 1. */
function chooseCategories(
  model: Model,
  probabilities: Float64Array,
  choose: (chances: readonly number[]) => number,
): Values {
  const entries = model.categories.flatMap(({ name, over, size }) => {
    const own = model.probabilities.find((each) =>
      [name, `${name}Probabilities`].includes(each.name),
    );
    if (own === undefined || over === null || size === 0) return [];
    const [units, length] = [model.data[over].length, own.size / size];
    const chances = new Array<number>(Math.max(2, length)).fill(0.5);
    const values = new Float64Array(size).map((_, scalar) => {
      const first = own.offset + Math.floor(scalar / units) * length * units + (scalar % units);
      for (let value = 0; value < length; value++)
        chances[value] = probabilities[first + value * units];
      if (length === 1) [chances[0], chances[1]] = [1 - chances[0], chances[0]];
      return choose(chances);
    });
    return [[name, values] as const];
  });
  return Object.fromEntries(entries);
}

/** @param probabilities A model's, which begin with its keys'; `null` if it has no key. */
export function describeItems(
  data: Responses,
  probabilities: Float64Array | null,
  culture = 0,
): ModelItem[] {
  const byLabel = labeller(data.labels);
  return data.items.map((id, item) => {
    const key = probabilities && keyProbabilities(data, (at) => probabilities[at], culture, item);
    return {
      id,
      text: data.itemTexts?.[item] ?? null,
      responses: lineLength(data.byItem, item),
      answer: key && data.labels[likeliest(key)],
      probabilities: key && byLabel(key),
      majority: key && majorityOf(data, item),
      modelProbabilities: key && byLabel(key),
      tie: null,
      choices: data.choices ? choicesOf(data, item) : null,
      known: false,
      difficulty: null,
      pValue: null,
      flags: [],
    };
  });
}

function describeRespondent(data: Responses, respondent: number): ModelRespondent {
  return {
    id: data.respondents[respondent],
    responses: lineLength(data.byRespondent, respondent),
    ability: null,
    bias: null,
    biasByLabel: null,
    guessRate: null,
    pValue: null,
    hitRate: null,
    falseAlarmRate: null,
    agreement: null,
    discriminationPValue: null,
    flags: [],
    culture: null,
    cultureProbabilities: null,
    columns: keptColumnsOf(data, respondent),
  };
}

export const NO_LIKELIHOOD = { logLikelihood: null, parameters: null, aic: null, bic: null };

/** Eq. 24. */
function describeFit(devianceAtEstimate: Figure, meanDeviance: Figure): ModelResult['fit'] {
  const penalty = meanDeviance === null ? null : meanDeviance - (devianceAtEstimate ?? NaN);
  return {
    devianceAtEstimate,
    meanDeviance,
    penalty,
    dic: penalty === null ? null : (devianceAtEstimate ?? NaN) + 2 * penalty,
    pValue: null,
    logEvidence: null,
    ...NO_LIKELIHOOD,
  };
}
