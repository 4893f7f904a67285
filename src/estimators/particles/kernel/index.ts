/** The module's interface to src/estimators/particles/kernel.ts. `sweep/` has the steps of the paper's models. */
import { chains } from './sweep/state';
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
} from './sweep/layout';
export { useBundle } from './sweep/state';
export { moveBaseRate, moveItems, moveRespondents, moveWhole } from './moves';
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

/** A size of 0 leaves its move out. */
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
