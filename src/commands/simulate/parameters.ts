/** Reports a simulation's true parameters, under the names that a fit's result has. */
import { choicesOf } from '../../data/responses.js';
import { nested } from '../../findings/findings.js';
import { ofYesOrByLabel, populationOf } from '../../findings/gcm/names.js';
import { nodesOf } from '../../model/algebra.js';
import { GLOBAL, is, ITEMS, RESPONDENTS, type Axis } from '../../model/expression.js';
import { parametersOf, Point } from '../../model/point.js';
import type { ExtendedSpecification } from '../../models/extended/specification.js';
import { isGcmName } from '../../models/gcm/specification.js';
import { takeTurns } from '../../platform/threads.js';
import { keyOf, largestCulture, memberCounts, type Truth } from './draw-truth.js';
import type { Fields } from './given.js';
import type { SimulateResult } from './result.js';

/** Responses so far, in all and by respondent, item and kind. */
export interface Tally {
  responses: number;
  readonly respondents: Uint32Array;
  readonly items: Uint32Array;
  readonly kinds: Uint32Array;
}

type Parameters = Pick<
  SimulateResult,
  | 'parameters'
  | 'baseRate'
  | 'baseRateByLabel'
  | 'items'
  | 'respondents'
  | 'cultures'
  | 'population'
>;

const UNITS_PER_TURN = 1 << 12;

export async function trueParameters(
  truth: Truth,
  tally: Tally,
  signal?: AbortSignal,
): Promise<Parameters> {
  const { graph, questionnaire, values } = truth;
  const { respondents, items, choices } = questionnaire;
  const point = Point.at(graph, values);
  const derived = graph.kept.reals.filter(
    ({ isDerived, values: own }) =>
      isDerived && own.length > 0 && !nodesOf(own).some((node) => is(node, 'total')),
  );
  const rowsOf = async (axis: Axis, rowAt: (unit: number) => Fields): Promise<Fields[]> => {
    const units = graph.units[axis];
    const variables = [...parametersOf(graph), ...derived]
      .filter((quantity) => quantity.axis === axis && quantity.name !== 'key')
      .map((quantity) => {
        const [table, readers] = [
          values[quantity.name],
          quantity.values.map((value) => point.reader(value)),
        ];
        const read = nested(
          graph,
          quantity,
          (row, unit) => table?.[row * units + unit] ?? readers[row](unit, unit),
        );
        return { name: quantity.name, read };
      });
    const rows: Fields[] = [];
    for (let unit = 0; unit < units; unit++) {
      if (unit % UNITS_PER_TURN === 0) await takeTurns(signal);
      rows.push(rowAt(unit));
      for (const { name, read } of variables) rows[unit][name] = read(unit);
    }
    return rows;
  };

  const result = {
    ...{ baseRate: null, baseRateByLabel: null, cultures: null, population: null },
    parameters: (await rowsOf(GLOBAL, () => ({})))[0],
    items: await rowsOf(ITEMS, (item) => ({
      id: items[item],
      responses: tally.items[item],
      answer: values.key ? answerOf(truth, 0, item) : null,
      difficulty: null,
      choices: choices ? choicesOf(questionnaire, item) : null,
    })),
    respondents: await rowsOf(RESPONDENTS, (respondent) => ({
      id: respondents[respondent],
      responses: tally.respondents[respondent],
      ...{ ability: null, bias: null, biasByLabel: null, guessRate: null, culture: null },
    })),
  } as unknown as Parameters;
  if (isGcmName(truth.specification.name)) addGcmParameters(result, truth);
  if (values.key) addCultures(result, truth);
  return result;
}

/** A label; or where there are none, a number. */
function answerOf(truth: Truth, culture: number, item: number): string {
  const key = keyOf(truth, culture, item);
  return (truth.questionnaire.labels.length > 0 ? truth.questionnaire.labels[key] : key) as string;
}

function addGcmParameters(result: Parameters, truth: Truth): void {
  const { multipleChoice, fixedBaseRate, hierarchical } =
    truth.specification as ExtendedSpecification;
  const { parameters } = result;
  parameters.baseRate ??= fixedBaseRate;
  [result.baseRate, result.baseRateByLabel] = ofYesOrByLabel(multipleChoice, parameters.baseRate);
  for (const respondent of result.respondents) {
    [respondent.bias, respondent.biasByLabel] = ofYesOrByLabel(multipleChoice, respondent.bias);
  }
  if (hierarchical) result.population = populationOf(multipleChoice, parameters);
}

function addCultures(result: Parameters, truth: Truth): void {
  const { parameters, items } = result;
  if (memberCounts(truth).length === 1) return;
  for (const respondent of result.respondents)
    if (respondent.culture !== null) respondent.culture++;
  result.cultures = memberCounts(truth).map((respondents, culture) => ({
    share: (parameters.share as number[])[culture],
    respondents,
    items: items.map((item, index) => ({
      ...item,
      answer: answerOf(truth, culture, index),
      ...('truth' in item && { truth: (item.truth as number[])[culture] }),
      difficulty: (item.difficulty as number[] | null)?.[culture] ?? null,
    })),
  }));
  result.items = result.cultures[largestCulture(truth)].items;
}
