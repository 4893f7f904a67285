/** The General Condorcet Model's keys and respondents. */
import type { Fit } from '../../findings/fit.js';
import { populationListing } from '../listings/overall.js';
import { cultureSections } from './cultures.js';
import type { OwnSummary } from './fit.js';
import { keySections, scoreSection } from './key.js';
import { listingSection } from './layout.js';
import { enoughSection } from './method.js';
import { respondentsSection } from './respondents.js';

export const gcmSummary: OwnSummary = (fit) => {
  const { result } = fit as Fit;
  const { cultures, population } = result;
  return [
    ...(cultures ? cultureSections(result, cultures) : keySections(result)),
    ...scoreSection(result),
    ...enoughSection(result),
    ...respondentsSection(result),
    ...(population ? listingSection(populationListing(result, population)) : []),
  ];
};
