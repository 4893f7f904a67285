import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compare } from '../../src/index.js';
import { condorcet, expectRefusal, flowed } from '../support/command.js';

const MEDICAL = 'examples/medical.csv';
const SHORT = ['--seed', '1', '--chains', '4', '--draws', '50'];

describe.concurrent('condorcet compare', () => {
  it('prints the choice and the tables, and warns of short runs', async () => {
    const { status, stdout, stderr } = await condorcet(['compare', MEDICAL, ...SHORT]);
    expect(status).toBe(0);
    expect(flowed(stdout)).toMatch(/Which model to use .*LOO.*did not converge/);
    for (const title of ['LOO', 'WAIC', 'DIC', 'Overall p'])
      expect(stdout).toMatch(new RegExp(`Model .* ${title} .*\n(  gcm.*\n){4}`));
    expect(stderr).toMatch(/warning: gcm.*Not converged/);
  });

  it('prints what the library returns, and exits with 3 under --strict', async () => {
    const words = ['compare', '-', '--models', 'gcm1, gcm2d', '--json', '--strict', ...SHORT];
    const { status, stdout } = await condorcet(words, { input: readFileSync(MEDICAL) });
    const options = { models: ['gcm1', 'gcm2d'], seed: 1, chains: 4, draws: 50 };
    const { choice, models } = await compare(MEDICAL, options);
    expect(JSON.parse(stdout)).toMatchObject({ choice, models });
    expect(status).toBe(3);
  });

  it('points from --model to --models', async () => {
    expectRefusal(await condorcet(['compare', MEDICAL, '--model', 'gcm1']), /mean --models/);
  });
});
