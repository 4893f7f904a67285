/**
 * The checks' work on each response, at one draw. `distribution.ts` is all that the rest know of a
 * model. The host calls `prepareDistribution` and one other `prepare…`, and finds arrays by name.
 */
export {
  ability,
  choices,
  culture,
  difficulty,
  guesses,
  key,
  prepareDistribution,
} from './distribution';
export { others, prepareLines, starts } from './lines';
export { likelihoods, prepareMemberships, weighMemberships } from './memberships';
export {
  correlateAll,
  correlations,
  preparePairs,
  sharedCounts,
  sharedSlots,
  slotCells,
} from './pairs';
export {
  itemDeviance,
  itemMisfit,
  itemResponses,
  prepareReplicates,
  replicas,
  replicate,
  respondentDeviance,
  responseProbability,
} from './replicate';
export { discrimination, ignorance } from './scores';
