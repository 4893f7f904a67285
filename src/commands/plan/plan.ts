/** How many respondents and items a study needs, by simulating and fitting. */
import { counted, listed } from '../../data/phrases.js';
import { loadDefinition } from '../../definitions/registry.js';
import { FORMAT_VERSION } from '../../findings/result.js';
import { pickSeed } from '../../math/random.js';
import { mean, standardDeviation } from '../../math/vectors.js';
import { GCM_VARIANTS, isGcmName } from '../../models/gcm/specification.js';
import type { RatingSpecification } from '../../models/ratings/specification.js';
import { RUN_RULES } from '../../options/fit.js';
import { MODEL_RULES } from '../../options/model.js';
import { checkAllOptions, pick } from '../../options/rules.js';
import { checkSaveOptions, parseOutput, SAVE_RULES } from '../../options/save.js';
import { InputError } from '../../platform/errors.js';
import {
  flagOf,
  isListOf,
  isPositive,
  TEXT,
  wholeNumber,
  type Rule,
  type Rules,
} from '../../platform/option-rules.js';
import { availableThreads, takeTurns, Threads } from '../../platform/threads.js';
import { LABELS } from '../simulate/setting.js';
import { refuseUntaken } from '../steps/problem.js';
import type {
  Goal,
  OverStudies,
  PlannedDesign,
  PlanOptions,
  PlanResult,
} from '../../findings/plan.js';
import { pilotOf, simulateStudy, type Scenario, type Size } from './scenario.js';
import { Trials, type Outcome } from './trial.js';

const LADDER = [3, 5, 8, 12, 18, 27, 40, 60, 100];
const USUAL_ITEMS = [20, 40];
/** An ability is measured by the items, however many others take them. */
const OF_A_TEST = { respondents: [100], items: [10, 20, 40, 80] };
const USUAL_RANGES = { ability: [0.4, 0.8], difficulty: [0.25, 0.75] };

const oneOrMore = (isValue: Rule[0], most: number, expected: string): Rule => [
  (value) => isListOf(isValue, 1, most)([value].flat()),
  expected,
];
const SIZES = oneOrMore(wholeNumber(2, 10_000)[0], 100, 'whole numbers from 2 to 10,000');
const RANGE = oneOrMore(Number.isFinite, 2, 'a number, or the two ends of a range');
const SHARE: Rule = [
  (value) => isPositive(value) && value <= 1,
  'a number above 0, and at most 1, such as 0.95',
];

/** They say what the respondents and items are like, as a pilot does. */
const STATING = { ...MODEL_RULES, model: TEXT, labels: LABELS, ability: RANGE, difficulty: RANGE };

const RULES: Rules<PlanOptions> = {
  ...STATING,
  ...{ pilot: TEXT, respondents: SIZES, items: SIZES, density: SHARE, share: SHARE },
  confidence: [
    (value) => isPositive(value) && value >= 0.5 && value < 1,
    'a number from 0.5, and under 1, such as 0.95',
  ],
  margin: [isPositive, 'a number above 0'],
  replicates: wholeNumber(2, 10_000),
  ...{ out: SAVE_RULES.out, force: SAVE_RULES.force },
  ...{
    seed: RUN_RULES.seed,
    threads: RUN_RULES.threads,
    signal: RUN_RULES.signal,
    onProgress: RUN_RULES.onProgress,
  },
};

/**
 * Simulates studies of several sizes, fits each, and finds the smallest that meets a goal.
 *
 * @throws InputError for bad options, or a pilot run that cannot be read.
 */
export async function plan(options: PlanOptions = {}): Promise<PlanResult> {
  const began = performance.now();
  checkAllOptions(options, RULES);
  checkSaveOptions(options);
  const { out, replicates = 12, signal, onProgress } = options;
  const output = out === undefined ? null : parseOutput(out, options.pilot, options);
  const save = output && (await (await import('./saving.js')).claimPlan(output));
  const seed = String(options.seed ?? pickSeed());
  const { scenario, model, assumptions, warnings } = await (options.pilot === undefined
    ? stated(options)
    : piloted(options.pilot, options, replicates));
  const goal = await goalOf(scenario, options);

  const usual =
    goal.of === 'ability'
      ? OF_A_TEST
      : { respondents: LADDER, items: 'size' in scenario ? [scenario.size.items] : USUAL_ITEMS };
  const [ladder, lengths] = (['respondents', 'items'] as const).map((side) =>
    [...new Set([options[side] ?? usual[side]].flat())].sort((a, b) => a - b),
  );
  const meets = ({ settled }: PlannedDesign): boolean => settled.mean >= goal.share;
  const designs: PlannedDesign[] = [];
  const threads = new Threads(Math.min(options.threads ?? availableThreads(), replicates), true);
  try {
    const service = { module: 'commands/plan/trial.js', type: Trials };
    const workers = await Promise.all(
      Array.from({ length: threads.count }, (_, thread) =>
        threads.create(thread, service, { scenario, goal }),
      ),
    );
    const tryOut = async (size: Size): Promise<boolean> => {
      const outcomes = new Array<Outcome>(replicates);
      let next = 0;
      await Promise.all(
        workers.map(async (worker) => {
          for (let at = next++; at < replicates; at = next++) {
            await takeTurns(signal);
            outcomes[at] = await worker.call(
              'run',
              size,
              `${seed} ${size.respondents} ${size.items} ${at}`,
            );
          }
        }),
      );
      designs.push(summarize(size, outcomes, goal));
      return meets(designs[designs.length - 1]);
    };
    for (const [row, items] of lengths.entries())
      for (const [step, respondents] of ladder.entries()) {
        onProgress?.({
          phase: 'simulating',
          fraction: (row + step / ladder.length) / lengths.length,
        });
        if (!(await tryOut({ respondents, items })) || options.respondents !== undefined) continue;
        // The ladder is coarse, so one more size halves its last step.
        if (step > 0)
          await tryOut({ respondents: Math.floor((ladder[step - 1] + respondents) / 2), items });
        break;
      }
  } finally {
    await threads.close();
  }

  designs.sort((a, b) => a.items - b.items || a.respondents - b.respondents);
  const needed = lengths.map((items) => ({
    items,
    respondents: designs.find((each) => each.items === items && meets(each))?.respondents ?? null,
  }));
  const result: PlanResult = {
    ...{
      formatVersion: FORMAT_VERSION,
      model,
      seed,
      assumptions,
      goal,
      replicates,
      needed,
      designs,
    },
    ...{ warnings, seconds: { total: (performance.now() - began) / 1000 } },
  };
  await save?.(result);
  return result;
}

