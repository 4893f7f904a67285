/** The fused WGSL sweep. docs/webgpu.md describes it. */
import { isFused, type Engine, type EngineSetup } from '../engine.js';
import { startChains } from './chains.js';
import { openDevice } from './device.js';
import { evaluateProbes } from './evaluate.js';
import { Kernels } from './kernels.js';

export async function openWebGpuEngine(setup: EngineSetup): Promise<Engine> {
  const device = await openDevice(setup);
  const kernels = await device
    .checked(() => new Kernels(device))
    .catch((error: unknown) => {
      device.gpu.destroy();
      throw error;
    });
  return {
    name: 'webgpu',
    device: device.name,
    start({ model, ...job }) {
      if (!isFused(model)) throw new Error('The webgpu engine has no kernels for this model.');
      return startChains(device, kernels, { ...job, model });
    },
    evaluate: (model, probes) => evaluateProbes(device, kernels, model, probes),
    close: () => {
      device.gpu.destroy();
      return Promise.resolve();
    },
  };
}
