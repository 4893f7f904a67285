/** The whole sweep in WebAssembly SIMD: four chains to a vector, and the vectors over threads. */
import { PROGRAM_VERSION } from '../../model/sweep/program.js';
import { EngineUnavailableError } from '../../platform/errors.js';
import { processorName } from '../../platform/machine.js';
import type { Engine, EngineSetup } from '../engine.js';
import { startThreadedChains } from '../threaded-chains.js';
import { assemble, Assembly } from './assembler.js';
import { LANES } from './image.js';
import { SimdSlice } from './slice.js';

export function openSimdEngine({ threads }: EngineSetup): Engine {
  requireVectors('simd');
  return {
    name: 'simd',
    device: processorName(),
    start: (job) =>
      startThreadedChains(job, threads, {
        service: { module: 'engines/simd/slice.js', type: SimdSlice },
        lanes: LANES,
        version: PROGRAM_VERSION,
        extra: { program: job.model.program(), lanes: LANES },
      }),
    evaluate: async (model, probes) =>
      (await import('./evaluate.js')).evaluate(model.posterior, probes),
    close: () => Promise.resolve(),
  };
}

export function requireVectors(engine: string): void {
  const trial = new Assembly();
  trial.local('v128');
  if (!WebAssembly.validate(assemble([trial])))
    throw new EngineUnavailableError(
      engine,
      'WebAssembly has no SIMD on this processor',
      'Use --engine gpujs:cpu.',
    );
}
