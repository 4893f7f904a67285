/** The true answers of a model whose items have a `truth`. */
import type { Questionnaire } from '../../data/questionnaire.js';
import type { Graph } from '../../model/graph.js';
import type { Point, Values } from '../../model/point.js';
import { ranksOf } from '../../model/ranking.js';

/** What a simulation takes for a global variable, unless it is given: a survey that works. */
export function typical(graph: Graph, variable: string): number | undefined {
  const values = {
    abilityLocation: 0.5,
    truthMean: 0,
    truthSd: 1,
    share: 1 / graph.scoring.classes,
  };
  return hasTruths(graph) ? new Map(Object.entries(values)).get(variable) : undefined;
}

export function hasTruths({ reals, axes }: Graph): boolean {
  return 'cultures' in axes && reals.some(({ name }) => name === 'truth');
}

/** `[culture][item]`, as keys are: each truth's level, its rank, or itself. */
export function answersAt(
  point: Point,
  { truth = [] }: Values,
  { items, labels, ranked }: Questionnaire,
): Float64Array {
  const levels = point.graph.kept.probabilities
    .find(({ name }) => name === 'level')
    ?.values.map((each) => point.reader(each));
  const answers = Float64Array.from(truth);
  for (let culture = 0; culture * items.length < answers.length; culture++) {
    const own = answers.subarray(culture * items.length, (culture + 1) * items.length);
    if (ranked) own.set(ranksOf(own));
    if (levels)
      own.set(
        items.map((_, item) =>
          labels.findIndex((_, level) => levels[culture * labels.length + level](item, item) === 1),
        ),
      );
  }
  return answers;
}
