import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare } from '../../src/commands/compare/compare.js';
import { fit, runFit } from '../../src/commands/fit.js';
import { variableNamed } from '../../src/models/model.js';
import { InputError } from '../../src/platform/errors.js';
import { hasAdapter } from '../support/adapter.js';
import { condorcet, expectRefusal, flowed, scratchFolder } from '../support/command.js';
import { drawsOf, mean } from '../support/models.js';

const MEDICAL = 'examples/medical.csv';
const JUDGES = ['professor', 'actor', 'student'];
const ITEMS = Array.from({ length: 33 }, (_, item) => `item${item + 1}`);
const brief = { seed: 1, chains: 8, warmup: 30, draws: 20, threads: 1, checks: false };

const inScratch = scratchFolder();
function fileOf(name, text) {
  writeFileSync(inScratch(name), text);
  return inScratch(name);
}
const all = (ids, value) => Object.fromEntries(ids.map((id) => [id, value]));
const codes = (result) => result.warnings.map(({ code }) => code);

test.each([
  [{ anchor: 'item99' }, /--anchor names "item99", and the responses have no such item/],
  [{ model: 'gcm1', anchor: 'item99' }, /--anchor names "item99"/],
  [{ order: ['actor', 'dean', 'nurse'] }, /--order names "dean", "nurse".*"professor", "actor"/],
  [{ order: ['actor'] }, /--order must be the ids of two or more respondents/],
  [{ order: ['actor', 'student', 'Actor'] }, /--order names "actor" twice/],
  [{ fixBias: ['item1'] }, /--fix-bias names "item1", and the responses have no such respondent/],
  [{ known: { item1: 1, item99: 0 } }, /--known has 1 item that the responses do not: "item99"/],
  [{ known: { item1: 'maybe' } }, /"maybe" is not one of the labels/],
  [{ priors: { ability: { dean: 0.5 } } }, /"ability" in --priors names "dean"/],
  [{ priors: { key: { actor: 0.5 } } }, /"key" in --priors names "actor"/],
  [{ priors: { abilities: {} } }, /has a section "abilities". The sections are: ability, bias/],
  [{ priors: { bias: [2, 2] } }, /"bias" must be an object of ids/],
  [{ priors: { bias: new Map([['actor', 0.2]]) } }, /"bias" must be an object of ids/],
  [{ priors: { ability: { actor: 1 } } }, /the ability of "actor" is 1\. It must be a Beta prior/],
  [{ priors: { ability: { actor: [2, 0] } } }, /the ability of "actor" is \[2,0\]/],
  [{ priors: { key: { item1: 1 } } }, /the key of "item1" is 1.*--known/],
  [
    { anchor: 'item2', priors: { difficulty: { item2: 0.3 } } },
    /difficulty of "item2" is fixed at 0.5 by --anchor, and fixed at 0.3 by --priors/,
  ],
  [
    { fixBias: ['actor'], priors: { bias: { actor: [2, 3] } } },
    /bias of "actor" is fixed at 0.5 by --fix-bias, and given a Beta\(2, 3\) prior/,
  ],
  [
    { model: 'gcm2g', priors: { bias: { actor: 0.7 } } },
    /bias of "actor" is fixed at 0.5 by --model gcm2g, and fixed at 0.7/,
  ],
  [
    { order: JUDGES, priors: { ability: { professor: 0.4, student: 0.4 } } },
    /--order puts "professor" above "student", but --priors fixes their abilities at 0.4 and 0.4/,
  ],
  [{ known: { item1: 1 }, truth: { item1: 1 } }, /--known gives every item of --truth/],
])('%j is refused before any sampling', async (options, message) => {
  const phases = [];
  const onProgress = ({ phase }) => phases.push(phase);
  const error = await fit(MEDICAL, { ...brief, ...options, onProgress }).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(phases.filter((phase) => phase !== 'reading')).toEqual([]);
});

