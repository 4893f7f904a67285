/** The module's interface to src/estimators/screen/screen.ts. */
export { numbers, table, words } from './table';
export { dimensionsOf, momentsOf, residualsOf } from './residuals';
export { campSums, markShared, moveBetweenCamps } from './camps';
export { discriminate, slopesOf, stepEffects, testOf, effectsOf } from './scores';
export { linkClusters, linkageOf, tallyAgreement } from './linkage';
export { answersOf, countsOf, expect, fidelityOf, maximise, treeOf } from './tree';
export { matchSurprises, meetingsOf, meetRows, takeChances, totalsOf } from './meetings';
