/** The moves that concern a whole chain: the shift, and the base rate. */
import { exp, log, scaledLogRatio } from './elementary';
import {
  accumulate,
  add,
  all,
  choose,
  LANES,
  larger,
  multiply,
  onePlus,
  read,
  subtract,
  VECTOR_BYTES,
  write,
} from './lanes';
import { addTwos, rescaled } from './products';
import { drawLogGamma, fillUniform } from './random';
import { chains, items, LOGIT_BOUND, respondents, Side } from './state';

const scratch = memory.data(<i32>VECTOR_BYTES, 16);

/** Four factors of up to 1 + e²⁰ fit in a float32. */
export const PRIOR_RUN = 4;

/** Either way, by between a half and one and a half times `size`. */
export function drawStep(size: f32): v128 {
  fillUniform(scratch, 1);
  const centred = subtract(read(scratch, 0), all(0.5));
  const half = v128.or(all(0.5), v128.and(centred, all(-0.0)));
  return multiply(all(size), add(add(centred, centred), half));
}

export function drawDecision(logRatio: v128): v128 {
  fillUniform(scratch, 1);
  return f32x4.lt(log(read(scratch, 0)), logRatio);
}

/** Proposes adding one number to every logit ability and difficulty; returns where it was accepted. */
export function shift(): v128 {
  // The step is taken from the rounded factor, or a million units would multiply their mismatch.
  const factor = exp(drawStep(chains.shiftSpread));
  const step = log(factor);

  const change = add(priorChange(respondents, step, factor), priorChange(items, step, factor));
  const isAccepted = drawDecision(change);
  if (v128.any_true(isAccepted)) {
    applyShift(respondents, v128.and(isAccepted, step), choose(isAccepted, factor, all(1)));
    applyShift(items, v128.and(isAccepted, step), choose(isAccepted, factor, all(1)));
  }
  return isAccepted;
}

/** The change in a side's log prior, which is −∞ if a logit would pass the bound. */
function priorChange(side: Side, step: v128, factor: v128): v128 {
  const units = side.units;
  const logits = side.logits;
  const odds = side.odds;
  let extreme = all(0);
  let product = all(1);
  let newProduct = all(1);
  let twos = i32x4.splat(0);
  let newTwos = i32x4.splat(0);
  for (let unit = 0; unit < units;) {
    for (const stop = min(unit + PRIOR_RUN, units); unit < stop; unit++) {
      extreme = larger(extreme, f32x4.abs(add(read(logits, unit), step)));
      product = multiply(product, onePlus(read(odds, unit)));
      newProduct = multiply(newProduct, onePlus(multiply(read(odds, unit), factor)));
    }
    twos = addTwos(twos, product);
    newTwos = addTwos(newTwos, newProduct);
    product = rescaled(product);
    newProduct = rescaled(newProduct);
  }
  const prior = side.firstPrior;
  const rise = multiply(all(prior.alpha * <f32>units), step);
  const fall = multiply(
    all(prior.alpha + prior.beta),
    scaledLogRatio(newProduct, product, i32x4.sub(newTwos, twos)),
  );
  return choose(
    f32x4.le(extreme, all(LOGIT_BOUND)),
    subtract(rise, fall),
    all(f32.NEGATIVE_INFINITY),
  );
}

function applyShift(side: Side, step: v128, factor: v128): void {
  const units = side.units;
  const logits = side.logits;
  const odds = side.odds;
  for (let unit = 0; unit < units; unit++) {
    accumulate(logits, unit, step);
    write(odds, unit, multiply(read(odds, unit), factor));
  }
}

/** The conjugate draw, given each chain's number of Yes keys. */
export function drawBaseRate(yesKeys: v128): void {
  write(scratch, 0, yesKeys);
  const prior = chains.baseRatePrior;
  for (let lane = 0; lane < LANES; lane++) {
    const offset = <usize>lane * sizeof<f32>();
    const yes = load<i32>(scratch + offset);
    const logit = <f32>(
      (drawLogGamma(lane, <f64>prior.alpha + yes) -
        drawLogGamma(lane, <f64>prior.beta + (items.units - yes)))
    );
    if (abs(logit) <= LOGIT_BOUND) store<f32>(chains.baseRateLogit + offset, logit);
  }
}
