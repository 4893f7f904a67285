/** What src/engines/engine.ts promises, on every engine. */
import { expect, test } from 'vitest';
import { MOVES, PROBABILITY_UNITS } from '../../src/engines/engine.js';
import { logit } from '../../src/math/special.js';
import { LOGIT_BOUND } from '../../src/models/beta-prior.js';
import { variableNamed } from '../../src/models/model.js';
import { createJob } from '../../src/sampling/job.js';
import { deviance } from '../../bench/oracle/gcm.js';
import { range, record, run, startTuned } from '../support/chains.js';
import { describeEngines, withEngine } from '../support/engines.js';
import {
  drawsOf,
  MODEL_NAMES,
  sampleOn,
  simulatedModel,
  specificationOf,
} from '../support/models.js';

const layout = { chains: 15, superchainSize: 5 };
const modelOf = (name) => simulatedModel(specificationOf(name), 11, 35, 0.8);

describeEngines('the contract', (engine, name) => {
  test.each(['gcm3', 'gcm2d'])(
    '%s does not depend on blocks, threads or the other chains',
    async (modelName) => {
      const job = createJob(modelOf(modelName), 'seed', layout);
      const whole = await run(engine(), job, [12]);
      expect(await run(engine(), job, [1, 6, 5])).toEqual(whole);
      expect(
        await withEngine(name, { threads: 3 }, (threaded) => run(threaded, job, [12])),
      ).toEqual(whole);
      expect(
        await run(engine(), { ...job, firstChain: 5, starts: job.starts.slice(1, 2) }, [12]),
      ).toEqual(whole.slice(5, 10));
      expect(new Set(whole.map((chain) => chain.reals.join())).size).toBe(layout.chains);
      expect(await run(engine(), { ...job, seed: 'another' }, [12])).not.toEqual(whole);
    },
  );

  test('restored chains go on exactly as they would have, on other threads too', async () => {
    const job = createJob(modelOf('gcm3'), 'seed', layout);
    const chains = await startTuned(engine(), job);
    await chains.advance({
      firstSweep: 0,
      sweeps: 6,
      keep: null,
      walkPeriod: 1,
      holdPopulation: false,
      gatherMoments: true,
    });
    const state = await chains.save();
    const expected = await record(chains, job.model, [7], 6);
    await chains.close();
    await withEngine(name, { threads: 2 }, async (other) => {
      const restored = await startTuned(other, job);
      await restored.restore(state);
      expect(await record(restored, job.model, [7], 6)).toEqual(expected);
      await restored.close();
    });
  });

  test('keeps the sweeps that were asked for, holds the base rate, and counts', async () => {
    // In gcm3, a tilt would change biases too.
    const model = modelOf('gcm2d');
    const job = createJob(model, 'seed', layout);
    const advance = async (keep) => {
      const chains = await startTuned(engine(), job);
      const result = await chains.advance({
        firstSweep: 0,
        sweeps: 9,
        keep,
        walkPeriod: 1,
        holdPopulation: true,
        gatherMoments: false,
      });
      const moments = await chains.takeMoments();
      await chains.close();
      expect(moments.every(({ sums }) => sums.every((sum) => sum === 0))).toBe(true);
      return result;
    };
    const all = await advance({ first: 0, every: 1 });
    const thinned = await advance({ first: 2, every: 4 });
    const none = await advance(null);

    const sweepOf = (index) => Math.floor(index / layout.chains);
    expect(drawsOf([thinned.draws], 'reals', 0)).toEqual(
      drawsOf([all.draws], 'reals', 0).filter((_, index) => sweepOf(index) % 4 === 2),
    );
    expect([...thinned.probabilitySums]).toEqual([...all.probabilitySums]);
    expect(Math.max(...all.probabilitySums)).toBeLessThanOrEqual(9 * PROBABILITY_UNITS);
    expect([none.draws.draws, none.probabilitySums.length]).toEqual([0, 0]);
    expect(
      new Set(drawsOf([all.draws], 'reals', variableNamed(model.reals, 'baseRate').offset)),
    ).toEqual(new Set([0.5]));

    // A bias changes when, and only when, its respondent's proposal is accepted.
    const changes = new Array(layout.chains).fill(0);
    const bias = variableNamed(model.reals, 'bias');
    for (const unit of range(bias.size)) {
      const values = drawsOf([all.draws], 'reals', bias.offset + unit).map(logit);
      values.forEach((value, index) => {
        const before =
          index < layout.chains
            ? job.starts[Math.floor(index / layout.superchainSize)][0][bias.size + unit]
            : values[index - layout.chains];
        if (index < layout.chains ? Math.abs(value - before) > 1e-5 : value !== before)
          changes[index % layout.chains]++;
      });
    }
    expect(all.accepted).toHaveLength(MOVES.length * layout.chains);
    expect([...all.accepted.subarray(0, layout.chains)]).toEqual(changes);
  });

  test.each(MODEL_NAMES)("%s records each draw's own deviance", async (modelName) => {
    const model = modelOf(modelName);
    const { blocks } = await sampleOn(engine(), model, {
      chains: 3,
      superchainSize: 1,
      warmup: 0,
      draws: 5,
    });
    const columns = (variable) => {
      const { offset, size } = variableNamed(model.reals, variable);
      return range(size).map((unit) => drawsOf(blocks, 'reals', offset + unit));
    };
    const keys = range(model.shape.categories).map((item) => drawsOf(blocks, 'categories', item));
    columns('deviance')[0].forEach((recorded, index) => {
      const logits = (variable, ids) => {
        const values = columns(variable);
        return ids.map((_, unit) => (values.length > 0 ? logit(values[unit][index]) : 0));
      };
      const { respondents, items } = model.data;
      const state = {
        ability: logits('ability', respondents),
        bias: logits('bias', respondents),
        difficulty: logits('difficulty', items),
        key: keys.map((key) => key[index]),
        baseRate: 0,
      };
      expect(recorded).toBeCloseTo(deviance(model.data, state), 1);
    });
  });

  test('no logit passes the bound, even under priors that push it there', async () => {
    const pushing = { alpha: 0.01, beta: 30 };
    const model = simulatedModel(
      specificationOf('gcm3', {
        ability: pushing,
        bias: pushing,
        difficulty: pushing,
        baseRate: pushing,
      }),
      4,
      5,
    );
    const { blocks } = await sampleOn(engine(), model, {
      chains: 8,
      superchainSize: 4,
      warmup: 60,
      draws: 40,
    });
    const probabilities = range(model.shape.reals - 2).flatMap((scalar) => [
      ...drawsOf(blocks, 'reals', scalar),
    ]);
    expect(logit(Math.min(...probabilities))).toBeGreaterThan(-LOGIT_BOUND - 1e-3);
    expect(logit(Math.min(...probabilities))).toBeLessThan(-LOGIT_BOUND + 1);
    expect(drawsOf(blocks, 'reals', model.shape.reals - 1).every(Number.isFinite)).toBe(true);
  });

  test.each([1, 4096])('runs %i chains', async (chains) => {
    const model = simulatedModel(specificationOf('gcm3'), 2, 3);
    const { blocks } = await sampleOn(engine(), model, {
      chains,
      superchainSize: Math.min(chains, 16),
      warmup: 5,
      draws: 3,
    });
    const abilities = drawsOf(blocks, 'reals', 0);
    expect(abilities).toHaveLength(3 * chains);
    expect(abilities.every((ability) => ability > 0 && ability < 1)).toBe(true);
  });
});
