/** A machine with GPUs is stood in for: its files by a folder, and Dawn and NVIDIA's driver by a mock. */
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import {
  installedGpu,
  nvidiaAllotment,
  ownNvidiaCards,
  showsGpu,
} from '../../src/platform/gpu-cards.js';
import { scratchFolder } from '../support/command.js';
import { systemAt } from '../support/system.js';

const scratch = scratchFolder();

/** Device minors need not follow the bus. */
const MINORS = [2, 0, 1];
const NVIDIA_FILES = Object.fromEntries(
  MINORS.flatMap((minor, index) => [
    [`dev/nvidia${minor}`, ''],
    [
      `proc/driver/nvidia/gpus/0000:${index}a:00.0/information`,
      `Model: \t\t NVIDIA H200\nGPU UUID: \t GPU-${'abc'[index]}1-ff\nDevice Minor: \t ${minor}`,
    ],
  ]),
);
const threeCards = systemAt(scratch('three'), NVIDIA_FILES);

afterEach(() => vi.unstubAllEnvs());

test.each([
  [undefined, undefined],
  ['0,1,2', undefined],
  ['0', [2]],
  ['2, 1', [1, 0]],
  ['GPU-b1', [0]],
  ['1,7,0', [0]],
  ['', []],
  ['-1', []],
  ['NoDevFiles', []],
])('CUDA_VISIBLE_DEVICES=%s allots the cards %j', (ids, minors) => {
  vi.stubEnv('CUDA_VISIBLE_DEVICES', ids);
  expect(nvidiaAllotment(threeCards)).toEqual(minors && { count: minors.length, minors });
});

test('a card that cannot be opened is not counted', () => {
  const root = systemAt(scratch('forbidden'), NVIDIA_FILES);
  rmSync(`${root}/dev/nvidia2`);
  symlinkSync('nowhere', `${root}/dev/nvidia2`);
  vi.stubEnv('CUDA_VISIBLE_DEVICES', '0');
  expect(nvidiaAllotment(root).minors).toEqual([0]);
});

test('finds a GPU by its device files, but not a virtual display', () => {
  const withVendor = (vendor) =>
    systemAt(scratch(vendor), {
      'dev/dri/renderD128': '',
      'sys/class/drm/renderD128/device/vendor': vendor,
    });
  expect(installedGpu(withVendor('0x1002'))).toBe('AMD');
  expect(installedGpu(withVendor('0x1af4'))).toBeUndefined();
  const roots = [withVendor('0x1af4'), withVendor('0x5143'), threeCards];
  expect(roots.map((root) => showsGpu(root))).toEqual([false, true, true]);
});

/** The sources, since only what Vitest loads can be mocked. */
async function onThreeCards(ids, create) {
  vi.stubEnv('VK_LOADER_DEBUG', 'none');
  vi.stubEnv('CUDA_VISIBLE_DEVICES', ids);
  vi.resetModules();
  vi.doMock('webgpu', () => ({ create }));
  vi.doMock('../../src/platform/gpu-cards.ts', async (original) => ({
    ...(await original()),
    installedGpu: () => installedGpu(threeCards),
    nvidiaAllotment: () => nvidiaAllotment(threeCards),
    ownNvidiaCards: () => ownNvidiaCards(threeCards),
    showsGpu: () => showsGpu(threeCards),
  }));
  const { chooseEngine, onSeveralGpus } = await import('../../src/engines/choice.ts');
  const { findAdapter, listAdapters } = await import('../../src/platform/webgpu.ts');
  const auto = (work) => chooseEngine('auto', work, { threads: null });
  return { findAdapter, listAdapters, auto, onSeveralGpus };
}

function dawnShowing(minorsNow, name = 'NVIDIA H200') {
  return ([flag]) => ({
    requestAdapter() {
      const minors = minorsNow();
      if (flag === `adapter=${name}`)
        return Promise.resolve({ minor: minors[0], info: { isFallbackAdapter: false } });
      const lines = minors.map(() => ` * backend: 'vulkan', name: '${name}'\n`);
      return Promise.reject(new Error(`Available adapters:\n${lines.join('')}`));
    },
  });
}

function minorsByProfile() {
  const path = `${process.env.HOME}/.nv/nvidia-application-profiles-rc`;
  if (!existsSync(path)) return MINORS;
  const [, mask] = JSON.parse(readFileSync(path, 'utf8')).rules[0].profile;
  return MINORS.filter((minor) => mask & (1 << minor));
}

