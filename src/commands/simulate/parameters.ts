/** Reports a simulation's true parameters. */
import { choicesOf } from '../../data/responses.js';
import { takeTurns } from '../../platform/threads.js';
import { cultureOf, keyOf, type Truth } from './given-state.js';
import type { SimulatedItem, SimulatedPopulation, SimulateResult } from './result.js';

/** Responses so far, in all and by respondent, item and kind. */
export interface Tally {
  responses: number;
  readonly respondents: Uint32Array;
  readonly items: Uint32Array;
  readonly kinds: Uint32Array;
}

type Parameters = Pick<
  SimulateResult,
  'baseRate' | 'baseRateByLabel' | 'items' | 'respondents' | 'cultures' | 'population'
>;

/** For each culture, how many belong to it. */
export function memberCounts(truth: Truth): number[] {
  const counts = new Array<number>(truth.specification.cultures).fill(0);
  for (const respondent of truth.questionnaire.respondents.keys())
    counts[cultureOf(truth, respondent)]++;
  return counts;
}

export function largestCulture(truth: Truth): number {
  const counts = memberCounts(truth);
  return counts.indexOf(Math.max(...counts));
}

export async function trueParameters(
  truth: Truth,
  tally: Tally,
  signal?: AbortSignal,
): Promise<Parameters> {
  const { specification, questionnaire, values } = truth;
  const { cultures, hierarchical, fixedBaseRate } = specification;
  const { respondents, items, labels, choices } = questionnaire;

  const itemsOf = (culture: number): Promise<SimulatedItem[]> =>
    mapInTurns(items, signal, (id, item) => ({
      id,
      responses: tally.items[item],
      answer: labels[keyOf(truth, culture, item)],
      difficulty: values.difficulty?.[culture * items.length + item] ?? null,
      choices: choices ? choicesOf(questionnaire, item) : null,
    }));
  const byCulture = await Promise.all(
    memberCounts(truth).map(async (members, culture) => ({
      share: values.share?.[culture] ?? 1,
      respondents: members,
      items: await itemsOf(culture),
    })),
  );

  return {
    baseRate: fixedBaseRate ?? ofYes(truth, 'baseRate'),
    baseRateByLabel: byLabel(truth, 'baseRate'),
    items: byCulture[largestCulture(truth)].items,
    respondents: await mapInTurns(respondents, signal, (id, respondent) => ({
      id,
      responses: tally.respondents[respondent],
      ability: values.ability?.[respondent] as number,
      bias: ofYes(truth, 'bias', respondent),
      biasByLabel: byLabel(truth, 'bias', respondent),
      guessRate: values.guessRate?.[respondent] ?? null,
      culture: cultures > 1 ? cultureOf(truth, respondent) + 1 : null,
    })),
    cultures: cultures > 1 ? byCulture : null,
    population: hierarchical ? describePopulation(truth) : null,
  };
}

const UNITS_PER_TURN = 1 << 12;

async function mapInTurns<Result>(
  ids: readonly string[],
  signal: AbortSignal | undefined,
  describe: (id: string, unit: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let unit = 0; unit < ids.length; unit++) {
    if (unit % UNITS_PER_TURN === 0) await takeTurns(signal);
    results.push(describe(ids[unit], unit));
  }
  return results;
}

function ofYes({ specification, values }: Truth, name: string, unit = 0): number | null {
  return specification.multipleChoice ? null : (values[name]?.[unit] ?? null);
}

function byLabel(
  { specification, questionnaire: { labels }, values }: Truth,
  name: string,
  unit = 0,
): Record<string, number> | null {
  const rows = values[name];
  if (!specification.multipleChoice || rows === undefined) return null;
  const units = rows.length / labels.length;
  return Object.fromEntries(labels.map((label, row) => [label, rows[row * units + unit]]));
}

function describePopulation(truth: Truth): SimulatedPopulation {
  const single = (name: string): number | null => truth.values[name]?.[0] ?? null;
  return {
    abilityLocation: Array.from(truth.values.abilityLocation ?? []),
    abilityScale: single('abilityScale') as number,
    biasLocation: ofYes(truth, 'biasLocation'),
    biasLocationByLabel: byLabel(truth, 'biasLocation'),
    biasScale: single('biasScale'),
    guessRateLocation: single('guessRateLocation'),
    guessRateScale: single('guessRateScale'),
    difficultyScale: single('difficultyScale'),
  };
}
