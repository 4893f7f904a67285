/** A fit's result, as it would be with some new units of one side. */
import { mergeFamilies } from '../../data/families.js';
import type { SideName } from '../../data/newcomers.js';
import type { Responses } from '../../data/responses.js';
import type { Definition } from '../../definitions/definition.js';
import { plainResult } from '../../findings/assemble.js';
import { calibratePrediction } from '../../findings/calibration/methods.js';
import { fixedAt } from '../../findings/estimates.js';
import type { ModelFit } from '../../findings/fit.js';
import { recoverDraws, recoverEstimates } from '../../findings/recover.js';
import type { Estimate, ModelResult } from '../../findings/result.js';
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import type { Variable } from '../../models/model.js';
import { integrateUnits, type Control } from '../../prediction/integrate.js';

const DRAWS = { most: 512, fewest: 32 };
/** Draws × held units. It bounds the memory. */
const MOST_VALUES = 2 ** 21;

/** @param joined The fit's responses, and then those of the new units. */
export async function extendResult(
  definition: Definition,
  fit: ModelFit,
  joined: Responses,
  side: SideName,
  control: Control,
): Promise<ModelResult> {
  const { settings, result: saved } = fit;
  const { families } = fit.data;
  const merged = families ? mergeFamilies(joined, families.merged, families) : joined;
  const [before, model] = [fit.data, merged].map((data) => definition.create(data, settings));
  const [first, heldUnits] = [
    fit.data[side].length,
    fit.data[side === 'items' ? 'respondents' : 'items'].length,
  ];

  const count = Math.max(DRAWS.fewest, Math.min(DRAWS.most, Math.floor(MOST_VALUES / heldUnits)));
  const draws = recoverDraws(fit, before, count, side);
  const added = await integrateUnits(
    model,
    side === 'items' ? ITEMS : RESPONDENTS,
    first,
    draws,
    control,
  );

  /** From the layout of `before` to that of `model`. */
  const extend = <Value>(
    variables: readonly Variable[],
    values: readonly Value[],
    valuesOf: (name: string, row: number) => Value[],
  ): Value[] =>
    variables.flatMap<Value>(({ name, over, offset, size }) =>
      over === side
        ? Array.from({ length: size / first }, (_, row) =>
            values
              .slice(offset + row * first, offset + (row + 1) * first)
              .concat(valuesOf(name, row)),
          ).flat(1)
        : values.slice(offset, offset + size),
    );
  const estimates = recoverEstimates(fit, before);
  const reals = extend(before.reals, estimates.reals, (name, row) =>
    added.map((unit): Estimate | null => {
      const marginal = unit.reals.get(name)?.[row];
      return marginal ? { ...fixedAt(marginal.mean), ...marginal } : null;
    }),
  );
  const probabilities = extend(before.probabilities, [...estimates.probabilities], (name, row) =>
    added.map((unit) => unit.probabilities.get(name)?.[row] ?? NaN),
  );

  const result = plainResult(
    definition,
    {
      model,
      estimates: { reals, probabilities: Float64Array.from(probabilities), meanDeviance: null },
    },
    { ...settings, method: saved.method, engine: saved.engine },
    0,
  );
  if (side === 'items')
    await calibratePrediction(definition, result, model, fit, before, control.signal);
  return result;
}
