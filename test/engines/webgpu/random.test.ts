/** The shaders' random numbers, called from a test's own entry point. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openDevice, Buffers } from '../../../src/engines/webgpu/device.js';
import { submitCommands } from '../../../src/engines/webgpu/submit.js';
import { logit } from '../../../src/math/special.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { variableNamed } from '../../../src/models/model.js';
import { hasAdapter } from '../../support/adapter.js';
import { withEngine } from '../../support/engines.js';
import { drawsOf, mean, responsesOf, sampleOn, specificationOf } from '../../support/models.js';

/** Gives the words of `expression`, a `vec4u`, for each `index` under `count`. */
async function compute(expression, count) {
  const code = `${readFileSync('kernels/wgsl/threefry.wgsl', 'utf8')}
    @group(0) @binding(0) var<storage, read_write> results: array<vec4u>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      let index = id.x;
      results[index] = ${expression};
    }`;
  const device = await openDevice({});
  const { gpu } = device;
  const bytes = 16 * count;
  const staging = await device.checked(() => {
    const buffers = new Buffers(device);
    const [buffer, copy] = [buffers.storage(bytes), buffers.staging(bytes)];
    const pipeline = gpu.createComputePipeline({
      layout: 'auto',
      compute: { module: gpu.createShaderModule({ code }) },
    });
    const entries = [{ binding: 0, resource: { buffer } }];
    submitCommands(device, (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        0,
        gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      );
      pass.dispatchWorkgroups(count);
      pass.end();
      encoder.copyBufferToBuffer(buffer, 0, copy, 0, bytes);
    });
    return copy;
  });
  let words;
  await device.read(staging, bytes, (data) => (words = new Uint32Array(data.slice(0))));
  gpu.destroy();
  return words;
}

/** Within four standard errors, for independent draws. */
function expectMean(values, expected) {
  const centre = mean(values);
  const variance = mean(values.map((value) => (value - centre) ** 2));
  expect(Math.abs(centre - expected)).toBeLessThan(4 * Math.sqrt(variance / values.length));
}

describe.skipIf(!hasAdapter)("the shaders' random numbers", () => {
  test("Threefry gives the known answers of its authors' library, Random123", async () => {
    const keys = `array(vec4u(0), vec4u(0xffffffff), vec4u(0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89))`;
    const counters = `array(vec4u(0), vec4u(0xffffffff), vec4u(0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344))`;
    expect([...(await compute(`threefry(${keys}[index], ${counters}[index])`, 3))]).toEqual(
      [
        [0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8],
        [0x2a881696, 0x57012287, 0xf6c7446e, 0xa16a6732],
        [0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84],
      ].flat(),
    );
  });

  test('the base rate is drawn rightly when its shapes are in the millions', async () => {
    const [alpha, beta] = [3e6, 1e6];
    const model = createGcmModel(
      responsesOf(1, 1, () => 1),
      specificationOf('gcm1', { baseRate: { alpha, beta } }),
    );
    const run = { chains: 1024, superchainSize: 16, warmup: 0, draws: 16 };
    const { blocks } = await withEngine('webgpu', {}, (engine) => sampleOn(engine, model, run));
    // One key more or less moves the mean by a thousandth of a standard deviation.
    const scores = drawsOf(blocks, 'reals', variableNamed(model.reals, 'baseRate').offset).map(
      (value) => (logit(value) - Math.log(alpha / beta)) / Math.sqrt(1 / alpha + 1 / beta),
    );
    [0, 1, 0, 3].forEach((moment, power) => {
      expectMean(
        scores.map((score) => score ** (power + 1)),
        moment,
      );
    });
  });
});
