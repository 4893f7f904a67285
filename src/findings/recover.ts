/** From a fit back to the values of its model's variables. */
import { pickDraws, valuesInDraw } from '../checks/subsample.js';
import { drawCategory, randomStream } from '../math/random.js';
import type { Values } from '../model/point.js';
import { axesOf, keyOf, type Model, type Variable } from '../models/model.js';
import { estimatesOf, fixedAt, holdFixed, type Estimates } from './estimates.js';
import { valuesOf } from './findings.js';
import type { ModelFit } from './fit.js';
import type { Estimate, ModelResult } from './result.js';

export function recoverEstimates({ result, chains }: ModelFit, model: Model): Estimates {
  if (chains) return estimatesOf(model, chains.shown);
  const reals = model.reals
    .flatMap((variable) => valuesIn(result, model, variable))
    .map((value) =>
      typeof value === 'number' ? fixedAt(value) : ((value ?? null) as Estimate | null),
    );
  const probabilities = model.probabilities.flatMap((variable) =>
    variable === keyOf(model) ? keyIn(result, variable) : valuesIn(result, model, variable),
  );
  const meanDeviance = result.fit.meanDeviance;
  // A result leaves out what an item with fewer levels never uses.
  return {
    reals: holdFixed(model, reals),
    probabilities: Float64Array.from(probabilities, Number),
    meanDeviance,
  };
}

/**
 * Draws of the chains. Without chains, the reals stay at their estimates and only categories are drawn.
 *
 * @param side Its variables are left out.
 */
export function recoverDraws(
  fit: ModelFit,
  model: Model,
  most: number,
  side?: Variable['over'],
): Values[] {
  const isHeld = ({ over }: Variable): boolean => over !== side;
  const held = {
    ...model,
    reals: model.reals.filter(isHeld),
    categories: model.categories.filter(isHeld),
  };
  const blocks = fit.chains?.shown.sample.blocks;
  if (blocks) return pickDraws(blocks, most).map((pick) => valuesInDraw(held, blocks, pick));
  const [estimates, random] = [recoverEstimates(fit, model), randomStream('prediction', 'draws')];
  return Array.from({ length: held.categories.some(({ size }) => size > 0) ? most : 1 }, () =>
    valuesOf(held, estimates, (chances) => drawCategory(random, chances)),
  );
}

/** In the order of a draw. A result may have a variable by culture, or under a longer name. */
function valuesIn(result: ModelResult, model: Model, variable: Variable): unknown[] {
  const { name, over, size, by } = variable;
  const inRow = (row: object): unknown => {
    const own = row as Record<string, unknown>;
    return own[`${name}Probabilities`] ?? own[`${name}ByLabel`] ?? own[name];
  };
  const isByCulture = over === 'items' && by?.[0] === 'cultures';
  const units = over
    ? result[over].map((row, unit) =>
        isByCulture ? result.cultures?.map(({ items }) => inRow(items[unit])) : inRow(row),
      )
    : [inRow(result.parameters) ?? inRow(result)];
  if (size === 0) return [];
  const paths = axesOf(model, variable)
    .slice(0, over ? -1 : undefined)
    .reduce<(string | number)[][]>(
      (outer, { axis, length, ids = [] }) =>
        outer.flatMap((path) =>
          Array.from({ length }, (_, at) => [
            ...path,
            /labels$/i.test(axis) ? (ids.at(at) ?? at) : at,
          ]),
        ),
      [[]],
    );
  return paths.flatMap((path) =>
    units.map((own) =>
      path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], own),
    ),
  );
}

function keyIn({ cultures, items, data }: ModelResult, { size }: Variable): unknown[] {
  const keys = cultures ?? [{ items }];
  const rows = size / (keys.length * items.length);
  return keys.flatMap((key) =>
    data.labels
      .slice(-rows)
      .flatMap((label) => key.items.map((item) => item.modelProbabilities?.[label])),
  );
}
