import { expect, test, vi } from 'vitest';
import { bench } from '../../src/commands/bench/bench.js';
import { checkEngine } from '../../src/commands/bench/check.js';
import { fastestOf } from '../../src/commands/bench/fastest.js';
import { summarizeBench } from '../../src/cli/summary/bench.js';
import { renderPage } from '../../src/report/terminal/page.js';
import { EngineUnavailableError } from '../../src/platform/errors.js';
import { createGcmModel } from '../../src/models/gcm/model.js';
import { Threads } from '../../src/platform/threads.js';
import { hasAdapter } from '../support/adapter.js';
import { withEngine } from '../support/engines.js';

const quick = { chains: [4], time: 0.25, repeats: 1, threads: 1, seed: 1 };

test('checks and times each engine, and accounts for the seconds of its fit', async () => {
  const result = await bench('examples/medical.csv', { ...quick, engines: ['simd', 'gpujs:cpu'] });
  expect(result.engines.map(({ name, check }) => [name, check.passed])).toEqual([
    ['simd', true],
    ['gpujs:cpu', true],
  ]);
  const [timing] = result.engines[0].timings;
  expect(timing).toMatchObject({
    respondents: 3,
    items: 33,
    responses: 99,
    chains: 4,
    skipped: null,
  });
  expect(
    Math.min(timing.responseSweepsPerSecond, timing.peakMegabytes, timing.fit.essPerSecond),
  ).toBeGreaterThan(0);
  expect(Math.min(...Object.values(timing.fit.seconds))).toBeGreaterThanOrEqual(0);
});

test('says why a row has no ESS, and ends with flags', async () => {
  const options = { ...quick, time: 1e-6, engines: ['simd'], sizes: ['9x7'], model: 'dina' };
  const result = await bench(null, options);
  expect(result.engines[0].timings).toMatchObject([{ fit: null, noFit: 'needs --time 1' }]);
  expect(renderPage(summarizeBench(result), { width: 100, bold: false })).toMatch(
    / --time 1 [^]*9x7 +--engine simd --threads 1 \(by the speed of sweeps alone\)\s*$/,
  );
});

test('the fastest flags go by ESS, among runs with chains enough to be judged', () => {
  const row = (chains, speed, ess) => ({
    ...{ respondents: 9, items: 7, chains, responseSweepsPerSecond: speed },
    fit: ess && { essPerSecond: ess },
  });
  const engines = [
    { name: 'simd', timings: [row(1, 1, 900), row(32, 2, 50), row(4096, null, null)] },
    { name: 'webgpu', timings: [row(32, 3, 40), row(256, 8, 70), row(1024, 9, null)] },
  ];
  expect(fastestOf({ engines, steps: null }, { device: 'RTX 4090' })).toEqual([
    {
      respondents: 9,
      items: 7,
      flags: "--engine webgpu --device 'RTX 4090' --chains 256",
      essPerSecond: 70,
    },
  ]);
});

test.skipIf(!hasAdapter)('labels a software adapter as one', async () => {
  const result = await bench(null, { ...quick, time: 0.01, engines: ['webgpu'], sizes: ['7x5'] });
  const [{ device, software }] = result.engines;
  expect(software).toBe(device.includes('software'));
  expect(
    /software\s+adapter/.test(renderPage(summarizeBench(result), { width: 80, bold: false })),
  ).toBe(software);
});

test('an engine with a wrong likelihood or a wrong posterior fails the check', async () => {
  await withEngine('simd', {}, async (engine) => {
    const context = { threads: new Threads(1), deadline: Infinity };
    const evaluate = async (model, probes) =>
      (await engine.evaluate(model, probes)).map((each) => ({
        ...each,
        rowLogRatio: each.rowLogRatio.map((value) => value + 0.01),
      }));
    const start = (job) => {
      const { specification } = job.model;
      const priors = { ...specification.priors, ability: { alpha: 2, beta: 2 } };
      const model = createGcmModel(job.model.data, { ...specification, priors });
      return engine.start({ ...job, model });
    };
    expect((await checkEngine({ ...engine, evaluate }, context)).passed).toBe(false);
    expect((await checkEngine({ ...engine, start }, context)).passed).toBe(false);
  });
});

test('a row that does not fit in memory names a flag of bench, and costs no other its turn', async () => {
  const options = { ...quick, time: 0.05, engines: ['simd'], chains: [4096, 1], memory: 1 };
  const [{ timings }] = (await bench('examples/medical.csv', options)).engines;
  expect(timings.map(({ skipped }) => skipped)).toEqual([expect.stringMatching(/--memory/), null]);
});

test('a device that is not there is refused before anything is timed', async () => {
  const onProgress = vi.fn();
  const options = { ...quick, engines: ['simd', 'webgpu'], device: 'no such device', onProgress };
  await expect(bench('examples/medical.csv', options)).rejects.toThrow(EngineUnavailableError);
  expect(onProgress).not.toHaveBeenCalled();
});

test('refuses a way of reading, with nothing to read', async () => {
  await expect(bench(null, { missing: ['2'] })).rejects.toThrow(/--missing .* Give a file/);
});

test('refuses sizes that make no sense, and sizes beside a file', async () => {
  await expect(bench(null, { sizes: ['40'] })).rejects.toThrow(/--sizes must be/);
  await expect(bench('examples/medical.csv', { sizes: ['4x4'] })).rejects.toThrow(
    /--sizes is for simulated data/,
  );
});
