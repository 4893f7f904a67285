import { describe, expect, test } from 'vitest';
import { forEachInLine } from '../../../src/data/responses.js';
import { evaluate } from '../../../src/engines/gpujs/evaluate.js';
import { openDevice } from '../../../src/engines/gpujs/runtime/device.js';
import { openRuntime } from '../../../src/engines/gpujs/runtime/runtime.js';
import { randomStream } from '../../../src/math/random.js';
import { LOGIT_BOUND } from '../../../src/models/beta-prior.js';
import { drawState, responseProbability } from '../../../bench/oracle/gcm.js';
import { hasAdapter } from '../../support/adapter.js';
import { simulatedModel, specificationOf } from '../../support/models.js';

/** Its logits reach out to the bound. */
const wide = { alpha: 0.05, beta: 0.05 };

for (const mode of ['webgpu', 'webasm', 'cpu']) {
  describe.skipIf(mode === 'webgpu' && !hasAdapter)(`the cell kernel in ${mode} mode`, () => {
    test.each(['gcm3', 'gcm1'])('matches float64 for %s, over several pages', async (name) => {
      const model = simulatedModel(specificationOf(name), 13, 17, 0.7);
      const random = randomStream('cells', 'states');
      const extreme = specificationOf(name, { ability: wide, bias: wide, difficulty: wide });
      const states = Array.from({ length: 7 }, (_, index) =>
        drawState(index % 2 === 0 ? extreme : model.specification, 13, 17, random),
      );

      const device = mode === 'webgpu' ? await openDevice(undefined) : undefined;
      const probes = states.map((state) => ({ current: state, proposed: state }));
      const evaluations = await evaluate(
        await openRuntime(mode, device),
        model.posterior,
        probes,
        2048,
      );
      const actual = evaluations.map((evaluation) => evaluation.responseProbability);
      await device?.release();

      states.forEach((state, index) => {
        const expected = [];
        for (let row = 0; row < 13; row++) {
          forEachInLine(model.data.byRespondent, row, (item, label) => {
            expected.push(responseProbability(state, row, item, label, state.key[item]));
          });
        }
        expect(actual[index]).toHaveLength(expected.length);
        // A dozen float32 roundings of 6e-8, and two WGSL divisions of 3e-7. In a float32 exponential, of
        // which a ratio of two counts, rounding the argument costs 6e-8 of it.
        const errors = expected.map((value, cell) => Math.abs(actual[index][cell] / value - 1));
        expect(Math.max(...errors)).toBeLessThan(1.5e-6 + 2 * LOGIT_BOUND * 6e-8);
      });
    });
  });
}
