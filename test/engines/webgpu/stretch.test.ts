/** Moments that are accumulated on the device are those of the draws, however a run is cut. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { drawsSeen, stretchAround } from '../../../src/diagnostics/running-moments.js';
import { openEngine } from '../../../src/engines/registry.js';
import { drawCount } from '../../../src/models/draws.js';
import { Threads } from '../../../src/platform/threads.js';
import { createJob } from '../../../src/sampling/job.js';
import { planRun } from '../../../src/sampling/plan.js';
import { extendTo, warmUpAgain } from '../../../src/sampling/run-state.js';
import { continueRun, reassess, resumeChains, runChains } from '../../../src/sampling/run.js';
import { joinShards, planShard } from '../../../src/sampling/shards.js';
import { initialProposals } from '../../../src/sampling/tuning.js';
import { hasAdapter } from '../../support/adapter.js';
import { withEngine } from '../../support/engines.js';
import { drawsOf, mean, simulatedModel, specificationOf } from '../../support/models.js';

const context = { threads: new Threads(1), deadline: Infinity };
const priors = {
  ability: { alpha: 3, beta: 2 },
  bias: { alpha: 0.7, beta: 4 },
  difficulty: { alpha: 5, beta: 1.5 },
  baseRate: { alpha: 2, beta: 6 },
};

describe.skipIf(!hasAdapter)('streaming on webgpu', () => {
  let engine;
  beforeAll(async () => {
    engine = await openEngine('webgpu', context);
  });
  afterAll(() => engine?.close());

  test.each([
    ['gcm3', null],
    ['gcm1', 0.3],
  ])("%s's stretch has the float64 moments of its draws", async (name, fixedBaseRate) => {
    // More than 128 units on a side are added up in runs.
    const model = simulatedModel(specificationOf(name, { ...priors, fixedBaseRate }), 270, 6);
    const chains = await engine.start(createJob(model, 'seed', { chains: 5, superchainSize: 1 }));
    await chains.tune(model.groups.map((group) => initialProposals(group, 5)));
    const rest = { walkPeriod: 1, holdPopulation: false, gatherMoments: false };
    const keep = { first: 1, every: 2 };
    const stream = { ...keep, drawsBefore: 0 };
    // The second block begins the stretch anew.
    await chains.advance({ firstSweep: 0, sweeps: 5, keep: null, stream, ...rest });
    const { draws } = await chains.advance({ firstSweep: 5, sweeps: 24, keep, stream, ...rest });
    const { means, squares } = await chains.readStretch();
    await chains.close();

    for (let scalar = 0; scalar < model.shape.reals; scalar++) {
      const all = drawsOf([draws], 'reals', scalar);
      for (let chain = 0, slot = scalar * 5; chain < 5; chain++, slot++) {
        const values = all.filter((_, index) => index % 5 === chain);
        const centre = mean(values);
        const spread = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
        // A dozen roundings of 6e-8: of the draws' size, or of the log posterior's terms.
        const bound = 1e-6 * Math.max(...values.map(Math.abs));
        const errors = [means[slot] - centre, Math.sqrt(squares[slot] / 12) - spread];
        if (!errors.every((error) => Math.abs(error) <= bound))
          expect.fail(`Scalar ${scalar} is off by ${errors.join(' and ')}, over ${bound}`);
      }
    }
  });

  const model = simulatedModel(specificationOf('gcm3', priors), 5, 9);
  // The stretches are of unequal length, and a low speed makes the blocks short and many.
  const plan = {
    ...planRun(
      model,
      { chains: 9, superchainSize: 3, warmup: 0, draws: 30, thin: 3 },
      { speed: 1 },
    ),
    room: 8,
    speed: 1e-9,
  };
  const start = (each, on = engine) => on.start(createJob(model, 'seed', each));
  const run = async (each, on) => runChains(model, await start(each, on), each, context);
  const keptDraws = ({ blocks }) =>
    Array.from({ length: model.shape.reals }, (_, scalar) => drawsOf(blocks, 'reals', scalar));
  const outcome = ({ sample, assessment }) => ({
    running: sample.running,
    kept: keptDraws(sample),
    keys: sample.probabilities(),
    summaries: assessment.summaries,
  });

  test.each([false, true])('a run, timed: %s, is as if the host accumulated', async (isTimed) => {
    const each = { ...plan, isTimed };
    const streamed = await start(each);
    let handedBack = 0;
    const advance = streamed.advance.bind(streamed);
    streamed.advance = async (block) => {
      const result = await advance(block);
      handedBack += result.draws.draws;
      return result;
    };
    const { sample } = await runChains(model, streamed, each, context);
    const plain = Object.assign(await start(each), { readStretch: undefined });
    const expected = (await runChains(model, plain, each, context)).sample;

    expect(keptDraws(sample)).toEqual(keptDraws(expected));
    if (isTimed) expect(handedBack).toBeLessThan(plan.draws);
    else expect(handedBack).toBe(drawCount(sample.blocks));
    sample.running.stretches.forEach(({ draws, means }, index) => {
      const other = expected.running.stretches[index];
      expect(draws).toBe(other.draws);
      const isClose = (value, slot) =>
        Math.abs(value - other.means[slot]) <= 1e-6 * Math.abs(value);
      expect(means.every(isClose)).toBe(true);
    });
  });

  test('blocks, buffers and shards change no bit', async () => {
    const whole = outcome(await run(plan));
    expect(outcome(await run({ ...plan, speed: 1 }))).toEqual(whole);
    const inCohorts = await withEngine('webgpu', { maxBufferBytes: 1500 }, (on) => run(plan, on));
    expect(inCohorts.sample.blocks[0].lanes).toBe(2);
    expect(outcome(inCohorts)).toEqual(whole);
    const shards = [await run(planShard(plan, 1, 2)), await run(planShard(plan, 2, 2))];
    const joined = joinShards(shards.map(({ state }) => state));
    expect(outcome(await reassess(model, joined, 'draws', context))).toEqual(whole);
  });

  test('new chains go on with the stretch that those of an earlier release began', async () => {
    const first = { ...plan, isTimed: true, draws: 27 };
    const [streamed, whole] = [(await run(first)).state, (await run(first)).state];
    const { running } = streamed.sample;
    expect(stretchAround(running, drawsSeen(running)).first).toBeLessThan(drawsSeen(running));
    const ends = [];
    for (const state of [streamed, whole]) {
      const chains = await start(plan);
      if (state === whole) Object.assign(chains, { readStretch: undefined });
      extendTo(state, 41, plan.room);
      state.chainsVersion = 1;
      warmUpAgain(model, state);
      ends.push((await continueRun(model, chains, state, context)).sample.running.stretches);
    }
    ends[0].forEach((stretch, index) => {
      for (const part of ['means', 'squares'])
        stretch[part].forEach((value, slot) => {
          const expected = ends[1][index][part][slot];
          expect(Math.abs(value - expected)).toBeLessThanOrEqual(1e-4 * Math.abs(expected));
        });
    });
  });

  test('a checkpoint has the moments of all its draws, and goes on as if unbroken', async () => {
    const checkpoints = [];
    const checkpointer = {
      isDue: () => true,
      save: async (checkpoint) => void checkpoints.push(structuredClone(checkpoint)),
    };
    const resume = async (checkpoint) =>
      outcome(await resumeChains(model, await start(plan), checkpoint, context));
    const whole = outcome(await run(plan));
    await runChains(model, await start(plan), plan, { ...context, checkpointer });
    for (const { state } of checkpoints)
      expect(drawsSeen(state.sample.running)).toBe(Math.floor(state.sample.sweeps / plan.thin));
    // Resuming refuses a state that is not as long as that of new chains.
    expect(new Set(checkpoints.map(({ chains }) => chains.length)).size).toBe(1);
    for (const index of [0, 2, 7]) expect(await resume(checkpoints[index])).toEqual(whole);

    // Going on to 41 draws by way of 35 stops inside a stretch.
    const last = checkpoints.at(-1);
    const direct = structuredClone(last);
    extendTo(direct.state, 41, plan.room);
    extendTo(last.state, 35, plan.room);
    await resumeChains(model, await start(plan), last, { ...context, checkpointer });
    const halfway = checkpoints.at(-1);
    extendTo(halfway.state, 41, plan.room);
    expect(await resume(halfway)).toEqual(await resume(direct));
  });
});
