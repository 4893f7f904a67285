/** Each response's distribution at one draw, from the model's statement. */
import { offers } from '../data/responses.js';
import { given } from '../model/algebra.js';
import {
  data,
  field,
  ITEMS,
  multiply,
  pick,
  RESPONDENTS,
  type Expression,
} from '../model/expression.js';
import type { Graph } from '../model/graph.js';
import type { Model } from '../models/model.js';
import { keptOf } from './formulas/kept.js';
import { printFormulas, stage, type Formulas, type Staged } from './formulas/stage.js';

/** For each class, an expression as it is for the members. */
export function byClass({ scoring }: Graph, expression: Expression): Expression[] {
  const { membership, classes } = scoring;
  return Array.from({ length: classes }, (_, value) =>
    typeof membership === 'number' ? expression : given(membership, value)(expression),
  );
}

export function printDistribution(model: Model): Formulas {
  return printFormulas(stageDistribution(model));
}

/**
 * Its loop gives each kind of response's chance; and then the right answer, and the chance of knowing
 * that. The respondents' first rows are their class and their skill.
 */
export function stageDistribution(model: Model): Staged {
  const { graph } = model.posterior;
  const { membership, skill, answer, knowing } = graph.scoring;
  const [kept, anyClass] = [keptOf(model), field(RESPONDENTS)];
  const { choices, labels } = model.data;
  const chances = graph.response.map((chance, label) => {
    if (choices === undefined || label === labels.length) return chance;
    const isOffered = choices.map((_, item) => Number(offers(model.data, item, label)));
    return multiply(data(ITEMS, isOffered), chance);
  });
  const outputs = [...chances, answer, knowing].map((output) =>
    pick(anyClass, byClass(graph, output).map(kept.rewrite)),
  );
  return stage(kept, {
    anyClass,
    loops: [outputs],
    rows: { [RESPONDENTS]: [membership, skill].map(kept.rewrite), [ITEMS]: [] },
    over: 'cells',
  });
}