test('auto takes simd for a small job', async () => {
  expect((await fit(MEDICAL, { ...brief, anchor: 'item1' })).engine.name).toBe('simd');
});

test.skipIf(!hasAdapter)('webgpu keeps an order, an anchor and a known answer', async () => {
  const constraints = { order: JUDGES, anchor: 'item1', known: { item2: 0 } };
  const { chains } = await runFit(MEDICAL, { ...brief, ...constraints, engine: 'webgpu' });
  const [{ model }, { blocks }] = [chains, chains.run.sample];
  const drawsFor = (name, unit) =>
    drawsOf(blocks, 'reals', variableNamed(model.reals, name).offset + unit);
  const [first, second, third] = JUDGES.map((id) =>
    drawsFor('ability', model.data.respondents.indexOf(id)),
  );
  expect(new Set(second).size).toBeGreaterThan(brief.chains);
  expect(second.every((value, at) => first[at] >= value && value >= third[at])).toBe(true);
  expect(new Set(drawsFor('difficulty', 0))).toEqual(new Set([0.5]));
  expect(new Set(drawsOf(blocks, 'categories', 1))).toEqual(new Set([0]));
});

describe('fixed parameters', () => {
  const enough = { ...brief, chains: 16, warmup: 100, draws: 1500 };

  test.each(['adaptive', 'uniform'])('leave the verdict alone, under %s', async (sampler) => {
    // 38 of 39 parameters.
    const priors = {
      ability: all(JUDGES.slice(1), 0.1),
      bias: all(JUDGES, 0.3),
      difficulty: all(ITEMS, 0.7),
    };
    const options = { ...enough, sampler, baseRate: 0.5, priors };
    const {
      result,
      chains: { run },
    } = await runFit(MEDICAL, options);
    expect(result.respondents[1].ability).toMatchObject({
      ...{ mean: 0.1, sd: 0, lower: 0.1, median: 0.1, upper: 0.1 },
      ...{ mcse: null, rhat: null, nestedRhat: null, essBulk: null, essTail: null },
    });
    const { converged, stuckChains, acceptance, maxRhat, chainTable } = result.convergence;
    expect({ converged, stuckChains }).toEqual({ converged: true, stuckChains: [] });
    expect(maxRhat).toBeLessThan(1.05);
    expect(acceptance).toMatchObject({ items: null, shift: null });
    // Draws are consecutive sweeps, so they show every move of the one free parameter.
    const draws = drawsOf(run.sample.blocks, 'reals', 0);
    const moved = draws.slice(enough.chains).map((value, index) => Number(value !== draws[index]));
    expect(acceptance.respondents).toBeCloseTo(mean(moved), 2);
    expect(chainTable[0].meanLogPosterior).toBeLessThan(0);
  });

  test('may be all there are, and keys that never change are then no fault', async () => {
    const options = { model: 'gcm1', baseRate: 0.5, priors: { ability: { 1: 0.999999 } } };
    const result = await fit([[1, 0, 1]], { ...enough, ...options });
    expect(result.convergence).toMatchObject({ converged: true, stuckChains: [] });
  });
});

test('a constrained fit does not depend on the threads', async () => {
  const options = { ...brief, anchor: 'item3', order: JUDGES, known: { item2: 0 } };
  const [one, two] = [await fit(MEDICAL, options), await fit(MEDICAL, { ...options, threads: 2 })];
  expect({ ...two, seconds: null }).toEqual({ ...one, seconds: null });
});

test.each([
  [{ model: 'gcm2g' }, false],
  [{ fixBias: JUDGES }, false],
  [{ fixBias: JUDGES.slice(1) }, true],
  [{ priors: { bias: all(JUDGES, 0.6) } }, true],
])('whether the printed step warns with %j is %s', async (options, warns) => {
  const result = await fit(MEDICAL, { ...brief, sampler: 'published', ...options });
  expect(codes(result).includes('published-sampler')).toBe(warns);
});

