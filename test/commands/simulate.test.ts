import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { NO_ANSWER, readAnswers } from '../../src/data/answers.js';
import { forEachInLine } from '../../src/data/responses.js';
import { fit, InputError, readResponses, simulate } from '../../src/index.js';
import { scratchFolder } from '../support/command.js';

const scratch = scratchFolder();

function cellsOf({ respondents, items, labels, byRespondent }) {
  const cells = [];
  respondents.forEach((id, line) => {
    forEachInLine(byRespondent, line, (item, label) =>
      cells.push(`${id} ${items[item]} ${labels[label]}`),
    );
  });
  return cells.sort();
}

describe('simulate', () => {
  it.each([
    [1, 1, 1],
    [1, 7, 1],
    [7, 1, 1],
    [2, 2, 1],
    [3, 3, 0.9],
    [200, 101, 1],
    [300, 200, 0.3],
    [50, 400, 0.01],
  ])('writes %i × %i at density %d so that it reads back', async (respondents, items, density) => {
    const [out, truth] = [scratch('data.csv'), scratch('truth.csv')];
    const files = { out, truth, force: true };
    const result = await simulate({ respondents, items, density, seed: 1, ...files });
    const read = await readResponses(out);
    expect(read.source.files[0].layout).toBe(density < 1 ? 'long' : 'wide');
    expect(read.count).toBe(result.data.responses);
    expect(cellsOf(read)).toEqual(cellsOf(result.responses));

    const answers = await readAnswers(truth, result.responses);
    expect(answers).not.toContain(NO_ANSWER);
    expect(Array.from(answers, String)).toEqual(result.items.map(({ answer }) => answer));
    const warned = result.warnings.some(({ code }) => code === 'empty-items');
    expect(warned).toBe(read.items.length < items);
  });

  it.each(['gcm3', 'gcm2g', 'gcm2d', 'gcm1'])(
    'draws %s from the parameters it reports',
    async (model) => {
      const result = await simulate({ respondents: 300, items: 200, density: 0.5, model, seed: 1 });
      expect(result.respondents[0].bias === null).toBe(['gcm2g', 'gcm1'].includes(model));
      expect(result.items[0].difficulty === null).toBe(['gcm2d', 'gcm1'].includes(model));
      expect(Math.abs(result.data.responses - 30_000)).toBeLessThan(4 * Math.sqrt(60_000 / 4));

      // Within each fifth of the chance of Yes, the count of Yes is a sum of Bernoulli draws.
      const bins = Array.from({ length: 5 }, () => ({ excess: 0, variance: 0 }));
      result.respondents.forEach(({ ability, bias }, respondent) => {
        forEachInLine(result.responses.byRespondent, respondent, (item, label) => {
          const { answer, difficulty } = result.items[item];
          const hardness = difficulty ?? 0.5;
          const knows =
            (ability * (1 - hardness)) / (ability * (1 - hardness) + hardness * (1 - ability));
          const chance = knows * Number(answer) + (1 - knows) * (bias ?? 0.5);
          const bin = bins[Math.floor(5 * chance)];
          bin.excess += label - chance;
          bin.variance += chance * (1 - chance);
        });
      });
      for (const { excess, variance } of bins)
        expect(Math.abs(excess)).toBeLessThan(4 * Math.sqrt(variance));
    },
  );

  it('follows the base rate and the priors', async () => {
    const size = { respondents: 2000, items: 2000, density: 0.001, seed: 1 };
    const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
    const { items, respondents } = await simulate({ ...size, baseRate: 0.2, abilityPrior: [8, 2] });
    // Their standard deviations are 0.4 and 0.12.
    expect(Math.abs(mean(items.map(({ answer }) => +answer)) - 0.2)).toBeLessThan(
      (4 * 0.4) / Math.sqrt(2000),
    );
    expect(Math.abs(mean(respondents.map(({ ability }) => ability)) - 0.8)).toBeLessThan(
      (4 * 0.12) / Math.sqrt(2000),
    );
    expect((await simulate(size)).baseRate).toBe(0.5);
    expect((await simulate({ ...size, baseRatePrior: [9000, 1000] })).baseRate).toBeCloseTo(0.9, 1);
  });

  it('costs by the responses, not by the cells', async () => {
    const { data } = await simulate({ respondents: 70_000, items: 70_000, density: 1e-6, seed: 1 });
    expect(Math.abs(data.responses - 4900)).toBeLessThan(4 * 70);
  });

  it('hands its responses to fit, and keeps them out of the JSON', async () => {
    const simulated = await simulate({ respondents: 10, items: 20, seed: 1 });
    expect(Object.keys(simulated)).not.toContain('responses');
    const { data } = await fit(simulated.responses, { chains: 4, warmup: 10, draws: 10 });
    expect(data).toMatchObject(simulated.data);
  });

  it('leaves the files as they were when it is stopped', async () => {
    mkdirSync(scratch('stopped'));
    const [out, truth] = [scratch('stopped/data.csv'), scratch('stopped/truth.csv')];
    writeFileSync(out, 'earlier');
    const stop = new AbortController();
    const onProgress = () => stop.abort(new Error('enough'));
    await expect(
      simulate({
        respondents: 500,
        items: 500,
        out,
        truth,
        force: true,
        signal: stop.signal,
        onProgress,
      }),
    ).rejects.toThrow('enough');
    expect(readdirSync(scratch('stopped'))).toEqual(['data.csv']);
    expect(readFileSync(out, 'utf8')).toBe('earlier');
  });

  it('writes through a link', async () => {
    writeFileSync(scratch('target.csv'), '');
    symlinkSync(scratch('target.csv'), scratch('link.csv'));
    await simulate({ respondents: 2, items: 2, out: scratch('link.csv') });
    expect(readFileSync(scratch('target.csv'), 'utf8')).toMatch(/^respondent,item1,item2\n/);
  });

  it.each([
    [{ items: undefined }, /both `respondents` and `items`/],
    [{ density: 1.5 }, /`density` must be/],
    [{ density: 1e-12 }, /Not one response/],
    [{ respondents: 1e6, items: 1e6 }, /the limit is/],
    [{ chains: 4 }, /no option "chains"/],
    [{ out: scratch('data.xlsx') }, /plain CSV/],
    [{ out: scratch('same.csv'), truth: `${scratch()}/./same.csv` }, /a file of its own/],
    [{ out: scratch('absent/data.csv') }, /no such folder/],
    [{ out: scratch() }, /is a folder/],
  ])('refuses bad options, case %#', async (options, message) => {
    const attempt = simulate({ respondents: 3, items: 3, seed: 1, ...options });
    await expect(attempt).rejects.toThrow(InputError);
    await expect(attempt).rejects.toThrow(message);
  });
});
