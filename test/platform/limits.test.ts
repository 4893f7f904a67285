import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { assetUrl } from '../../src/platform/assets.js';
import { readLimits } from '../../src/platform/limits.js';
import { COMMAND, condorcet, scratchFolder } from '../support/command.js';
import { systemAt } from '../support/system.js';

const scratch = scratchFolder();

test.each([
  ['a system without control groups', {}, Infinity, Infinity],
  [
    "version 2, with the limits on a step's parents",
    {
      'proc/self/cgroup': '0::/slurm/job_7/step_0',
      'sys/fs/cgroup/slurm/memory.max': 9000,
      'sys/fs/cgroup/slurm/cpu.max': '150000 100000',
      'sys/fs/cgroup/slurm/job_7/memory.max': 4000,
      'sys/fs/cgroup/slurm/job_7/step_0/memory.max': 'max',
      'sys/fs/cgroup/slurm/job_7/step_0/cpu.max': 'max 100000',
      'sys/fs/cgroup/slurm/job_8/memory.max': 1000,
    },
    4000,
    1.5,
  ],
  [
    'version 1, in a container that sees only its own group',
    {
      'proc/self/cgroup': '5:cpuset:/\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/',
      'sys/fs/cgroup/memory/memory.limit_in_bytes': 2000,
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': 200000,
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': 50000,
    },
    2000,
    4,
  ],
  [
    'version 1, without a quota',
    {
      'proc/self/cgroup': '1:cpu:/',
      'sys/fs/cgroup/cpu/cpu.cfs_quota_us': -1,
      'sys/fs/cgroup/cpu/cpu.cfs_period_us': 100000,
    },
    Infinity,
    Infinity,
  ],
])('reads the limits of %s', (name, files, memoryBytes, cores) => {
  expect(readLimits(systemAt(scratch(name), files))).toEqual({
    memoryBytes,
    cores,
    addressBytes: Infinity,
  });
});

describe.skipIf(process.platform !== 'linux')('under ulimit -v', () => {
  const limited = (gigabytes, ...words) => [
    'sh',
    ['-c', `ulimit -v ${gigabytes * 2 ** 20} && exec "$@"`, 'sh', process.execPath, ...words],
    { encoding: 'utf8' },
  ];
  const fit = ['fit', 'examples/medical.csv', '--seed', '1', '--chains', '16', '--threads', '8'];

  test.each([
    [8, 'simd'],
    [32, 'gpujs:webasm'],
  ])('of %i GB, %s gives what it gives without', async (gigabytes, engine) => {
    const words = [...fit, '--engine', engine, '--warmup', '20', '--draws', '20', '--json'];
    const { status, stdout, stderr } = spawnSync(...limited(gigabytes, COMMAND, ...words));
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout).items).toEqual(JSON.parse((await condorcet(words)).stdout).items);
  });

  test.each([
    ['SIGTERM', [143, null]],
    ['SIGKILL', [null, 'SIGKILL']],
  ])('%s still ends the fit', async (signal, ending) => {
    const words = [...fit, '--draws', '100', '--thin', '1000000', '--out', scratch(signal)];
    const child = spawn(...limited(8, COMMAND, ...words));
    await vi.waitUntil(() => existsSync(scratch(signal, 'run.json')), 60_000);
    child.kill(signal);
    // The pipes close only once the restarted process has gone too.
    expect(await once(child, 'close')).toEqual(ending);
  });

  test('the library names flags that make it work', () => {
    const script = `
      const { fit } = await import('${assetUrl('dist/src/index.js').href}');
      await fit('examples/medical.csv', { chains: 4, draws: 10 }).catch(({ message }) => console.log(message));`;
    const run = (...flags) =>
      spawnSync(...limited(8, ...flags, '--input-type=module', '--eval', script));
    const [, flags] = /ulimit -v.* start Node.js with "(.*)"\.\n/.exec(run().stdout);
    expect(run(...flags.split(' '))).toMatchObject({ status: 0, stdout: '' });
  });
});
