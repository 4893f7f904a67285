/** The fused sweep in WebAssembly SIMD: four chains to a vector, and the vectors over threads. */
import { simdModule } from '../../platform/assets.js';
import { EngineUnavailableError, messageOf } from '../../platform/errors.js';
import { processorName } from '../../platform/machine.js';
import { gcmJob, type Engine, type EngineSetup } from '../engine.js';
import { startThreadedChains } from '../threaded-chains.js';
import { evaluateProbes } from './evaluate.js';
import { LANES } from './kernel.js';
import { SimdSlice } from './slice.js';

export function openSimdEngine({ threads }: EngineSetup): Engine {
  const module = loadModule();
  const service = { module: 'engines/simd/slice.js', type: SimdSlice };
  return {
    name: 'simd',
    device: processorName(),
    start: (job) =>
      startThreadedChains(gcmJob(job), threads, { service, lanes: LANES, extra: module }),
    evaluate: (model, probes) => Promise.resolve(evaluateProbes(module, model, probes)),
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
