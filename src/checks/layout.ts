/**
 * What the checks know of a model. They are written for the extended family, of which the paper's
 * models are the case of one culture and two labels, and they find its parameters by name.
 */
import { cultureCount, type Model, type Variable } from '../models/model.js';

/** Plain data, so that it can go to a thread. A variable that the model lacks has size 0. */
export interface Layout {
  readonly respondents: number;
  readonly items: number;
  readonly cultures: number;
  readonly labels: number;
  /** The labels, and then "don't know" if there is such a response. */
  readonly kinds: number;
  readonly choices: Uint32Array | undefined;
  /** Each respondent's culture, where that is known. */
  readonly groups: Uint8Array | undefined;
  readonly reals: Readonly<Record<RealName, Place>>;
  readonly categories: Readonly<Record<'key' | 'culture', Place>>;
}

export type Place = Pick<Variable, 'offset' | 'size'>;

const REAL_NAMES = [
  'ability',
  'bias',
  'guessRate',
  'difficulty',
  'baseRate',
  'share',
  'abilityLocation',
  'abilityScale',
] as const;

export type RealName = (typeof REAL_NAMES)[number];

export function layoutOf(model: Model): Layout {
  const { data, reals, categories } = model;
  return {
    respondents: data.respondents.length,
    items: data.items.length,
    cultures: cultureCount(model),
    labels: data.labels.length,
    kinds: data.byItem.labels,
    choices: data.choices,
    groups: data.groups?.ofRespondent,
    reals: Object.fromEntries(
      REAL_NAMES.map((name) => [name, placeOf(reals, name)]),
    ) as Layout['reals'],
    categories: { key: placeOf(categories, 'key'), culture: placeOf(categories, 'culture') },
  };
}

function placeOf(variables: readonly Variable[], name: string): Place {
  const { offset = 0, size = 0 } = variables.find((variable) => variable.name === name) ?? {};
  return { offset, size };
}
