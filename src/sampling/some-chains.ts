/** Some of a finished run's chains, as a run of their own. */
import { selectChains } from '../models/draws.js';
import type { RunState } from './run-state.js';

/** They need not be whole superchains, so each counts as one. Only the draws that were kept come along. */
export function someChains(state: RunState, chains: readonly number[]): RunState {
  const { plan, sample } = state;
  const select = (table: Float64Array): Float64Array =>
    new Float64Array((table.length / sample.chains) * chains.length).map(
      (_, at) => table[Math.floor(at / chains.length) * sample.chains + chains[at % chains.length]],
    );
  return {
    ...state,
    plan: { ...plan, chains: chains.length, superchainSize: 1, shard: null },
    sample: {
      ...sample,
      chains: chains.length,
      blocks: sample.blocks.map((block) => selectChains(block, chains)),
      running: null,
      few: undefined,
      probabilitySums: select(sample.probabilitySums),
      accepted: select(sample.accepted),
    },
    warmupDraws: null,
  };
}
