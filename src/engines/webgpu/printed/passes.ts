/** Each action of a program as the kernels that do it, in order. */
import type { Axis } from '../../../model/expression.js';
import type { Action, Output } from '../../../model/sweep/program.js';
import { PROBABILITY_UNITS } from '../../engine.js';
import type { Layout } from './layout.js';
import { relabelPasses } from './relabel.js';
import { responsePasses, type ResponsePass } from './response-loops.js';
import { writtenKernel } from './shader.js';
import { unitPasses, type UnitPass } from './unit-loops.js';

export type Pass = UnitPass | ResponsePass;

export function passesOf(layout: Layout, action: Action): Pass[] {
  const { units, lines } = layout.program;
  switch (action.kind) {
    case 'units':
      return unitPasses(layout, {
        units: units[action.axis],
        stores: action.stores,
        folds: action.totals.map((total) => [...total, 'total']),
      });
    case 'responses':
      return responsePasses(layout, action, lines[action.side]);
    case 'output':
      return outputPasses(layout, action);
    case 'relabel':
      return relabelPasses(layout, action);
  }
}

/** Copies the draw that a sweep's outputs have left in their rows into a batch. */
export function recordPass({ outputs: { reals, categories } }: Layout): UnitPass {
  const units = reals.count + categories.count;
  const kernel = writtenKernel('record', { DRAW: reals.first, REALS: reals.count });
  return { ...kernel, tasks: units, units };
}

function outputPasses(layout: Layout, { source, target, offset }: Output): UnitPass[] {
  const { first, count: units } = layout.spanOf(source);
  const row = layout.outputs[target].first + offset;
  if (target === 'reals' || target === 'categories')
    return unitPasses(layout, {
      units,
      stores: [[layout.fieldAt(source.over as Axis, row), source]],
    });
  const scale = target === 'accepted' ? 1 : PROBABILITY_UNITS;
  const kernel = writtenKernel('add-rounded', { SOURCE: first, SUMS: row, SCALE: scale });
  return [{ ...kernel, tasks: units, units }];
}
