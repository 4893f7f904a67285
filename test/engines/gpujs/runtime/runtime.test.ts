import { expect, test } from 'vitest';
import { openRuntime } from '../../../../src/engines/gpujs/runtime/runtime.js';
import { EngineUnavailableError } from '../../../../src/platform/errors.js';

test('a kernel that gpu.js would hand to its cpu mode is refused instead', async () => {
  // The webasm mode cannot store a Boolean.
  const body = function isFirst() {
    return this.thread.x < 1;
  };
  const runtime = await openRuntime('webasm');
  const kernel = runtime.compile({ body, outputs: 1 }, { chains: 4, rows: 1, constants: {} });
  await expect(kernel.run([])).rejects.toThrow(EngineUnavailableError);
});
