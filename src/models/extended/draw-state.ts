import { NO, YES } from '../../data/responses.js';
import { logit } from '../../math/special.js';
import { variableNamed } from '../model.js';
import type { ExtendedModel } from './model.js';
import type { ExtendedState } from './specification.js';

/** What it takes to read a draw. It is plain data, so it can go to a thread. */
export type DrawLayout = Pick<
  ExtendedModel,
  'reals' | 'categories' | 'specification' | 'labels' | 'knownCultures'
>;

/** The state in one draw's scalars, with what the model fixes filled in. */
export function stateOfDraw(
  layout: DrawLayout,
  reals: ArrayLike<number>,
  categories: ArrayLike<number>,
): ExtendedState {
  const { labels, knownCultures } = layout;
  const { cultures, multipleChoice, fixedBaseRate } = layout.specification;
  const read = (kind: 'reals' | 'categories', name: string): Float64Array | null => {
    const { offset, size } = variableNamed(layout[kind], name);
    const source = kind === 'reals' ? reals : categories;
    const values = new Float64Array(size);
    for (let index = 0; index < size; index++) values[index] = source[offset + index];
    return size > 0 ? values : null;
  };
  const byLabel = (name: string): Float64Array | null => {
    const values = read('reals', name);
    return values && !multipleChoice ? withNo(values) : values;
  };
  const filled = (length: number, value: number): Float64Array =>
    new Float64Array(length).fill(value);

  const ability = read('reals', 'ability') as Float64Array;
  const key = read('categories', 'key') as Float64Array;
  const respondents = ability.length;
  return {
    ability: ability.map(logit),
    bias: byLabel('bias') ?? filled(labels * respondents, 1 / labels),
    guessRate: read('reals', 'guessRate') ?? filled(respondents, 1),
    difficulty: read('reals', 'difficulty')?.map(logit) ?? filled(key.length, 0),
    key,
    culture: read('categories', 'culture') ?? knownCultures ?? filled(respondents, 0),
    baseRate: byLabel('baseRate') ?? withNo(filled(1, fixedBaseRate as number)),
    share: read('reals', 'share') ?? filled(cultures, 1 / cultures),
  };
}

/** From the chances of Yes to `[label][unit]`. */
function withNo(yeses: Float64Array): Float64Array {
  const both = new Float64Array(2 * yeses.length);
  both.set(
    yeses.map((yes) => 1 - yes),
    NO * yeses.length,
  );
  both.set(yeses, YES * yeses.length);
  return both;
}
