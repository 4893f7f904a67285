/** Each action of a program as parts of kernels, in order. */
import type { Action, Output } from '../../model/sweep/program.js';
import { PROBABILITY_UNITS } from '../engine.js';
import type { Ranges } from './ranges.js';
import { relabelParts } from './relabel.js';
import { responseParts } from './response-loops.js';
import type { Part } from './shader.js';
import { unitParts } from './unit-loops.js';

export function partsOf(ranges: Ranges, action: Action): Part[] {
  switch (action.kind) {
    case 'units':
      return unitParts(ranges, {
        range: ranges.axes[action.axis],
        stores: action.stores,
        folds: action.totals.map((total) => [...total, 'total']),
      });
    case 'responses':
      return responseParts(ranges, action);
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
