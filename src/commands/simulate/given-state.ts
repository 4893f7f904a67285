/** Draws a simulation's parameters, and puts those that were given in their places. */
import { quote } from '../../data/phrases.js';
import { unanswered, type Design, type Questionnaire } from '../../data/questionnaire.js';
import { offers } from '../../data/responses.js';
import { randomStream } from '../../math/random.js';
import type { Graph } from '../../model/graph.js';
import { Point, type Values } from '../../model/point.js';
import { designAt, drawFromPriors } from '../../model/simulate.js';
import { coordinatesOf, linkedLabels } from '../../model/splits.js';
import { Statement } from '../../model/statement.js';
import type { ExtendedSpecification } from '../../models/extended/specification.js';
import { stateExtended } from '../../models/extended/statement.js';
import { InputError } from '../../platform/errors.js';
import type { GivenParameters, GivenValues, LoadedParameters } from './parameters-file.js';

/** What is asked, of whom, and under which model. */
export interface Setting {
  readonly specification: ExtendedSpecification;
  readonly questionnaire: Questionnaire;
  /** With multiple choice; `null` if they are to be drawn. */
  readonly baseRates: readonly number[] | null;
}

export interface Truth extends Setting {
  /** As a draw of the model would hold them. */
  readonly values: Values;
}

/** The paper's models are the extended one with nothing added. */
function graphOf({ specification, questionnaire }: Setting): Graph {
  return Statement.trace(unanswered(questionnaire), (model) => {
    stateExtended(model, specification, specification.cultures > 1 ? [] : null);
  });
}

export function designOf(truth: Truth): Design {
  const { specification, questionnaire, values } = truth;
  const bias = values.bias && Float64Array.from(values.bias);
  if (bias && specification.multipleChoice) {
    // Chances that were given are reported as they were, but add up to 1 only roughly.
    const totals = new Float64Array(questionnaire.respondents.length);
    bias.forEach((chance, at) => (totals[at % totals.length] += chance));
    bias.forEach((chance, at) => (bias[at] = chance / totals[at % totals.length]));
  }
  return designAt(Point.at(graphOf(truth), { ...values, bias }), questionnaire);
}

export function cultureOf({ values }: Truth, respondent: number): number {
  return values.culture?.[respondent] ?? 0;
}

export function keyOf({ values, questionnaire }: Truth, culture: number, item: number): number {
  return values.key?.[culture * questionnaire.items.length + item] as number;
}

export function settleTruth(given: LoadedParameters, setting: Setting, seed: string): Values {
  const { questionnaire } = setting;
  const { items } = questionnaire;
  const known = knownValues(given, setting);
  const unoffered = Array.from(known.key ?? []).findIndex(
    (label, column) => label >= 0 && !offers(questionnaire, column % items.length, label),
  );
  if (unoffered >= 0)
    throw new InputError(
      `${given.name}: the key of item ${quote(items[unoffered % items.length])} is ${known.key?.[unoffered]}, which is not among its choices. Correct one of them.`,
    );

  const point = Point.at(graphOf(setting), known);
  const logWeights = given.population?.biasLocationByLabel;
  if (logWeights) {
    // They are reported by label, but the biases are drawn about their contrasts.
    const contrasts = point.graph.reals.filter(({ name }) => name === 'biasLocation');
    coordinatesOf(linkedLabels(questionnaire), logWeights).forEach((value, split) => {
      point.set(contrasts[split].field, Float64Array.of(value));
    });
  }
  return drawFromPriors(point, randomStream(seed, 'true parameters')).values();
}

/** What was given, as a draw would hold it, with NaN for what is to be drawn. */
function knownValues(given: GivenParameters, setting: Setting): Values {
  const { specification, questionnaire, baseRates } = setting;
  const { cultures, multipleChoice } = specification;
  const [respondents, items] = [questionnaire.respondents.length, questionnaire.items.length];
  const table = (
    rows: number,
    units: number,
    valueAt: (row: number, unit: number) => number | null,
  ): Float64Array | undefined => {
    const values = new Float64Array(rows * units).map(
      (_, at) => valueAt(Math.floor(at / units), at % units) ?? NaN,
    );
    return values.every(Number.isNaN) ? undefined : values;
  };
  const ofRespondents = (values: GivenValues | undefined): Float64Array | undefined =>
    table(1, respondents, (_, unit) => givenValue(values, unit));
  const ofItems = (field: 'key' | 'difficulty'): Float64Array | undefined =>
    table(
      cultures,
      items,
      (culture, item) =>
        givenValue(given.cultures?.[culture][field], item) ?? givenValue(given[field], item),
    );
  const { abilityLocation, biasLocationByLabel, ...scalars } = given.population ?? {};
  return {
    ...Object.fromEntries(
      Object.entries(scalars).map(([name, value]) => [name, [value ?? NaN]] as const),
    ),
    ...(biasLocationByLabel && { biasLocation: biasLocationByLabel }),
    abilityLocation: table(1, cultures, (_, culture) => givenValue(abilityLocation, culture)),
    share: sharesOf(given, cultures),
    baseRate: baseRates ?? undefined,
    culture: ofRespondents(given.culture)?.map((culture) => culture - 1),
    ability: ofRespondents(given.ability),
    guessRate: ofRespondents(given.guessRate),
    bias: multipleChoice
      ? table(questionnaire.labels.length, respondents, (label, unit) =>
          givenBias(given, unit, label),
        )
      : ofRespondents(given.bias),
    difficulty: ofItems('difficulty'),
    key: ofItems('key'),
  };
}

function givenValue(values: GivenValues | undefined, unit: number): number | null {
  return (typeof values === 'number' ? values : values?.[unit]) ?? null;
}

/** Cultures without a share divide equally what the others leave. */
function sharesOf(given: GivenParameters, cultures: number): number[] {
  const shares = Array.from(
    { length: cultures },
    (_, culture) => given.cultures?.[culture].share ?? null,
  );
  const left = shares.reduce<number>((rest, share) => rest - (share ?? 0), 1);
  const each = Math.max(0, left) / shares.filter((share) => share === null).length;
  return shares.map((share) => share ?? each);
}

function givenBias(
  { biasByLabel }: GivenParameters,
  respondent: number,
  label: number,
): number | null {
  const own = typeof biasByLabel?.[0] === 'number' ? biasByLabel : biasByLabel?.[respondent];
  return (own as readonly number[] | null | undefined)?.[label] ?? null;
}
