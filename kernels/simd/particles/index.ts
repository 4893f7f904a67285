/** The module's interface to src/estimators/particles/kernel.ts. It builds on the GCM kernel. */
import { chains } from '../gcm/state';
import { logLikelihood, yesKeys } from './moves';
import { baseRateLogit } from './tiles';

export {
  allocate,
  defineSide,
  deriveOdds,
  link,
  logitsAddress,
  momentsAddress,
  proposalsAddress,
  randomAddress,
} from '../gcm/layout';
export { useBundle } from '../gcm/state';
export { moveBaseRate, moveItems, moveRespondents, moveWhole } from './moves';
export { scoreItems } from './scores';
export {
  definePiece,
  drawDifficulties,
  tabulatePiece,
  weighLastRespondent,
  weighNewRespondent,
} from './weights';

/** The imported modules' own objects end here. */
const reservedBytes = heap.alloc(0) - __heap_base;

/** Frees all that the host has defined, as the responses have grown. Memory is not zeroed. */
export function clear(): void {
  heap.reset();
  heap.alloc(reservedBytes);
}

/** To be called before `link`. A size of 0 leaves its move out. */
export function defineWholeMoves(shiftSpread: f32, tiltStep: f32): void {
  chains.shiftSpread = shiftSpread;
  chains.tiltStep = tiltStep;
}

export function baseRateAddress(): usize {
  return baseRateLogit;
}
export function yesKeysAddress(): usize {
  return yesKeys;
}
export function logLikelihoodAddress(): usize {
  return logLikelihood;
}
