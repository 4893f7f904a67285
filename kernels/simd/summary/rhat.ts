/** Potential scale reduction, from chains that have been measured. */
import { average, Chains, sumOfSquares } from './chains';

/** Vehtari et al. 2021, section 3.1. */
export function rhat(chains: Chains): f64 {
  const draws = <f64>chains.draws;
  return sqrt((draws - 1) / draws + chains.betweenVariance() / chains.withinVariance());
}

/** Nested R-hat (Margossian et al. 2025): √(1 + B/W) between and within superchains. */
export class NestedRhat {
  private readonly means: StaticArray<f64>;

  constructor(
    chains: i32,
    private readonly size: i32,
  ) {
    this.means = new StaticArray<f64>(chains / size);
  }

  of(chains: Chains): f64 {
    const size = this.size;
    const superchains = this.means.length;
    let squares: f64 = 0;
    for (let superchain = 0; superchain < superchains; superchain++) {
      this.means[superchain] = average(chains.means, superchain * size, size);
      squares += sumOfSquares(chains.means, superchain * size, size);
    }
    const amongChains = size > 1 ? squares / <f64>(superchains * (size - 1)) : 0;
    const amongDraws = chains.draws > 1 ? chains.withinVariance() : 0;
    const between = sumOfSquares(this.means, 0, superchains) / <f64>(superchains - 1);
    return sqrt(1 + between / (amongChains + amongDraws));
  }
}
