/**
 * With few responses to an item, the keys and difficulties say far more about the populations and the
 * base rate than the responses do, and steps that hold them crawl along a ridge. This one moves every
 * real parameter at once, with the keys summed out. The keys must be drawn again before they are read.
 */
import type { Step } from '../sampler.js';
import type { CellLayout } from './cells.js';
import { Hamiltonian } from './hamiltonian.js';
import { createParts, type StepParts } from './parts.js';
import { SummedPosterior } from './summed-posterior.js';

export function glideStep(
  { state, streams, keyPriors }: StepParts,
  cells: CellLayout,
): { step: Step; state: Float64Array[] } {
  const scratch = createParts(state.model, cells, keyPriors.sorted, { chains: 1, streams });
  const posterior = new SummedPosterior(scratch, cells);
  const hamiltonian = new Hamiltonian(posterior, state.chains);
  const position = new Float64Array(posterior.roughPrecisions.length);
  return {
    step: ({ holdPopulation, gatherMoments }) => {
      if (holdPopulation) return;
      for (let chain = 0; chain < state.chains; chain++) {
        posterior.read(state, chain, position);
        if (hamiltonian.travel(chain, streams.of(chain), position, gatherMoments))
          posterior.write(state, chain, position);
      }
    },
    state: hamiltonian.state,
  };
}
