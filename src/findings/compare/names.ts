/** What a comparison calls its fits. */
import { counted } from '../../data/phrases.js';
import type { ModelResult } from '../result.js';

/** The options that say how large a model is, each with what it counts. A comparison takes a list for each. */
export const COUNTS = { cultures: 'culture', classes: 'class', factors: 'factor' } as const;

export type CountName = keyof typeof COUNTS;

export const COUNT_NAMES = Object.keys(COUNTS) as CountName[];

export interface Counts {
  /** Or groups. */
  cultures: number;
  /** `null` in a model that has none. */
  classes: number | null;
  factors: number | null;
}

/** What fits of the same responses can differ in, beside their priors and constraints. */
export interface Traits extends Readonly<Counts> {
  readonly variant: string;
  readonly hasGroups?: boolean;
  readonly hierarchical?: boolean;
}

export function traitsOf(result: ModelResult): Required<Traits> {
  const { model, cultures, population, items } = result;
  return {
    variant: model,
    cultures: cultures?.length ?? 1,
    classes: (result as { classes?: unknown[] }).classes?.length ?? null,
    factors: (items[0] as { loadings?: unknown[] }).loadings?.length ?? null,
    hasGroups: typeof cultures?.[0].group === 'string',
    hierarchical: Boolean(population),
  };
}

export function countsOf({ cultures, classes, factors }: Counts): Counts {
  return { cultures, classes, factors };
}

/** Which of them gives the model's size. */
export function countNameOf(own: Counts): CountName {
  return COUNT_NAMES.findLast((name) => own[name] !== null) ?? 'cultures';
}

export function sizeOf({ cultures, classes, factors }: Counts): number {
  return factors ?? classes ?? cultures;
}

/** The variant, and whatever else is not the same in `all`: "hierarchical gcm3 with 2 cultures". */
export function nameOf(own: Traits, all: readonly Traits[]): string {
  const varies = (trait: keyof Traits): boolean =>
    all.some((other) => other[trait] !== own[trait] && other[trait] !== null);
  const count = countNameOf(own);
  const words = [
    varies('hierarchical') && own.hierarchical && 'hierarchical',
    own.variant,
    (varies(count) || varies('hasGroups')) &&
      `with ${counted(sizeOf(own), own.hasGroups ? 'group' : COUNTS[count])}`,
  ];
  return words.filter(Boolean).join(' ');
}
