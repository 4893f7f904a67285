/** Several data sets of one size as the diagonal blocks of a larger one, and back again. */
import { createResponses, type Responses } from '../../src/data/responses.js';
import { logit } from '../../src/math/special.js';
import { gatherScalar, type DrawBlock, type ScalarKind } from '../../src/models/draws.js';
import type { GcmModel } from '../../src/models/gcm/model.js';
import type { GcmState } from '../../src/models/gcm/specification.js';
import { variableNamed } from '../../src/models/model.js';
import { listResponses } from '../support/response-list.js';

export function packResponses(parts: readonly Responses[]): Responses {
  const lists = parts.map(listResponses);
  const shifted = (side: 'respondent' | 'item', size: number): number[] =>
    lists.flatMap((list, part) => list[side].map((index) => part * size + index));
  const list = {
    respondent: shifted('respondent', parts[0].respondents.length),
    item: shifted('item', parts[0].items.length),
    label: lists.flatMap(({ label }) => label),
  };
  const idsOf = (side: 'respondents' | 'items'): string[] =>
    parts.flatMap((data, part) => data[side].map((id) => `${part + 1} ${id}`));
  return createResponses(
    { respondents: idsOf('respondents'), items: idsOf('items'), labels: parts[0].labels },
    list,
  );
}

/** The states, as `[part][chain]`, in a block that holds one draw of each chain. */
export function unpackStates(model: GcmModel, block: DrawBlock, parts: number): GcmState[][] {
  /** As `[unit][chain]`; empty for a variable that is fixed. */
  const drawsOf = (kind: ScalarKind, name: string): Float64Array[] => {
    const { offset, size } = variableNamed(model[kind], name);
    return Array.from({ length: size }, (_, unit) => {
      const values = new Float64Array(block.chains);
      gatherScalar([block], kind, offset + unit, values);
      return kind === 'reals' ? values.map(logit) : values;
    });
  };
  const [ability, bias, difficulty, baseRate] = ['ability', 'bias', 'difficulty', 'baseRate'].map(
    (name) => drawsOf('reals', name),
  );
  const key = drawsOf('categories', 'key');
  const respondents = ability.length / parts;
  const items = key.length / parts;
  const { fixedBaseRate } = model.specification;

  return Array.from({ length: parts }, (_, part) =>
    Array.from({ length: block.chains }, (_, chain) => {
      const cut = (draws: Float64Array[], length: number): number[] =>
        Array.from({ length }, (_, unit) => draws.at(part * length + unit)?.[chain] ?? 0);
      return {
        ability: cut(ability, respondents),
        bias: cut(bias, respondents),
        difficulty: cut(difficulty, items),
        key: cut(key, items),
        baseRate: fixedBaseRate === null ? baseRate[0][chain] : logit(fixedBaseRate),
      };
    }),
  );
}
