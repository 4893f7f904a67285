/** What the shaders are told of a model and a cohort. None of it changes during a run. */
import { logBeta } from '../../math/special.js';
import type { GcmModel } from '../../models/gcm/model.js';
import { variableNamed } from '../../models/model.js';
import type { Proposals } from '../engine.js';
import type { Division } from './cohorts.js';
import { JOB, ROWS, SIDE, type Layout, type StatePart } from './layout.js';

export function jobUniform(
  model: GcmModel,
  superchainSize: number,
  { cohorts, width, lanes }: Division,
  cohort: number,
): Uint32Array<ArrayBuffer> {
  const { bias, baseRate } = model.specification.priors;
  return JOB.pack({
    chains: cohorts[cohort].chains,
    width,
    laneBits: Math.log2(lanes),
    superchainSize,
    placeInSuperchain: cohorts[cohort].firstChain % superchainSize,
    reals: model.shape.reals,
    devianceScalar: variableNamed(model.reals, 'deviance').offset,
    biasAlpha: bias.alpha,
    biasBeta: bias.beta,
    biasLogBeta: logBeta(bias.alpha, bias.beta),
    baseRateAlpha: baseRate.alpha,
    baseRateBeta: baseRate.beta,
    baseRateLogBeta: logBeta(baseRate.alpha, baseRate.beta),
    shiftSpread: model.shiftSpread,
    abilitySlope: model.levelSlopes.ability,
    difficultySlope: model.levelSlopes.difficulty,
  });
}

/**
 * `rows`, `respondents` and `items`.
 * @param superchains How many a cohort's buffer of proposals has room for.
 */
export function modelUniforms(
  { data, specification }: GcmModel,
  layout: Layout,
  superchains: number,
): Uint32Array<ArrayBuffer>[] {
  const rows = Object.fromEntries(
    Object.entries(layout.state).map(([part, { first }]) => [part, first]),
  ) as Record<StatePart, number>;
  const sides = [
    {
      units: data.respondents.length,
      logits: rows.respondentLogits,
      accepted: rows.respondentsAccepted,
      tiers: layout.tiers.respondents,
      ...specification.priors.ability,
    },
    {
      units: data.items.length,
      logits: rows.itemLogits,
      accepted: rows.itemsAccepted,
      tiers: layout.tiers.items,
      ...specification.priors.difficulty,
    },
  ].map(({ tiers, ...side }, group) => {
    const last = tiers[tiers.length - 1];
    // Items of fixed difficulty are no proposal group, and their kernel reads none of these.
    const moments = layout.moments.at(group);
    const offset = (name: keyof Proposals): number =>
      (layout.proposals.at(group)?.[name].first ?? 0) * superchains;
    return SIDE.pack({
      ...side,
      logBeta: logBeta(side.alpha, side.beta),
      firstTallies: tiers[0].first,
      lastTallies: last.first,
      lastTallyCount: last.count,
      sums: moments?.sums.first ?? 0,
      products: moments?.products.first ?? 0,
      location: offset('location'),
      spread: offset('spread'),
      step: offset('step'),
    });
  });
  return [ROWS.pack(rows), ...sides];
}
