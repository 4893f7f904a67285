import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { COMMAND, condorcet, expectRefusal, scratchFolder, start } from '../support/command.js';

const scratch = scratchFolder();
const MEDICAL = 'examples/medical.csv';
const simulation = (respondents, out) => [
  'simulate',
  '--respondents',
  respondents,
  '--items',
  '30',
  '--out',
  out,
];

describe.concurrent('usage', () => {
  it('prints the version', async () => {
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(await condorcet(['--version'])).toEqual({
      status: 0,
      stdout: `${version}\n`,
      stderr: '',
    });
  });

  const commands = 'fit compare consensus resume merge export report simulate bench devices';

  it.each(commands.split(' '))('gives an example in the help of %s', async (name) => {
    const { status, stdout } = await condorcet([name, '--help']);
    expect(status).toBe(0);
    expect(stdout).toMatch(new RegExp(`Examples?:\n  condorcet ${name}`));
  });

  it.each([
    [[], /Name a command/],
    [['fot'], /Unknown command 'fot'\. Did you mean fit\?/],
    [['fit'], /Missing required argument/],
    [['fit', MEDICAL, '--chain', '4'], /Did you mean --chains\?/],
    [['fit', MEDICAL, '--chains', ''], /--chains.*Write a number/],
    [['fit', MEDICAL, '--chains', '0'], /--chains must be a whole number from 1/],
    [['fit', MEDICAL, '--bias-prior', '2,x'], /--bias-prior.*two numbers/],
    [['fit', 'no\n\u001b[2Jfile', '--json'], /Cannot read no \\u001b\[2Jfile/],
    [[...simulation('5', '-'), '--json'], /--json needs standard output/],
  ])('refuses %j with one message', async (words, message) => {
    expectRefusal(await condorcet(words), message);
  });

  it('reads standard input only once', async () => {
    const input = readFileSync(MEDICAL);
    expectRefusal(await condorcet(['fit', '-', '--truth', '-'], { input }), /been read already/);
  });
});

describe.concurrent('failures', () => {
  /** Runs a command that throws, by way of the real exit. */
  function failWith(name, error) {
    const module = (path) => JSON.stringify(new URL(path, pathToFileURL(COMMAND)));
    writeFileSync(
      scratch(name),
      `import { runToExit } from ${module('exit.js')};
       import { DeviceError } from ${module('../platform/errors.js')};
       await runToExit(async () => { throw ${error}; });`,
    );
    return condorcet([], { command: scratch(name) });
  }

  it('gives status 1 and the message alone when a device fails', async () => {
    expect(await failWith('device.mjs', 'new DeviceError("The GPU was lost.")')).toEqual({
      status: 1,
      stdout: '',
      stderr: 'error: The GPU was lost.\n',
    });
  });

  it('gives status 1 and the trace for a bug', async () => {
    const { status, stderr } = await failWith('bug.mjs', 'new RangeError("oops")');
    expect(status).toBe(1);
    expect(stderr).toMatch(/Please report it.*\nRangeError: oops\n +at /);
  });
});

describe.concurrent('pipes', () => {
  it('is quiet when the reader leaves early', async () => {
    const { child, ended } = start([...simulation('20000', scratch('early.csv')), '--json']);
    await once(child.stdout, 'data');
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: '' });
  });

  it('is quiet when the reader of simulated data leaves early, and writes the truth', async () => {
    const { child, ended } = start([...simulation('90000', '-'), '--truth', scratch('truth.csv')]);
    await once(child.stdout, 'data');
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: '' });
    expect(readFileSync(scratch('truth.csv'), 'utf8')).toMatch(/\nitem30,[01]\n$/);
  });

  it('gives a slow reader everything', async () => {
    const { child, ended } = start([...simulation('5000', scratch('slow.csv')), '--json']);
    await once(child.stdout, 'data');
    child.stdout.pause();
    await setTimeout(300);
    child.stdout.resume();
    expect(JSON.parse((await ended).stdout).respondents).toHaveLength(5000);
  });
});

describe.concurrent('signals', () => {
  it('stops a fit on SIGINT, with status 130', async () => {
    // The fit has its handlers by the time it says this.
    const announce =
      'process.on("newListener", (name) => name === "SIGTERM" && console.error("up"))';
    // For a job this long `auto` would look for a GPU, and a driver may write to standard error.
    const { child, ended } = start(
      ['fit', MEDICAL, '--engine', 'simd', '--warmup', '90000000', '--draws', '10'],
      {
        node: ['--import', `data:text/javascript,${announce}`],
      },
    );
    await once(child.stderr, 'data');
    await setTimeout(500);
    child.kill('SIGINT');
    expect(await ended).toEqual({ status: 130, stdout: '', stderr: 'up\n' });
  });

  it('stops a simulation on SIGTERM, with status 143, and leaves no file', async () => {
    const files = () => readdirSync(scratch()).filter((name) => name.startsWith('stopped'));
    const { child, ended } = start([
      'simulate',
      '--respondents',
      '9000',
      '--items',
      '9000',
      '--out',
      scratch('stopped.csv'),
    ]);
    while (files().length === 0 && child.exitCode === null) await setTimeout(10);
    child.kill('SIGTERM');
    expect(await ended).toEqual({ status: 143, stdout: '', stderr: '' });
    expect(files()).toEqual([]);
  });
});
