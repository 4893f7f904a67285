/** The runs in test/fixtures/runs are never made again: every release must open them as they are. */
import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHAINS_VERSION } from '../../src/analysis/settings.js';
import { compare, exportDraws, fit, report, resume } from '../../src/index.js';
import { scratchFolder } from '../support/command.js';
import { MEDICAL, QUIZ } from './support.js';

const at = scratchFolder();
const FIXTURES = 'test/fixtures/runs';
const COMMON = { seed: 1, chains: 4, superchainSize: 2, warmup: 20, draws: 12 };

/** By their folders' names, the responses and options that made them. */
const RUNS = {
  'format-1-simd': [MEDICAL, { ...COMMON, baseRatePrior: [2, 2], truth: { item1: 1, item2: 0 } }],
  'format-1-gpujs': [MEDICAL, { ...COMMON, anchor: 'item1', order: ['professor', 'actor'] }],
  'format-1-extended': [
    QUIZ,
    {
      ...COMMON,
      cultures: 2,
      multipleChoice: true,
      choices: 'seen',
      dontKnow: '?',
      hierarchical: true,
    },
  ],
};

/** Later releases may add to a result, and may round its last digits differently. */
function roughly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 5);
  if (Array.isArray(value)) return value.map(roughly);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, roughly(each)]));
}

test.each(Object.entries(RUNS))('%s opens whole, and goes on', async (name, [source, options]) => {
  cpSync(`${FIXTURES}/${name}`, at(name), { recursive: true });
  const { data, model, seed, engine, baseRate, cultures, score, convergence } = JSON.parse(
    readFileSync(at(name, 'summary.json'), 'utf8'),
  );
  const { chains, warmup, draws, maxRhat, acceptance } = convergence;
  expect(await resume(at(name))).toMatchObject(
    roughly({
      data,
      model,
      seed,
      engine,
      baseRate,
      cultures,
      score,
      convergence: { chains, warmup, draws, maxRhat, acceptance },
    }),
  );
  expect(readFileSync((await report(at(name))).out, 'utf8')).toContain('Findings');
  expect(await exportDraws(at(name), { out: at('draws.csv') })).toMatchObject({ rows: 48 });

  // If this fails, the sampler has changed: raise CHAINS_VERSION, and add new runs beside these.
  const extending = resume(at(name), { draws: 20 });
  if (CHAINS_VERSION > 1) return expect(extending).rejects.toThrow(/samples differently/);
  expect((await extending).items).toEqual((await fit(source, { ...options, draws: 20 })).items);
});

test('a run by another method is compared and reported', async () => {
  const copies = ['first', 'second'].map((name) => at(name));
  for (const copy of copies) cpSync(`${FIXTURES}/format-1-smc`, copy, { recursive: true });
  const { filter } = JSON.parse(readFileSync(at('first', 'summary.json'), 'utf8'));
  const { models } = await compare(copies);
  expect(models.map((each) => each.logEvidence)).toEqual([filter.logEvidence, filter.logEvidence]);
  expect(readFileSync((await report(copies[0])).out, 'utf8')).toContain('professor');
});

test('a comparison is reported', async () => {
  const { out } = await report(`${FIXTURES}/format-1-comparison`, { out: at('comparison.html') });
  expect(readFileSync(out, 'utf8')).toContain('gcm2d');
});
