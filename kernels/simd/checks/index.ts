/**
 * The checks' work on each response, at one draw. `distribution.ts` is all that the rest know of a
 * model. The host calls `prepareDistribution` and one other `prepare…`, and finds arrays by name.
 */
export { figures, prepareDistribution } from './distribution';
export {
  correlateAll,
  correlations,
  findResiduals,
  preparePairs,
  sharedCounts,
  sharedSlots,
  slotCells,
} from './pairs';
export {
  beginReplicate,
  endReplicate,
  itemDeviance,
  itemMisfit,
  itemResponses,
  others,
  prepareReplicates,
  replicas,
  replicate,
  respondentDeviance,
  responseProbability,
  starts,
} from './replicate';
export { discrimination, ignorance } from './scores';
export { membership, skill } from './thirds';
