/** What cross-validation needs of a model, from its statement. */
import { dependsOn, given, nodesOf, substitution } from '../../model/algebra.js';
import { logConditional } from '../../model/blocks.js';
import { divide, exp, field, ITEMS, max, pick, RESPONDENTS } from '../../model/expression.js';
import type { Discrete, Graph } from '../../model/graph.js';
import { cancelled } from '../../model/likelihood.js';
import type { Model } from '../../models/model.js';
import { byClass } from '../distribution.js';
import { keptOf } from '../formulas/kept.js';
import { stageFormulas, type Formulas } from '../formulas/stage.js';

/**
 * The respondents' first row is their class. The items' first are, for each class, the variable that is
 * summed out, as it was drawn.
 *
 * For each kind of response, the loop gives 1 over its chance in the first case, and then for each
 * other case its **support**: how many times as likely it is there.
 */
export interface SummingFormulas extends Formulas {
  /** `[value][class]`: the items' row that has its prior weight. Classes often share one. */
  readonly priorRows: readonly (readonly number[])[];
  /** `[kind][case]`: the values that give a response the same chance. The first has the most, or is simplest. */
  readonly cases: readonly (readonly (readonly number[])[])[];
}

/** That of a number some 26 standard deviations out. The reciprocal of a far smaller one would overflow. */
const LEAST_DENSITY = 1e-150;

export function printSumming(model: Model): SummingFormulas {
  const { graph } = model.posterior;
  const [kept, anyClass] = [keptOf(model), field(RESPONDENTS)];
  const summed = summedVariables(graph);
  const values = [...(summed.at(0)?.chances ?? [1]).keys()];
  const allAt = values.map((value) =>
    substitution(new Map(summed.map((each) => [each.field, value]))),
  );

  const kinds = graph.response.map((chance) => {
    const chances = allAt.map((fix) =>
      fix(graph.draw === null ? chance : max(chance, LEAST_DENSITY)),
    );
    const sizeOf = ([value]: number[]): number => nodesOf([chances[value]]).length;
    const cases = [...new Set(chances)]
      .map((own) => values.filter((value) => chances[value] === own))
      .sort((first, second) => second.length - first.length || sizeOf(first) - sizeOf(second));
    const [base, ...others] = cases.map(([value]) => chances[value]);
    const outputs = [1, ...others].map((above) => {
      const ratios = byClass(graph, divide(above, base)).map(kept.rewrite);
      return pick(anyClass, ratios.map(cancelled));
    });
    return { cases, outputs };
  });

  const drawn = byClass(graph, 0).map((none, at) => summed.at(at)?.field ?? none);
  const weights = values.map((value) =>
    drawn.map((own) =>
      typeof own === 'number'
        ? 1
        : kept.rewrite(exp(given(own, value)(logConditional(graph, own)))),
    ),
  );
  const itemRows = [...drawn.map(kept.rewrite), ...new Set(weights.flat())];
  const formulas = stageFormulas(kept, {
    anyClass,
    loops: kinds.map(({ outputs }) => outputs),
    rows: {
      [RESPONDENTS]: [kept.rewrite(graph.scoring.membership)],
      [ITEMS]: itemRows,
    },
    over: 'draws',
  });
  const priorRows = weights.map((each) => each.map((weight) => itemRows.indexOf(weight)));
  return { ...formulas, priorRows, cases: kinds.map(({ cases }) => cases) };
}

/**
 * For each class, the one discrete variable of an item that its members' responses depend on. Where a
 * model is not of that form there are none, and all stay as they were drawn: as valid, but noisier.
 */
function summedVariables(graph: Graph): Discrete[] {
  const discretes = graph.discretes.filter(({ axis }) => axis === ITEMS);
  const chances = graph.response.map((chance) => byClass(graph, chance));
  const isOwn = ({ field, chances: { length } }: Discrete, at: number): boolean =>
    length === discretes[0].chances.length &&
    chances.every((each) => each.every((chance, own) => own === at || !dependsOn(chance, [field])));
  return discretes.length === graph.scoring.classes && discretes.every(isOwn) ? discretes : [];
}
