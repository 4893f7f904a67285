/** What a browser's bundle has in place of `../engine.ts`. */
import { EngineUnavailableError } from '../../../platform/errors.js';
import type * as node from '../engine.js';

export const openGpuJsEngine: typeof node.openGpuJsEngine = (mode) => {
  const reason = 'gpu.js is left out of the bundle for browsers';
  throw new EngineUnavailableError(
    `gpujs:${mode}`,
    reason,
    'Use --engine simd or webgpu, which are faster.',
  );
};
