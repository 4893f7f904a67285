import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { simulate } from '../../src/index.js';
import { condorcet, scratchFolder } from '../support/command.js';

const scratch = scratchFolder();
const SIZE = ['simulate', '--respondents', '12', '--items', '9'];

describe.concurrent('condorcet simulate', () => {
  it('prints what the library returns', async () => {
    const [out, truth] = [scratch('data.csv'), scratch('truth.csv')];
    const flags = ['--density', '.8', '--model', 'gcm2g', '--base-rate', 'learn', '--seed', '7'];
    const { stdout } = await condorcet([
      ...SIZE,
      ...flags,
      '--out',
      out,
      '--truth',
      truth,
      '--json',
    ]);
    const options = { density: 0.8, model: 'gcm2g', baseRate: 'learn', seed: 7, out, truth };
    expect(JSON.parse(stdout)).toEqual(await simulate({ respondents: 12, items: 9, ...options }));
  });

  it('keeps standard output for the data, and reports a seed that repeats it', async () => {
    const { status, stdout, stderr } = await condorcet([...SIZE, '--out', '-']);
    expect(status).toBe(0);
    const [, seed] = /Seed +(\d+)/.exec(stderr);
    await simulate({ respondents: 12, items: 9, seed, out: scratch('again.csv') });
    expect(stdout).toBe(readFileSync(scratch('again.csv'), 'utf8'));
  });
});
