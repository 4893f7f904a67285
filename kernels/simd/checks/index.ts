/**
 * The checks' work on each response, at several draws. `cells.ts` is all that the rest know of a
 * model. The host calls `prepareCells` and one other `prepare…`, and finds arrays by name.
 */
export {
  counterAt,
  firstKeys,
  itemAt,
  kindAt,
  prepareCells,
  respondentAt,
  secondKeys,
  weights,
} from './cells';
export { itemLengths, itemMisfit, itemResponses, itemWorse, varianceSums } from './items';
export {
  correlateAll,
  correlations,
  findResiduals,
  preparePairs,
  sharedCounts,
  sharedSlots,
} from './pairs';
export {
  endReplicates,
  prepareReplicates,
  replicas,
  replicate,
  responseProbability,
} from './replicate';
export { discrimination, ignorance, respondentWorse, tableWorse } from './respondents';
export { strata } from './thirds';
