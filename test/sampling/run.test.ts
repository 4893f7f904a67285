/** A run that is stopped, extended or sharded gives exactly what one left alone does. */
import { expect, test } from 'vitest';
import { openEngine } from '../../src/engines/registry.js';
import { drawCount } from '../../src/models/draws.js';
import { Threads } from '../../src/platform/threads.js';
import { createJob } from '../../src/sampling/job.js';
import { planRun } from '../../src/sampling/plan.js';
import { extendTo } from '../../src/sampling/run-state.js';
import { reassess, resumeChains, runChains } from '../../src/sampling/run.js';
import { joinShards, planShard } from '../../src/sampling/shards.js';
import { drawsOf, simulatedModel, specificationOf } from '../support/models.js';

const model = simulatedModel(specificationOf('gcm3'), 4, 20);
const context = { threads: new Threads(1), deadline: Infinity };
const engine = await openEngine('simd', context);
// A low speed makes the blocks short and many.
const planOf = (request) => ({
  ...planRun(model, request, { isLargeGpu: false, speed: 1 }),
  speed: 0.002,
});
const fixed = { chains: 18, superchainSize: 3, warmup: 100, draws: 400, thin: 3 };

const outcome = ({ warmup, sample, assessment, stoppedBy, state }) => ({
  warmup,
  stoppedBy,
  draws: sample.draws,
  keys: sample.probabilities(),
  accepted: sample.acceptedPerSweep(),
  summaries: assessment.summaries,
  chainMoments: assessment.reals,
  warmupDraws: state.warmupDraws && [
    state.warmupDraws.sweeps,
    drawsOf(state.warmupDraws.blocks, 'reals', 0),
  ],
});

async function runSaving(plan, extra = {}, own = model) {
  const checkpoints = [];
  // A clone would share the draws' memory, which is fine: a block never changes.
  const checkpointer = {
    isDue: () => true,
    save: async (checkpoint) => void checkpoints.push(structuredClone(checkpoint)),
  };
  const run = await runChains(own, await engine.start(createJob(own, 'seed', plan)), plan, {
    ...context,
    checkpointer,
    ...extra,
  }).catch((error) => error);
  return { run, checkpoints };
}

const resume = async (checkpoint, own = model) =>
  resumeChains(
    own,
    await engine.start(createJob(own, 'seed', checkpoint.state.plan)),
    checkpoint,
    context,
  );

test.each([
  [
    'until converged, through a restart',
    { chains: 8, warmup: 20, thin: 1, memory: 1.4, saveWarmup: true },
  ],
  ['with draws that are not kept', { ...fixed, memory: 0.5 }],
])('a run %s goes on from any checkpoint', async (_, request) => {
  const { run, checkpoints } = await runSaving(planOf(request));
  expect(request.draws ? run.sample.running : run.state.earlierCensus).not.toBeNull();
  expect(checkpoints.length).toBeGreaterThan(12);
  for (const checkpoint of checkpoints.slice(0, -1).filter((_, index) => index % 5 === 1)) {
    expect(outcome(await resume(checkpoint))).toEqual(outcome(run));
  }
  if (request.saveWarmup) {
    const { blocks, sweeps } = run.state.warmupDraws;
    expect([drawCount(blocks), sweeps.at(-1)]).toEqual([sweeps.length, run.warmup]);
  }
});

test('a run of sparse data grows by steps, is assessed whole only then, and goes on from any of them', async () => {
  const small = simulatedModel(specificationOf('gcm3'), 8, 80, 0.7);
  // It passes for large.
  const sparse = { ...small, data: { ...small.data, items: { length: 2000 } } };
  const plan = { ...planOf({ chains: 8, warmup: 20 }), draws: 50, thin: 2, speed: 0.3 };
  const assessedAt = new Set();
  const onProgress = ({ phase, sweeps }) => phase === 'summarizing' && assessedAt.add(sweeps);
  const { run, checkpoints } = await runSaving(plan, { onProgress }, sparse);
  expect([run.stoppedBy, run.warmup]).toEqual(['converged', 20 + 100 + 10]);
  expect(assessedAt.size).toBeLessThanOrEqual(2);
  expect(run.sample.thin).toBeGreaterThan(4);
  expect(drawCount(run.sample.blocks)).toBe(run.sample.draws);
  for (const checkpoint of checkpoints.slice(0, -1).filter((_, index) => index % 3 === 0))
    expect(outcome(await resume(checkpoint, sparse))).toEqual(outcome(run));

  // The draws that are left are those of a run that had the last spacing all along.
  const { draws, thin } = run.sample;
  const at = checkpoints.find(({ state }) => state.sampler.sweeps === run.warmup);
  at.state.sample.thin = thin;
  Object.assign(at.state, { drawsToAdd: draws, plan: { ...plan, draws, budget: null } });
  expect(drawsOf((await resume(at, sparse)).sample.blocks, 'reals', 0)).toEqual(
    drawsOf(run.sample.blocks, 'reals', 0),
  );
});