test("a unit's own prior with real mass beyond the bound is warned of", async () => {
  const result = await fit(MEDICAL, { ...brief, priors: { bias: { actor: [0.1, 0.1] } } });
  expect(codes(result)).toContain('prior-beyond-bound');
});

test('known answers are certain, and are not scored', async () => {
  const answers = { known: { item1: 0 }, truth: { item1: 0, item3: 1 } };
  const result = await fit(MEDICAL, { ...brief, ...answers });
  expect(result.items[0]).toMatchObject({
    known: true,
    answer: '0',
    probabilities: { 0: 1, 1: 0 },
  });
  expect(result.items[2].known).toBe(false);
  expect(result.score.items).toBe(1);
  expect(codes(result)).toContain('known-not-scored');
});

test('compare gives each model the constraints on what it has', async () => {
  const priors = { bias: { actor: 0.7 }, ability: { student: 0.2 } };
  const answers = { known: { item1: 0 }, truth: { item1: 0, item3: 1 } };
  const { models } = await compare(MEDICAL, {
    ...brief,
    ...answers,
    models: ['gcm1', 'gcm2d'],
    priors,
  });
  for (const [model, own] of [
    ['gcm2d', priors],
    ['gcm1', { ability: priors.ability }],
  ]) {
    const alone = await fit(MEDICAL, { ...brief, ...answers, model, priors: own });
    expect(models.find((row) => row.model === model)).toMatchObject({
      fit: alone.fit,
      score: alone.score,
    });
  }
  await expect(compare(MEDICAL, { models: ['gcm1', 'gcm2g'], priors })).rejects.toThrow(
    /bias of "actor"/,
  );
});

describe('the command', () => {
  const priors = { ability: { actor: [8, 2] }, bias: { student: 0.8 }, key: { item5: 0.2 } };
  const words = () => [
    ...`fit ${MEDICAL} --seed 1 --chains 8 --warmup 30 --draws 20 --no-checks --sampler uniform`.split(
      ' ',
    ),
    ...'--anchor item1 --order professor,student --fix-bias professor,actor'.split(' '),
    ...['--known', fileOf('known.csv', 'item,answer\nitem2,0\n')],
    ...['--priors', fileOf('priors.json', `\uFEFF${JSON.stringify(priors)}`)],
  ];

  test('reads files as the library takes objects', async () => {
    const printed = JSON.parse((await condorcet([...words(), '--json'])).stdout);
    const result = await fit(MEDICAL, {
      ...{ ...brief, sampler: 'uniform', anchor: 'item1', known: { item2: 0 }, priors },
      ...{ order: ['professor', 'student'], fixBias: ['professor', 'actor'] },
    });
    // No command can be suggested for objects.
    const trust = { ...printed.trust, suggestion: null };
    expect({ ...printed, trust, seconds: null }).toEqual({ ...result, seconds: null });
  });

  test('says what was constrained, and which sampler ran', async () => {
    const summary = flowed((await condorcet(words())).stdout);
    expect(summary).toContain('The bias of professor, actor and student was fixed.');
    expect(summary).toContain('The difficulty of item1 was fixed at 0.5.');
    expect(summary).toContain('Abilities were constrained to the order professor > student.');
    expect(summary).toContain('The answer was taken as known for 1 item: item2.');
    expect(summary).toContain('item2 0 known');
    expect(summary).toContain('Sampler uniform');
  });

  test('does not join two orders into one', async () => {
    const orders = ['--order', 'actor,student', '--order', 'professor,student'];
    expectRefusal(await condorcet(['fit', MEDICAL, ...orders]), /--order.*given twice/);
  });

  test('names a priors file that is not JSON', async () => {
    const path = fileOf('broken.json', '{"ability":\n{actor: 1}}');
    expectRefusal(await condorcet(['fit', MEDICAL, '--priors', path]), /broken\.json is not JSON/);
  });
});