test('each of several identical cards is listed, and can be chosen', async () => {
  const all = await onThreeCards(undefined, dawnShowing(minorsByProfile));
  expect((await all.listAdapters()).adapters).toHaveLength(3);
  for (const [index, minor] of MINORS.entries()) {
    const { findAdapter } = await onThreeCards(String(index), dawnShowing(minorsByProfile));
    const before = { ...process.env };
    expect((await findAdapter()).adapter.minor).toBe(minor);
    expect({ ...process.env }).toEqual(before);
  }
});

/** Gives the `CUDA_VISIBLE_DEVICES` of each process that was started, and what came of them. */
async function shareAmong(ids, most, { name = 'NVIDIA H200', opens = () => name } = {}) {
  const started = [];
  vi.doMock('../../src/platform/subprocess.ts', () => ({
    createInProcess(service, setup, { CUDA_VISIBLE_DEVICES }) {
      started.push(CUDA_VISIBLE_DEVICES);
      return { call: opens, release() {} };
    },
  }));
  const { onSeveralGpus } = await onThreeCards(ids, dawnShowing(minorsByProfile, name));
  const first = { engine: { name: 'webgpu', device: name, close() {} }, warnings: [] };
  const { engine, warnings } = await onSeveralGpus(first, most, {});
  return [started, engine.device, ...warnings.map(({ code }) => code)];
}

test("a run is shared among the job's own cards, and no others", async () => {
  expect(await shareAmong(undefined, 8)).toEqual([['0', '1', '2'], '3 × NVIDIA H200']);
  expect(await shareAmong(undefined, 2)).toEqual([['0', '1'], '2 × NVIDIA H200']);
  expect(await shareAmong('GPU-c1,1', 8)).toEqual([['1', '2'], '2 × NVIDIA H200']);
  expect(await shareAmong('2', 8)).toEqual([[], 'NVIDIA H200']);
});

test('cards that cannot be told apart leave the run on the first, with a warning', async () => {
  const name = 'AMD Radeon Pro W7900';
  expect(await shareAmong(undefined, 8, { name })).toEqual([[], name, 'gpus-unused']);
  const opens = () => Promise.reject(new Error('the driver would not keep to one'));
  expect((await shareAmong(undefined, 8, { opens })).slice(1)).toEqual([
    'NVIDIA H200',
    'gpus-unused',
  ]);
});

test.each([
  ['may be the card of another job', '1', dawnShowing(() => MINORS), /CUDA_VISIBLE_DEVICES/],
  ['has no Vulkan driver', undefined, dawnShowing(() => []), /NVIDIA GPU.*libvulkan1/],
  [
    'needs a newer libstdc++',
    undefined,
    () => {
      throw new Error("/lib64/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by x)");
    },
    /libstdc\+\+ is too old.*simd ran instead.*gpu-node\.sh/,
  ],
  [
    'is on a system that Dawn is not built for',
    undefined,
    () => {
      throw new Error("Cannot find module 'webgpu/dist/win32-arm64.dawn.node'");
    },
    /has no build for/,
  ],
])('auto says so, for a large job, when the GPU %s', async (_, ids, create, message) => {
  const { auto } = await onThreeCards(ids, create);
  expect(await auto(Infinity)).toMatchObject({
    engine: { name: 'simd' },
    warnings: [{ code: 'gpu-unavailable', message: expect.stringMatching(message) }],
  });
  expect((await auto(0)).warnings).toEqual([]);
});

test('auto takes the CPU without a word when the GPUs are hidden on purpose', async () => {
  const { auto } = await onThreeCards('', dawnShowing(minorsByProfile));
  expect(await auto(Infinity)).toMatchObject({ engine: { name: 'simd' }, warnings: [] });
});

test.each([
  ['x86_64', 'x64'],
  ['aarch64', 'arm64'],
])('gpu-node.sh brings the glibc that Dawn needs on %s', (machine, arch) => {
  const dawn = readFileSync(`node_modules/webgpu/dist/linux-${arch}.dawn.node`, 'latin1');
  const needed = Array.from(dawn.matchAll(/GLIBC_2\.(\d+)/g), ([, minor]) => Number(minor));
  const script = readFileSync('examples/gpu-node.sh', 'utf8');
  const brought = Number(new RegExp(`${machine}\\) version=2\\.(\\d+)`).exec(script)[1]);
  expect(needed).not.toEqual([]);
  expect(brought).toBeGreaterThanOrEqual(Math.max(...needed));
});
