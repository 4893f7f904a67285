/** What a comparison calls its fits. */
import { counted } from '../../data/phrases.js';
import type { ModelResult } from '../result.js';

/** What fits of the same responses can differ in, beside their priors and constraints. */
export interface Traits {
  readonly variant: string;
  readonly cultures: number;
  readonly hasGroups?: boolean;
  readonly hierarchical?: boolean;
}

export function traitsOf({ model, cultures, population }: ModelResult): Required<Traits> {
  return {
    variant: model,
    cultures: cultures?.length ?? 1,
    hasGroups: typeof cultures?.[0].group === 'string',
    hierarchical: Boolean(population),
  };
}

/** The variant, and whatever else is not the same in `all`: "hierarchical gcm3 with 2 cultures". */
export function nameOf(own: Traits, all: readonly Traits[]): string {
  const varies = (trait: keyof Traits): boolean => all.some((other) => other[trait] !== own[trait]);
  const words = [
    varies('hierarchical') && own.hierarchical && 'hierarchical',
    own.variant,
    (varies('cultures') || varies('hasGroups')) &&
      `with ${counted(own.cultures, own.hasGroups ? 'group' : 'culture')}`,
  ];
  return words.filter(Boolean).join(' ');
}
