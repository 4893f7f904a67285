import { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { RUN_RULES } from '../../src/options/fit.js';
import { MODEL_RULES } from '../../src/options/model.js';
import { addFitCommand } from '../../src/cli/commands/fit.js';
import { fit } from '../../src/index.js';
import { condorcet, flowed, scratchFolder } from '../support/command.js';

const scratch = scratchFolder();
const MEDICAL = 'examples/medical.csv';
const SHORT = ['--chains', '8', '--warmup', '100', '--draws', '20', '--seed', '1'];

const widest = (text) => Math.max(...text.split('\n').map((line) => line.length));

describe.concurrent('condorcet fit', () => {
  it("has a flag for each of the library's options", () => {
    const program = new Command();
    addFitCommand(program, new AbortController().signal);
    const flags = program.commands[0].options.map((option) => option.attributeName());
    const options = Object.keys({ ...RUN_RULES, ...MODEL_RULES });
    expect(options.filter((name) => !flags.includes(name))).toEqual([
      'signal',
      'stop',
      'onProgress',
    ]);
  });

  it('prints what the library returns, and warns on standard error', async () => {
    const flags = [
      '--model',
      'gcm2d',
      '--base-rate',
      '.4',
      '--ability-prior',
      '2,3',
      '--no-checks',
    ];
    const { status, stdout, stderr } = await condorcet([
      'fit',
      MEDICAL,
      ...SHORT,
      ...flags,
      '--json',
    ]);
    const result = await fit(MEDICAL, {
      ...{ chains: 8, warmup: 100, draws: 20, seed: 1 },
      ...{ model: 'gcm2d', baseRate: 0.4, abilityPrior: [2, 3], checks: false },
    });
    expect(JSON.parse(stdout)).toEqual({ ...result, seconds: expect.any(Object) });
    expect(result.convergence.converged).toBe(false);
    expect(stderr).toBe(result.warnings.map(({ message }) => `warning: ${message}\n`).join(''));
    expect(status).toBe(0);
  });

  it('summarises a good run in 80 columns', async () => {
    const { status, stdout, stderr } = await condorcet(['fit', MEDICAL, '--seed', '1', '--strict']);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(widest(stdout)).toBeLessThanOrEqual(80);
    expect(stdout.match(/^ {2}item\d+ +[01] +>?0\.\d{3} /gm)).toHaveLength(33);
    expect(stdout).toMatch(/professor +0\.\d\d +0\.\d\d to \d\.\d\d +0\.\d\d +33\n/);
    for (const phrase of [
      /3 respondents, 33 items, 99 responses/,
      /"1" counts as Yes/,
      /Converged/,
      /Chains 256, from 16 starting points/,
      /nested 1\.\d{3}; split 1\.\d{3}/,
      /dies out by a lag of \d+/,
      /Engine simd on .* Seed 1 Time \d/,
      /Bias is the chance/,
    ])
      expect(flowed(stdout)).toMatch(phrase);
  });

  it('puts modes before the key, and gives status 3 under --strict', async () => {
    const words = ['fit', 'examples/two-camps.csv', '--chains', '32', '--superchain-size', '1'];
    const { status, stdout } = await condorcet([...words, '--seed', '1', '--strict']);
    expect(status).toBe(3);
    expect(widest(stdout)).toBeLessThanOrEqual(80);
    const beforeKey = flowed(stdout.slice(0, stdout.indexOf('\nAnswer key')));
    expect(beforeKey).toMatch(/share of chains is not a posterior probability/);
    expect(beforeKey).toMatch(/Camp (a\d+, ){19}a\d+ /);
    expect(beforeKey).toMatch(/Camp (b\d+, ){19}b\d+ /);
    expect(beforeKey).toMatch(/differ on \d+ items/);
  });

  it('cuts long tables, and drops explanations under --quiet', async () => {
    const out = scratch('long.csv');
    await condorcet(['simulate', '--respondents', '30', '--items', '70', '--out', out]);
    const { stdout } = await condorcet(['fit', out, ...SHORT, '--quiet']);
    expect(stdout).toContain('60 more not shown; --json has them all.');
    expect(stdout).toContain('20 more not shown; --json has them all.');
    expect(stdout).not.toContain('Bias is the chance');
  });

  it('reads standard input, and survives odd ids and labels', async () => {
    const input = `id,q1,"q\n2",${'長'.repeat(70)}\n山田,はい,いいえ,はい\n\u202eb\u009b,はい,はい,いいえ\n`;
    const { status, stdout } = await condorcet(['fit', '-', ...SHORT, '--yes', 'はい'], { input });
    expect(status).toBe(0);
    expect(stdout).toContain('"はい" counts as Yes');
    expect(stdout).not.toMatch(/[\u202e\u009b]/);
    expect(widest(stdout.replace(/[\u3040-\u9fff]/g, '..'))).toBeLessThanOrEqual(80);
  });
});
