/** Every engine by name. Each is loaded only when it is opened. */
import type { Engine, EngineSetup } from './engine.js';

const OPENERS = {
  simd: async (setup) => (await import('./simd/engine.js')).openSimdEngine(setup),
  webgpu: async (setup) => (await import('./webgpu/engine.js')).openWebGpuEngine(setup),
  'gpujs:webgpu': async (setup) =>
    (await import('./gpujs/engine.js')).openGpuJsEngine('webgpu', setup),
  'gpujs:webasm': async (setup) =>
    (await import('./gpujs/engine.js')).openGpuJsEngine('webasm', setup),
  'gpujs:cpu': async (setup) => (await import('./gpujs/engine.js')).openGpuJsEngine('cpu', setup),
} satisfies Record<string, (setup: EngineSetup) => Promise<Engine>>;

export type EngineName = keyof typeof OPENERS;

export const ENGINE_NAMES = Object.keys(OPENERS) as EngineName[];

/** Opens that engine and no other, or throws an `EngineUnavailableError`. */
export function openEngine(name: EngineName, setup: EngineSetup): Promise<Engine> {
  return OPENERS[name](setup);
}
