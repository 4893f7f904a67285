import type { Model } from '../models/model.js';

/** How many there are of each. */
export interface Layout {
  readonly respondents: number;
  readonly items: number;
  /** The classes of respondents that are scored against keys of their own. */
  readonly classes: number;
  /** The labels, and then "don't know" if there is such a response. */
  readonly kinds: number;
}

export function layoutOf({ data, posterior }: Model): Layout {
  return {
    respondents: data.respondents.length,
    items: data.items.length,
    classes: posterior.graph.scoring.classes,
    kinds: data.byItem.labels,
  };
}
