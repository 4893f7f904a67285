import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { fit, resume } from '../../src/index.js';
import { estimatesOf, filesIn, flagsOf, MEDICAL, SMALL, timeless } from '../store/support.js';
import { COMMAND, condorcet, expectRefusal, scratchFolder, start } from '../support/command.js';

const at = scratchFolder();
const LONG = { ...SMALL, draws: 100, thin: 150 };
const manifest = (out) =>
  existsSync(`${out}/run.json`) ? readFileSync(`${out}/run.json`, 'utf8') : '';

/** Starts a command, and waits until it has saved a checkpoint, or has ended. */
async function saving(words, out) {
  const before = manifest(out);
  const running = start(words);
  while (manifest(out) === before && running.child.exitCode === null) await sleep(5);
  return running;
}

test('a run that is killed, and interrupted, ends as one left alone does', async () => {
  const out = at('killed run');
  for (const words of [
    ['fit', MEDICAL, ...flagsOf({ ...LONG, out })],
    ['resume', out],
  ]) {
    const { child, ended } = await saving(words, out);
    child.kill('SIGKILL');
    await ended;
  }
  expect(JSON.parse(manifest(out)).stoppedBy).toBeNull();
  const { child, ended } = await saving(['resume', out, '--draws', '100'], out);
  child.kill('SIGTERM');
  expect(await ended).toEqual({
    status: 143,
    stdout: '',
    stderr: `Stopped, and saved. To go on: condorcet resume '${out}'\n`,
  });

  const [{ stdout }, alone] = await Promise.all([
    condorcet(['resume', out, '--json']),
    fit(MEDICAL, LONG),
  ]);
  expect(timeless(JSON.parse(stdout))).toEqual(timeless(alone));
  expect(readdirSync(out).filter((name) => /lock|part/.test(name))).toEqual([]);
});

test('a run has one writer, whom Ctrl-C stops', async () => {
  const out = at('busy');
  const { child, ended } = await saving(
    ['fit', MEDICAL, ...flagsOf({ ...LONG, thin: 1e6, out })],
    out,
  );
  const refusal = await resume(out).catch((error) => error.message);
  child.kill('SIGINT');
  expect(refusal).toContain(`is being written by process ${child.pid}`);
  expect(await ended).toMatchObject({ status: 130, stderr: expect.stringContaining('resume') });
});

test.skipIf(process.platform === 'win32')(
  'a write that fails leaves the last checkpoint good',
  async () => {
    const out = at('full');
    await fit(MEDICAL, { ...SMALL, checks: false, out });
    const results = filesIn(`${out}/draws.zarr`);
    const limited = ['-c', 'ulimit -f 200; exec "$@"', 'sh', process.execPath, COMMAND];
    expectRefusal(
      spawnSync('sh', [...limited, 'resume', out, '--draws', '300'], { encoding: 'utf8' }),
      /limit on its size. Its last checkpoint is good/,
    );
    expect(filesIn(`${out}/draws.zarr`)).toEqual(results);
    expect(readdirSync(`${out}/state`).filter((name) => /part$/.test(name))).toEqual([]);
    expect(estimatesOf(await resume(out))).toEqual(
      estimatesOf(await fit(MEDICAL, { ...SMALL, checks: false, draws: 300 })),
    );
  },
);

test('merge describes the model of its shards, and export writes to a pipe', async () => {
  for (const shard of [1, 2])
    await fit(MEDICAL, {
      ...SMALL,
      checks: false,
      baseRate: 0.4,
      shard: `${shard}/2`,
      out: at(`part-${shard}`),
    });
  const merged = await condorcet([
    'merge',
    at('part-1'),
    at('part-2'),
    '--out',
    at('all'),
    '--strict',
  ]);
  expect(merged).toMatchObject({ status: 3, stdout: expect.stringContaining('fixed at 0.4') });
  const { stdout } = await condorcet(['export', at('part-2'), '--out', '-']);
  expect(stdout).toMatch(/^\.chain,.*key\[33\],deviance,lp__\n5,1,0\./);
});

test('a slow save outlasts the grace that a signal gives', async () => {
  const script = `
    import { patiently, runToExit } from './dist/src/cli/exit.js';
    await runToExit(async () => {
      const saving = new Promise((done) => setTimeout(done, 3500));
      process.kill(process.pid, 'SIGTERM');
      await patiently(saving, () => true);
      console.log('saved');
    });`;
  const { ended } = start([script], { node: ['--input-type=module'], command: '-e' });
  expect(await ended).toMatchObject({ status: 143, stdout: 'saved\n' });
});

test('a Ctrl-C that a wrapper repeats is one, and a later one stops at once', async () => {
  // The echo comes while the thread is busy, as it is when it samples.
  const script = `
    import { setTimeout as sleep } from 'node:timers/promises';
    import { patiently, runToExit } from './dist/src/cli/exit.js';
    await runToExit((signal) => patiently((async () => {
      process.kill(process.pid, 'SIGINT');
      while (!signal.aborted) await sleep(1);
      process.kill(process.pid, 'SIGINT');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
      await sleep(100);
      console.log('saving');
      process.kill(process.pid, 'SIGINT');
      await sleep(10_000);
      console.log('saved');
    })(), () => true));`;
  const { ended } = start([script], { node: ['--input-type=module'], command: '-e' });
  expect(await ended).toMatchObject({ status: 130, stdout: 'saving\n' });
});

test
  .skipIf(process.platform === 'win32')
  .each([
    [['fit', MEDICAL, ...flagsOf(SMALL), '--json']],
    [['simulate', '--respondents', '100', '--items', '100', '--out', '-']],
    [['fit', '--help']],
  ])('a short write to standard output is status 2: %j', (words) => {
  const limited = ['-c', 'ulimit -f 4; exec "$@" > "$0"', at('short'), process.execPath, COMMAND];
  expectRefusal(
    spawnSync('sh', [...limited, ...words], { encoding: 'utf8' }),
    /Cannot write standard output: a file would pass the limit/,
  );
});
