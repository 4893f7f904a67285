/** The library inside a program that lives long, and has other things to do. */
import { spawnSync } from 'node:child_process';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { expect, test } from 'vitest';
import { consensus, devices, fit, simulate } from '../../src/index.js';
import { assetUrl } from '../../src/platform/assets.js';
import { collectGarbage } from '../../src/platform/garbage.js';
import { hasAdapter } from '../support/adapter.js';

const MEDICAL = 'examples/medical.csv';

function inNewProcess(script) {
  const load = `const load = (path) => import('${assetUrl('dist/src/').href}' + path);`;
  const flags = ['--input-type=module', '--eval', load + script];
  const { stdout, stderr, status } = spawnSync(process.execPath, flags, { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The share of the work's time for which the event loop stood still at a stretch, whatever the machine's speed. */
async function longestStall(work) {
  const delays = monitorEventLoopDelay({ resolution: 5 });
  const began = performance.now();
  delays.enable();
  await new Promise((resume) => setTimeout(resume, 10));
  await work();
  await new Promise((resume) => setTimeout(resume, 10));
  delays.disable();
  return delays.max / 1e6 / (performance.now() - began);
}

test.each([
  ['fit', (options) => fit(MEDICAL, options)],
  ['fit by EM', (options) => fit(MEDICAL, { method: 'em', ...options })],
  ['consensus', (options) => consensus(MEDICAL, options)],
  ['simulate', (options) => simulate({ respondents: 3, items: 3, ...options })],
  ['devices', devices],
])('%s rejects with the reason of an async onProgress that rejects', async (_, call) => {
  const reason = new Error('The socket closed.');
  await expect(call({ onProgress: () => Promise.reject(reason) })).rejects.toBe(reason);
});

test('beside an async onProgress, the signal still stops a fit', async () => {
  const controller = new AbortController();
  const onProgress = async () => controller.abort('enough');
  await expect(fit(MEDICAL, { signal: controller.signal, onProgress })).rejects.toBe('enough');
});

test("a timeout's signal outlives a collection of garbage", async () => {
  const onProgress = () => collectGarbage();
  const endless = { chains: 4, warmup: 1e8, threads: 1, onProgress };
  const fitting = fit(MEDICAL, { ...endless, signal: AbortSignal.timeout(500) });
  await expect(fitting).rejects.toMatchObject({ name: 'TimeoutError' });
});

test.each([1, 2])(
  'a fit of two cultures on %i threads lets the event loop turn',
  async (threads) => {
    // Its sampling is a single block, and most of its time.
    const options = {
      cultures: 2,
      chains: 32,
      warmup: 0,
      draws: 40,
      thin: 25,
      checks: false,
      threads,
    };
    expect(await longestStall(() => fit('examples/two-camps.csv', options))).toBeLessThan(0.4);
  },
);

test('a sparse simulation takes no time by its cells, and heeds its signal from the start', async () => {
  const sparse = { respondents: 40_000, items: 40_000, density: 1e-6, seed: 1 };
  const { data, respondents } = await simulate(sparse);
  // Poisson, with a mean of 1,600.
  expect(Math.abs(data.responses - 1600)).toBeLessThan(4 * 40);
  // The first draws of the same stream, made without a worker.
  const few = await simulate({ respondents: 5, items: 5, seed: 1 });
  expect(respondents[4].ability).toBe(few.respondents[4].ability);

  const before = process.cpuUsage();
  const vast = { respondents: 4e6, items: 4e6, density: 1e-12, signal: AbortSignal.timeout(100) };
  await expect(simulate(vast)).rejects.toMatchObject({ name: 'TimeoutError' });
  // To the end, it takes over ten times this.
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(1);
});

test.skipIf(!hasAdapter)('a fit on a GPU leaves no globals', () => {
  const added = inNewProcess(`
    const { fit } = await load('index.js');
    const before = Reflect.ownKeys(globalThis);
    for (const engine of ['webgpu', 'gpujs:webgpu'])
      await fit('${MEDICAL}', { engine, model: 'gcm1', chains: 4, warmup: 4, draws: 4, checks: false });
    console.log(JSON.stringify(Reflect.ownKeys(globalThis).filter((key) => !before.includes(key))));`);
  expect(added).toEqual([]);
});

test('shared memory is collected, and gc is not exposed', () => {
  const { freed, gc } = inNewProcess(`
    const { Threads } = await load('platform/threads.js');
    const { runInNewContext } = await import('node:vm');
    (() => void new Uint8Array(new SharedArrayBuffer(2e8)).fill(1))();
    const before = process.memoryUsage.rss();
    await new Threads(1).discard(2e8);
    await new Promise((resume) => setTimeout(resume, 200));
    const freed = before - process.memoryUsage.rss();
    console.log(JSON.stringify({ freed, gc: runInNewContext('typeof gc') }));`);
  expect(gc).toBe('undefined');
  expect(freed).toBeGreaterThan(1.5e8);
});

test('refuses deep nesting, and says how deep is too deep', async () => {
  const deep = JSON.parse(`${'['.repeat(1e5)}${']'.repeat(1e5)}`);
  const circular = [];
  circular.push(circular, circular);
  for (const value of [deep, circular])
    for (const options of [{ priors: { ability: { a: value } } }, { abilityPrior: value }])
      await expect(fit(MEDICAL, options)).rejects.toThrow(/nested more than 32 deep/);
});

test('a base rate too near 0 is refused with the range that holds', async () => {
  const range = /a number from 0.000001 to 0.999999/;
  await expect(fit(MEDICAL, { baseRate: 1e-9 })).rejects.toThrow(range);
  const parameters = { baseRate: 1e-9 };
  await expect(simulate({ respondents: 2, items: 2, parameters })).rejects.toThrow(range);
});
