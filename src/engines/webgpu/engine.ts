/** The whole sweep of any statement, printed as WGSL. See docs/internals/webgpu.md. */
import type { Model } from '../../models/model.js';
import type { Engine, EngineSetup } from '../engine.js';
import { startChains } from './chains.js';
import { openDevice } from './device.js';
import { evaluate } from './evaluate.js';
import { Layout } from './layout.js';
import { refusalOf } from './machine.js';
import { Pipelines } from './pipelines.js';

export async function openWebGpuEngine(setup: EngineSetup): Promise<Engine> {
  const device = await openDevice(setup);
  const pipelines = new Pipelines(device);
  const layoutOf = (model: Model): Layout => new Layout(model.program(), model.shape);
  return {
    name: 'webgpu',
    device: device.name,
    refusal: (model) => refusalOf(device, layoutOf(model)),
    start: (job) => startChains(pipelines, layoutOf(job.model), job),
    evaluate: (model, probes) => evaluate(pipelines, model.posterior, probes),
    close: () => {
      device.gpu.destroy();
      return Promise.resolve();
    },
  };
}
