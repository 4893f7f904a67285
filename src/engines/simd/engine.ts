/** The whole sweep in WebAssembly SIMD: four chains to a vector, and the vectors over threads. */
import { simdModule } from '../../platform/assets.js';
import { EngineUnavailableError, messageOf } from '../../platform/errors.js';
import { processorName } from '../../platform/machine.js';
import { isFused, type Engine, type EngineSetup } from '../engine.js';
import { startThreadedChains } from '../threaded-chains.js';
import { evaluateProbes } from './fused/evaluate.js';
import { fusedModel, LANES } from './fused/kernel.js';
import { FusedSlice } from './fused/slice.js';

export function openSimdEngine({ threads }: EngineSetup): Engine {
  const module = loadModule();
  return {
    name: 'simd',
    device: processorName(),
    async start(job) {
      const { model } = job;
      if (isFused(model)) {
        const service = { module: 'engines/simd/fused/slice.js', type: FusedSlice };
        const extra = { module, model: fusedModel(model) };
        return startThreadedChains(job, threads, { service, lanes: LANES, version: 1, extra });
      }
      return (await import('./slice.js')).startProgram(job, threads);
    },
    evaluate: async (model, probes) =>
      isFused(model)
        ? evaluateProbes(module, model, probes)
        : (await import('./evaluate.js')).evaluate(model.posterior, probes),
    close: () => Promise.resolve(),
  };
}

function loadModule(): WebAssembly.Module {
  try {
    return simdModule('gcm');
  } catch (error) {
    throw new EngineUnavailableError(
      'simd',
      `its WebAssembly module did not load (${messageOf(error)})`,
      'In a clone, run `npm run build`; on a processor without SIMD, use --engine gpujs:cpu.',
    );
  }
}
