/** Where simulated studies come from: stated values, or a pilot's posterior. */
import { counted } from '../../data/phrases.js';
import {
  drawList,
  numberedQuestionnaire,
  unanswered,
  type Questionnaire,
} from '../../data/questionnaire.js';
import { createResponses, type Responses } from '../../data/responses.js';
import type { Definition } from '../../definitions/definition.js';
import { definitionOf, loadDefinition } from '../../definitions/registry.js';
import type { ModelFit } from '../../findings/fit.js';
import { recoverDraws } from '../../findings/recover.js';
import { randomStream } from '../../math/random.js';
import { parametersOf, Point, type Values } from '../../model/point.js';
import { drawFromPriors } from '../../model/simulate.js';
import { isGcmName } from '../../models/gcm/specification.js';
import type { Specification } from '../../models/model.js';
import { InputError } from '../../platform/errors.js';
import { designOf, drawTruth, type Truth } from '../simulate/draw-truth.js';
import { gcmSetting } from '../simulate/gcm.js';
import { Given } from '../simulate/given.js';
import { plainSetting, type Side } from '../simulate/setting.js';
import type { PlanOptions } from '../../findings/plan.js';

export type Size = Readonly<Record<Side, number>>;

/** Plain data, so that it can go to a thread. */
export type Scenario = { readonly density: number } & (Stated | Pilot);

interface Stated {
  readonly name: string;
  readonly options: Pick<
    PlanOptions,
    'labels' | 'baseRate' | `${'baseRate' | 'ability' | 'bias' | 'difficulty'}Prior`
  >;
  readonly ranges: Partial<Record<'ability' | 'difficulty', readonly number[]>>;
}

interface Pilot {
  readonly specification: Specification;
  readonly asked: Omit<Questionnaire, Side>;
  readonly size: Size;
  readonly draws: readonly Values[];
}

/** One study: its responses, the true values behind them, and how it would be fitted. */
export interface Simulated {
  readonly definition: Definition;
  readonly specification: Specification;
  readonly data: Responses;
  readonly truth: Values;
}

/** @throws InputError if the run is of more than one population. */
export async function pilotOf(fit: ModelFit, replicates: number): Promise<Pilot> {
  const { data, settings, result } = fit;
  if (result.cultures ?? data.groups)
    throw new InputError(
      'A plan is for one culture or group. Fit the pilot to one, with --where, and plan for each.',
    );
  const model = (await definitionOf(settings.specification)).create(data, settings);
  const { labels, multipleChoice, dontKnow, choices, ordinal, ranked } = data;
  return {
    specification: { ...settings.specification, constraints: undefined },
    asked: { labels, multipleChoice, dontKnow, choices, ordinal, ranked },
    size: { respondents: data.respondents.length, items: data.items.length },
    draws: recoverDraws(fit, model, replicates),
  };
}

export async function simulateStudy(
  scenario: Scenario,
  size: Size,
  seed: string,
): Promise<Simulated> {
  const isPilot = 'draws' in scenario;
  const definition = await (isPilot
    ? definitionOf(scenario.specification)
    : loadDefinition(scenario.name));
  const truth = await (isPilot
    ? resample(definition, scenario, size, seed)
    : drawStated(definition, scenario, size, seed));
  const list = drawList(designOf(truth), scenario.density, randomStream(seed, 'responses'));
  if (list.item.length === 0)
    throw new InputError(
      `A study of ${counted(size.respondents, 'respondent')} drew no response. Raise --density or --respondents.`,
    );
  const data = { ...truth.questionnaire, ...createResponses(truth.questionnaire, list) };
  const specification = isPilot
    ? scenario.specification
    : await definition.specify(data, {
        options: scenario.options,
        constraints: undefined,
        seed,
        method: 'mcmc',
      });
  return { definition, specification, data, truth: truth.values };
}

async function drawStated(
  definition: Definition,
  { name, options, ranges }: Stated,
  size: Size,
  seed: string,
): Promise<Truth> {
  const spread = ([low, high = low]: readonly number[], length: number): number[] =>
    Array.from({ length }, (_, unit) => low + ((high - low) * (unit + 1)) / (length + 1));
  const { ability, difficulty } = ranges;
  const given = new Given('The plan', {
    ability: ability && spread(ability, size.respondents),
    difficulty: difficulty && spread(difficulty, size.items),
  });
  const setting = isGcmName(name)
    ? await gcmSetting(name, given, options, size)
    : await plainSetting(definition, given, options, size, seed);
  return drawTruth(given, setting, seed);
}

/** Units with replacement, from one draw: posterior means would be too alike. */
function resample(definition: Definition, pilot: Pilot, size: Size, seed: string): Truth {
  const { specification, asked, draws } = pilot;
  const random = randomStream(seed, 'pilot');
  const any = (count: number): number => Math.floor(random() * count);
  const draw = draws[any(draws.length)];
  const counts = [1, pilot.size.respondents, pilot.size.items];
  const picks = [1, size.respondents, size.items].map((length, axis) =>
    Array.from({ length }, () => any(counts[axis])),
  );
  const { choices } = asked;
  const questionnaire = {
    ...numberedQuestionnaire(size.respondents, size.items),
    ...asked,
    choices: choices && Uint32Array.from(picks[2], (item) => choices[item]),
  };
  const { graph } = definition.create(unanswered(questionnaire), { specification }).posterior;
  const known = parametersOf(graph).map(({ name, axis, values }) => {
    const rows = values.map((_, row) =>
      picks[axis].map((unit) => draw[name]?.[row * counts[axis] + unit] ?? NaN),
    );
    return [name, rows.flat()] as const;
  });
  const values = drawFromPriors(Point.at(graph, Object.fromEntries(known)), random).values();
  return { specification, questionnaire, graph, entries: [], values };
}
