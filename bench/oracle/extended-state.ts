/** The extended model's unknowns, as the hand-written likelihood and prior have them. */
import { NO, YES } from '../../src/data/responses.js';
import { logit } from '../../src/math/special.js';
import { variableNamed } from '../../src/models/model.js';
import type { ExtendedModel } from '../../src/models/extended/model.js';

/** One value of every unknown that the likelihood holds. */
export interface ExtendedState {
  /** `[respondent]`, as logits. */
  readonly ability: ArrayLike<number>;
  /** `[label][respondent]`: the chance of each label in a guess among them all. */
  readonly bias: ArrayLike<number>;
  /** `[respondent]`: the chance of guessing, not saying "don't know". 1 without such a label. */
  readonly guessRate: ArrayLike<number>;
  /** `[culture][item]`, as logits. */
  readonly difficulty: ArrayLike<number>;
  /** `[culture][item]`: a label. */
  readonly key: ArrayLike<number>;
  /** `[respondent]`, from 0. */
  readonly culture: ArrayLike<number>;
  /** `[label]`: the chance of each as the key, for an item that offers them all. */
  readonly baseRate: ArrayLike<number>;
  /** `[culture]`. Unused where groups are known. */
  readonly share: ArrayLike<number>;
}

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
