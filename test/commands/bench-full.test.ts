import { expect, test } from 'vitest';
import { bench } from '../../src/commands/bench/bench.js';
import { checkLongColumns } from '../../src/commands/bench/check.js';
import { FULL_PLAN } from '../../src/commands/bench/full/plan.js';
import { runSteps } from '../../src/commands/bench/full/run.js';
import { stepLines } from '../../src/cli/summary/bench-steps.js';
import { condorcet } from '../support/command.js';
import { withEngine } from '../support/engines.js';

const firstOf = (engine, kind) =>
  FULL_PLAN.find((step) => step.engine === engine && step.kind === kind);

test('each kind of step gives its figures as it ends, and a failure costs only its own', async () => {
  const small = { respondents: 30, items: 10, chains: 16 };
  const plan = [
    { ...firstOf('simd', 'check'), ...small },
    { ...firstOf('simd', 'fit'), ...small, chains: 5000 },
    { ...firstOf('simd', 'sweeps'), ...small, keepsDraws: true },
    { ...firstOf('simd', 'fit'), ...small },
  ];
  const heard = [];
  const onProgress = ({ step }) => heard.push(step);
  const { steps, engines, warnings } = await runSteps(plan, { seed: '1', threads: 1, onProgress });
  expect(heard).toEqual(steps);
  expect(steps.map(({ outcome }) => outcome)).toEqual(['done', 'failed', 'done', 'done']);
  expect(engines).toMatchObject([{ name: 'simd', software: false, check: { passed: true } }]);
  expect(warnings).toEqual([{ code: 'step-unfinished', message: expect.stringMatching(/5000/) }]);

  const [, , { sweeps }, { fit }] = steps;
  expect(sweeps.responses).toBe(300);
  expect(sweeps.drawBytesPerSecond).toBeGreaterThan(0);
  expect(fit).toMatchObject({ responses: 300, chains: 16, converged: true });
  expect(fit.seconds).toBeGreaterThan(fit.samplingSeconds);
  expect(steps.map(stepLines).join('')).not.toMatch(/undefined|null|NaN/);
});

test('an engine that cannot run is an error if its device was named', async () => {
  const options = { full: true, engines: ['webgpu'], device: 'no such device' };
  await expect(bench(null, options)).rejects.toThrow(/The webgpu engine cannot run/);
});

test('the command prints a step that ran out of time, and times no unchecked engine', async () => {
  const words = ['bench', '--full', '--engines', 'simd', '--time-limit', '0.01', '--json'];
  const { status, stdout, stderr } = await condorcet(words);
  expect(JSON.parse(stdout).steps).toMatchObject([{ kind: 'check', outcome: 'timed-out' }]);
  expect(stderr).toMatch(/^simd, check: .*\n {2}Its time ran out while starting/);
  expect(status).toBe(1);
});

test('a small error down long columns fails the check', async () => {
  await withEngine('simd', {}, async (engine) => {
    const evaluate = async (model, probes) =>
      (await engine.evaluate(model, probes)).map((each) => ({
        ...each,
        columnLogRatio: each.columnLogRatio.map((value) => value + 0.02),
      }));
    expect((await checkLongColumns(engine, 1000, 2)).passed).toBe(true);
    expect((await checkLongColumns({ ...engine, evaluate }, 1000, 2)).passed).toBe(false);
  });
});

test.each([
  ['examples/medical.csv', { full: true }, /Drop it, or the file/],
  [null, { full: true, chains: [4] }, /Drop it, or --chains/],
  [null, { full: true, engines: ['gpujs:cpu'] }, /--engines must be a list of webgpu/],
  [null, { timeLimit: 5 }, /--time-limit is for --full/],
])('refuses %s with %j', async (source, options, message) => {
  await expect(bench(source, options)).rejects.toThrow(message);
});