test.each([0.02, 0.5, 1])('a signal %f of the way through leaves a checkpoint', async (when) => {
  const controller = new AbortController();
  const onProgress = ({ fraction }) => fraction >= when && controller.abort();
  const { run, checkpoints } = await runSaving(planOf(fixed), {
    signal: controller.signal,
    onProgress,
  });
  expect(run.name).toBe('AbortError');
  expect(outcome(await resume(checkpoints.at(-1)))).toEqual(
    outcome((await runSaving(planOf(fixed))).run),
  );
});

test('a run can be extended from its end or from between two draws, but not cut short', async () => {
  const longer = outcome((await runSaving(planOf({ ...fixed, draws: 450 }))).run);
  const { checkpoints } = await runSaving(planOf(fixed));
  const between = checkpoints.find(({ state }) => state.sample.sweeps % 3 !== 0);
  expect(() => extendTo(checkpoints.at(-1).state, 399, 1000)).toThrow(/400 draws/);
  for (const checkpoint of [checkpoints[2], between, checkpoints.at(-1)]) {
    extendTo(checkpoint.state, 450, 1000);
    expect(outcome(await resume(checkpoint))).toEqual(longer);
  }
});

test('a run whose draws are not kept can be extended too, to the same means', async () => {
  const { checkpoints } = await runSaving(planOf({ ...fixed, memory: 0.5 }));
  const checkpoint = checkpoints.at(-1);
  extendTo(checkpoint.state, 1000, checkpoint.state.plan.room);
  const { sample, assessment } = await resume(checkpoint);
  const whole = (await runSaving(planOf({ ...fixed, draws: 1000 }))).run;
  assessment.summaries.mean.forEach((mean, scalar) =>
    expect(mean / whole.assessment.summaries.mean[scalar]).toBeCloseTo(1, 6),
  );
  const all = drawsOf(whole.sample.blocks, 'reals', 0);
  expect([...drawsOf(sample.blocks, 'reals', 0)]).toEqual(
    sample
      .sweepsAtKeptDraws()
      .flatMap((sweeps) => [...all.subarray((sweeps / 3 - 1) * 18, (sweeps / 3) * 18)]),
  );
  expect(drawCount(sample.blocks)).toBeLessThanOrEqual(checkpoint.state.plan.room);
});

test('a run whose draws are not kept adds more by itself, and does not begin again', async () => {
  // Its draws are nearly independent, and a few too few.
  const easy = simulatedModel(specificationOf('gcm1', { fixedBaseRate: 0.5 }), 4, 20);
  const plan = { ...planOf({ chains: 16 }), draws: 24, thin: 20, room: 10, speed: 1 };
  const { run } = await runSaving(plan, {}, easy);
  expect([run.stoppedBy, run.warmup]).toEqual(['converged', plan.warmup]);
  expect(run.sample.draws).toBeGreaterThan(plan.draws);
});

test.each([{ saveWarmup: true }, { memory: 0.5 }])(
  'four shards join into the whole run, with %j',
  async (extra) => {
    const plan = planOf({ ...fixed, ...extra });
    const shards = [];
    for (const shard of [1, 2, 3, 4])
      shards.push((await runSaving(planShard(plan, shard, 4))).run.state);
    expect(shards.map((state) => state.plan.chains)).toEqual([3, 6, 3, 6]);
    expect(outcome(await reassess(model, joinShards(shards), 'draws', context))).toEqual(
      outcome((await runSaving(plan)).run),
    );
    expect(() => planShard(plan, 1, 7)).toThrow(/more than the run's 6 superchains/);
  },
);

test('sampling ends early by what a time limit keeps back, which grows with the draws', async () => {
  const afterSampling = ({ sample }) => (drawCount(sample.blocks) < 100 ? 0 : 1e6);
  const limit = { deadline: performance.now() + 1e6, reserve: { afterSampling } };
  const { run } = await runSaving(planOf(fixed), limit);
  expect([run.stoppedBy, run.warmup]).toEqual(['time-limit', fixed.warmup]);
  expect(run.sample.draws).toBeGreaterThanOrEqual(100);
  expect(run.sample.draws).toBeLessThan(fixed.draws);
});
