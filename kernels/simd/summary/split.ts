/** Cuts each chain in two, so that a trend shows as disagreement (Vehtari et al. 2021, section 3.1). */
import { Chains } from './chains';
import { VECTOR } from './vectors';

/** Room for the halves of `whole`. The middle draw of an odd length is in neither half. */
export function createHalves(whole: Chains): Chains {
  const length = whole.draws / 2;
  return length == 1 ? new Chains(2, whole.count) : new Chains(2 * whole.count, length);
}

/** Chain `c` becomes chains `2c` and `2c + 1`, which keeps the padding in the last bundle. */
export function split(whole: Chains, halves: Chains): void {
  if (whole.draws / 2 == 1) {
    splitIntoSingleDraws(whole, halves);
    return;
  }
  const length = <usize>halves.draws * VECTOR;
  for (let bundle = 0; bundle < halves.bundles; bundle++) {
    const twoLanes = <usize>(bundle % 2) * 8;
    const early = whole.address(bundle / 2, 0) + twoLanes;
    const late = whole.address(bundle / 2, whole.draws - halves.draws) + twoLanes;
    const target = halves.address(bundle, 0);
    for (let offset: usize = 0; offset < length; offset += VECTOR) {
      const first = v128.load64_zero(early + offset);
      const second = v128.load64_zero(late + offset);
      v128.store(target + offset, v128.shuffle<f32>(first, second, 0, 4, 1, 5));
    }
  }
}

/** With 2 or 3 draws, posterior 1.6 takes all the first draws as one chain and all the last as another. */
function splitIntoSingleDraws(whole: Chains, halves: Chains): void {
  for (let chain = 0; chain < whole.count; chain++) {
    store<f32>(halves.addressInChain(0, chain), load<f32>(whole.addressInChain(chain, 0)));
    store<f32>(
      halves.addressInChain(1, chain),
      load<f32>(whole.addressInChain(chain, whole.draws - 1)),
    );
  }
}
