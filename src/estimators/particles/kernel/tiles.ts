/**
 * The GCM kernel knows one prior for each side, and one base rate. Cutting a side into tiles of
 * units that are alike, and setting those before each tile, gives every unit its own.
 */
import { logRatio } from './sweep/elementary';
import { all, multiply, onePlus, read, subtract, VECTOR_BYTES, write } from './sweep/lanes';
import { chains, Prior, respondents, Side } from './sweep/state';

/** As src/estimators/particles/tiles.ts writes it. */
@unmanaged
export class Tile {
  first: i32;
  /** 0 ends a list of tiles. */
  count: i32;
  /** A respondent's neighbours in an order, or −1. */
  above: i32;
  below: i32;
  /** Both shapes are 0 for a fixed coordinate. */
  firstAlpha: f32;
  firstBeta: f32;
  secondAlpha: f32;
  secondBeta: f32;
  /** Infinite for a known key, and NaN for one that follows the base rate. */
  keyLogOdds: f32;

  get next(): Tile {
    return changetype<Tile>(changetype<usize>(this) + offsetof<Tile>());
  }
}

export const baseRateLogit = memory.data(<i32>VECTOR_BYTES, 16);
const ownKeyLogOdds = memory.data(<i32>VECTOR_BYTES, 16);

export function useTile(side: Side, tile: Tile): void {
  side.firstPrior.alpha = tile.firstAlpha;
  side.firstPrior.beta = tile.firstBeta;
  side.secondPrior.alpha = tile.secondAlpha;
  side.secondPrior.beta = tile.secondBeta;
  write(ownKeyLogOdds, 0, all(tile.keyLogOdds));
  chains.baseRateLogit = isNaN(tile.keyLogOdds) ? baseRateLogit : ownKeyLogOdds;
}

export function isFixed(prior: Prior): bool {
  return prior.alpha === 0;
}

/** The log density of a logit, less that at the prior's mode, which the host supplies. */
export function logPriorRatio(prior: Prior, logit: v128, odds: v128): v128 {
  const mode = prior.alpha / prior.beta;
  return subtract(
    multiply(all(prior.alpha), subtract(logit, all(Mathf.log(mode)))),
    multiply(all(prior.alpha + prior.beta), logRatio(onePlus(odds), all(1 + mode))),
  );
}

/** A mask of the lanes in which the tile's respondent may have this logit ability. */
export function keepsOrder(tile: Tile, ability: v128): v128 {
  const ceiling = tile.above < 0 ? all(Infinity) : read(respondents.logits, tile.above);
  const floor = tile.below < 0 ? all(-Infinity) : read(respondents.logits, tile.below);
  return v128.and(f32x4.le(ability, ceiling), f32x4.ge(ability, floor));
}
