/** The whole sweep in WGSL: by hand for the paper's models, and else printed. See docs/internals/webgpu.md. */
import { isFused, type Engine, type EngineSetup } from '../engine.js';
import { startChains } from './chains.js';
import { openDevice } from './device.js';
import { evaluateProbes } from './evaluate.js';
import { Kernels } from './kernels.js';
import { startProgram } from './printed/chains.js';
import { evaluate } from './printed/evaluate.js';
import { Pipelines } from './printed/pipelines.js';

export async function openWebGpuEngine(setup: EngineSetup): Promise<Engine> {
  const device = await openDevice(setup);
  const [kernels, pipelines] = await device
    .checked(() => [new Kernels(device), new Pipelines(device)] as const)
    .catch((error: unknown) => {
      device.gpu.destroy();
      throw error;
    });
  return {
    name: 'webgpu',
    device: device.name,
    start: ({ model, ...job }) =>
      isFused(model)
        ? startChains(device, kernels, { ...job, model })
        : startProgram(pipelines, { ...job, model }),
    evaluate: (model, probes) =>
      isFused(model)
        ? evaluateProbes(device, kernels, model, probes)
        : evaluate(pipelines, model.posterior, probes),
    close: () => {
      device.gpu.destroy();
      return Promise.resolve();
    },
  };
}
