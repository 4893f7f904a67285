/** Each action of a program as parts of kernels, in order. */
import { otherSide } from '../../model/expression.js';
import type { Action, Output, Step } from '../../model/sweep/program.js';
import { PROBABILITY_UNITS } from '../engine.js';
import type { Ranges } from './ranges.js';
import { relabelParts } from './relabel.js';
import { responseParts } from './response-loops.js';
import type { Part } from './shader.js';
import { unitParts } from './unit-loops.js';

/** @param before The steps that came just before, and are due whenever this is. */
export function partsOf(ranges: Ranges, action: Action, before: readonly Step[]): Part[] {
  switch (action.kind) {
    case 'units':
      return unitParts(ranges, {
        range: ranges.axes[action.axis],
        stores: action.stores,
        folds: action.totals.map((total) => [...total, 'total']),
      });
    case 'responses': {
      const loops = before.flatMap((step) => (step.action.kind === 'units' ? [step.action] : []));
      const tables =
        loops.length === before.length
          ? loops.findLast(({ axis }) => axis === otherSide(action.side))
          : undefined;
      return responseParts(ranges, action, tables?.stores);
    }
    case 'output':
      return [outputPart(ranges, action)];
    case 'relabel':
      return relabelParts(ranges, action);
  }
}

/** It calls a function of kernels/wgsl/outputs.wgsl. */
function outputPart(ranges: Ranges, { source, target, offset }: Output): Part {
  return {
    range: ranges.of(source),
    reads: [source],
    writes: [],
    print(out) {
      const value = out.read(source, 'task');
      if (target === 'reals' || target === 'categories') {
        const record = target === 'reals' ? 'recordReal' : 'recordCategory';
        out.emit(`${record}(${out.word(offset)} + task, ${value});`);
      } else {
        const first = out.word(out.layout.sums[target].first + offset);
        const scale = target === 'accepted' ? 1 : PROBABILITY_UNITS;
        out.emit(`addRounded(${first}, task, ${value} * ${scale});`);
      }
    },
  };
}