type Source = Pick<PlanResult, 'model' | 'assumptions' | 'warnings'> & { scenario: Scenario };

async function stated(all: PlanOptions): Promise<Source> {
  const {
    model: name = 'gcm3',
    ability,
    difficulty,
    ...options
  } = pick<PlanOptions, keyof typeof STATING>(all, STATING);
  refuseUntaken(await loadDefinition(name), options);
  const isGcm = isGcmName(name);
  const usual = { ability: isGcm, difficulty: isGcm && GCM_VARIANTS[name].freeDifficulty };
  const ranges = Object.entries({ ability, difficulty }).flatMap(([key, given]) => {
    const variable = key as keyof typeof usual;
    const range =
      given ?? (usual[variable] && !options[`${variable}Prior`] ? USUAL_RANGES[variable] : null);
    if (isGcm && [range ?? []].flat().some((value) => value < 0 || value > 1))
      throw new InputError(`${flagOf(variable)} is from 0 to 1 in ${name}, as in 0.4,0.8.`);
    return range === null ? [] : [[variable, [range].flat()] as const];
  });
  const worded = ranges.map(([variable, range]) =>
    range.length > 1
      ? `${variable} is spread evenly from ${range.join(' to ')}`
      : `${variable} is ${range[0]}`,
  );
  const rest = 'is drawn from the model’s priors';
  return {
    scenario: { name, options, ranges: Object.fromEntries(ranges), density: all.density ?? 1 },
    model: name,
    warnings: [],
    assumptions: `In each study, ${worded.length > 0 ? `${listed(worded, 'and')}. All else ${rest}` : `everything ${rest}`}.`,
  };
}

async function piloted(path: string, options: PlanOptions, replicates: number): Promise<Source> {
  const clash = Object.keys(pick(options, STATING)).at(0);
  if (clash)
    throw new InputError(`The pilot gives the model and its values, so drop ${flagOf(clash)}.`);
  const { signal } = options;
  const { doubtsOfRun, reopenAny } = await import('../steps/reopen.js');
  const fit = await reopenAny(path, { signal }, { checks: false });
  const { respondents, items } = fit.result.data;
  return {
    scenario: { ...(await pilotOf(fit, replicates)), density: options.density ?? 1 },
    model: fit.result.model,
    warnings: doubtsOfRun(fit),
    assumptions: `In each study, the respondents and items are drawn with replacement from the pilot’s ${counted(respondents, 'respondent')} and ${counted(items, 'item')}, at a draw from its posterior.`,
  };
}

/** A small study shows what the model estimates, and any fault in the options, before a thread starts. */
async function goalOf(scenario: Scenario, options: PlanOptions): Promise<Goal> {
  const { share = 0.95, confidence = 0.95, margin } = options;
  const name = 'name' in scenario ? scenario.name : scenario.specification.name;
  const refusal = new InputError(
    `A plan is for a key, a consensus value or an ability, and ${name} has none. Use "condorcet simulate" and "condorcet fit".`,
  );
  const spec = 'specification' in scenario ? scenario.specification : {};
  if ('factors' in spec || 'skills' in spec) throw refusal;
  const { truth, data } = await simulateStudy(
    { ...scenario, density: 1 },
    { respondents: 10, items: 10 },
    'trial',
  );
  const of = (['truth', 'key', 'ability'] as const).find((variable) => truth[variable]);
  if (!of) throw refusal;
  if (of === 'key' && margin !== undefined)
    throw new InputError(`--margin is for numbers, and ${name} has a key. Drop it.`);
  const { unit = 1, bounds } = spec as Partial<RatingSpecification>;
  // A slider's unit is in logits, each of which is a quarter of its length, at its middle.
  const usual = data.ordinal ? 0.5 : (unit * (bounds ? (bounds[1] - bounds[0]) / 4 : 1)) / 2;
  return { of, share, confidence, margin: of === 'key' ? null : (margin ?? usual) };
}

function summarize(size: Size, outcomes: readonly Outcome[], goal: Goal): PlannedDesign {
  const over = (of: (outcome: Outcome) => number | null): OverStudies => {
    const values = outcomes.map((outcome) => of(outcome) ?? NaN);
    const sd = standardDeviation(values);
    return { mean: mean(values), mcse: sd / Math.sqrt(values.length), sd };
  };
  const variables = Object.keys(outcomes[0].errors);
  return {
    ...size,
    settled: over(({ settled }) => settled),
    chance: over(({ settled }) => Number(settled >= goal.share)).mean,
    accuracy: goal.of === 'key' ? over(({ accuracy }) => accuracy) : null,
    errors: Object.fromEntries(variables.map((name) => [name, over(({ errors }) => errors[name])])),
  };
}
