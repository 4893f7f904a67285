/** However few the responses, every respondent and item has true parameters to draw. */
import { quote } from '../../data/phrases.js';
import {
  numberedQuestionnaire,
  type Design,
  type Questionnaire,
} from '../../data/questionnaire.js';
import { offers } from '../../data/responses.js';
import { randomStream } from '../../math/random.js';
import type { Graph } from '../../model/graph.js';
import { Point, type Values } from '../../model/point.js';
import { designAt, drawFromPriors } from '../../model/simulate.js';
import { coordinatesOf, linkedLabels } from '../../model/splits.js';
import { isGcmName } from '../../models/gcm/specification.js';
import type { Specification } from '../../models/model.js';
import { InputError } from '../../platform/errors.js';
import { runOnWorker } from '../../platform/threads.js';
import type { Given } from './given.js';
import { knownValues, normalised } from './known-values.js';
import { graphOf, type Setting } from './setting.js';
import { answersAt, hasTruths } from './truths.js';

/** So many respondents and items take about as long to draw as a worker takes to start. */
const MANY_UNITS = 50_000;

export interface Truth extends Setting {
  /** As a draw of the model would hold them. */
  readonly values: Values;
}

/** Plain data, so that it can go to a thread. Ids are quicker to make again than to send. */
interface Request {
  readonly specification: Specification;
  readonly units: Graph['units'];
  readonly asked: Omit<Questionnaire, 'respondents' | 'items'>;
  readonly known: Values;
  readonly seed: string;
}

export async function drawTruth(
  given: Given,
  setting: Setting,
  seed: string,
  signal?: AbortSignal,
): Promise<Truth> {
  const { specification, questionnaire, graph, entries } = setting;
  const { respondents, items, ...asked } = questionnaire;
  const known = knownValues(given, graph, entries);
  const unoffered = Array.from(known.key ?? []).findIndex(
    (label, column) => label >= 0 && !offers(questionnaire, column % items.length, label),
  );
  if (unoffered >= 0)
    throw new InputError(
      `${given.name}: the key of item ${quote(items[unoffered % items.length])} is ${known.key?.[unoffered]}, which is not among its choices. Correct one of them.`,
    );
  const request = { specification, units: graph.units, asked, known, seed };
  const service = { module: 'commands/simulate/draw-truth.js', type: TruthDrawer };
  const values =
    respondents.length + items.length < MANY_UNITS
      ? drawValues(graph, questionnaire, request)
      : await runOnWorker(service, request, signal);
  return { ...setting, values };
}

export class TruthDrawer {
  constructor(private readonly request: Request) {}

  async run(): Promise<Values> {
    const { specification, units, asked } = this.request;
    const questionnaire = { ...numberedQuestionnaire(units[1], units[2]), ...asked };
    return drawValues(await graphOf(specification, questionnaire), questionnaire, this.request);
  }
}

function drawValues(
  graph: Graph,
  asked: Questionnaire,
  { specification, known, seed }: Request,
): Values {
  const point = Point.at(graph, known);
  if (isGcmName(specification.name) && asked.multipleChoice && known.biasLocation) {
    // They are reported by label, but the biases are drawn about their contrasts.
    const contrasts = graph.reals.filter(({ name }) => name === 'biasLocation');
    coordinatesOf(linkedLabels(asked), Array.from(known.biasLocation)).forEach((value, split) => {
      point.set(contrasts[split].field, Float64Array.of(value));
    });
  }
  const values = drawFromPriors(point, randomStream(seed, 'true parameters')).values();
  return hasTruths(graph) ? { ...values, key: answersAt(point, values, asked) } : values;
}

export function designOf({ graph, questionnaire, values }: Truth): Design {
  return designAt(Point.at(graph, normalised(graph, values)), questionnaire);
}

/** From 0. */
export function cultureOf({ values }: Truth, respondent: number): number {
  return values.culture?.[respondent] ?? 0;
}

export function keyOf({ values, questionnaire }: Truth, culture: number, item: number): number {
  return values.key?.[culture * questionnaire.items.length + item] as number;
}

/** For each culture, how many belong to it. Each has a key; without any, there is one. */
export function memberCounts(truth: Truth): number[] {
  const { values, questionnaire } = truth;
  const counts = new Array<number>(
    (values.key ?? questionnaire.items).length / questionnaire.items.length,
  ).fill(0);
  for (const respondent of questionnaire.respondents.keys()) counts[cultureOf(truth, respondent)]++;
  return counts;
}

export function largestCulture(truth: Truth): number {
  const counts = memberCounts(truth);
  return counts.indexOf(Math.max(...counts));
}
