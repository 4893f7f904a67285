/** Users' own models: their results, their mistakes, and their saved runs. */
import { parse } from 'csv-parse/sync';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runFit } from '../../src/commands/fit.js';
import { summaryOf } from '../../src/commands/steps/present.js';
import { renderPage } from '../../src/report/terminal/page.js';
import { labelCount } from '../../src/data/responses.js';
import { defineUserModel } from '../../src/definitions/user/definition.js';
import { Kernels } from '../../src/engines/gpujs/kernels.js';
import * as library from '../../src/index.js';
import * as api from '../../src/model/public.js';
import { planSweep } from '../../src/model/sweep/plan.js';
import { condorcet, scratchFolder } from '../support/command.js';
import { responsesOf } from '../support/models.js';

const { bench, simulate, compare, exportDraws, fit, InputError, merge, models, report, resume } =
  library;
const { add, bernoulli, beta, categorical, choose, dirichlet, divide, dot, equal } = api;
const { halfNormal, model, multiply, normal, ordered, pick, sigmoid, subtract, vector } = api;

const at = scratchFolder();
const read = (path) => readFileSync(path, 'utf8');
const NATURE = 'examples/nature.csv';
const BRIEF = { seed: 1, chains: 4, superchainSize: 2, warmup: 30, draws: 20, threads: 1 };
const QUICK = { ...BRIEF, checks: false };
const standard = normal(0, 1);
const respond = (m, logit) => m.response(bernoulli(sigmoid(logit)));
const rasch = (name) =>
  model(name, {}, (m) =>
    respond(m, subtract(m.respondent('ability', standard), m.item('hardness', standard))),
  );

describe('a mistake is refused by name', () => {
  const skill = (m) => m.respondent('skill', standard);
  test.each([
    [
      (m) => respond(m, skill(m) - 1),
      /after declaring skill, at line \d+: JavaScript's own arithmetic was used on skill/,
    ],
    [
      (m) => respond(m, Math.exp(add(skill(m), m.item('ease', standard)))),
      /used on skill and ease/,
    ],
    [
      (m) => respond(m, add(skill(m), NaN)),
      /In the response, beside skill: Argument 2 of add .* not NaN/,
    ],
    [(m) => respond(m, add(skill(m), [][0])), /beside skill.* not undefined/],
    [(m) => respond(m, choose(skill(m) === 1, 1, 0)), /not false: compare values with equal/],
    [
      (m) => respond(m, subtract(skill(m), 1, 2)),
      /beside skill: subtract takes 2 arguments, not 3/,
    ],
    [(m) => respond(m, add(skill(m), standard)), /beside skill.* not this distribution/],
    [
      (m) => respond(m, m.item('ease', 0.5)),
      /prior of ease: Argument 2 of item must be a distribution/,
    ],
    [(m) => respond(m, m.item('ease', normal(0, -1))), /prior of ease needs a positive scale/],
    [
      (m) => respond(m, m.item('ease', normal(0, m.global('width', standard)))),
      /prior of ease needs a positive scale.* depends on width/,
    ],
    [(m) => respond(m, m.item('ease', normal(100, 15))), /prior of ease lies too far out/],
    [
      (m) => respond(m, m.item('ease', normal(skill(m), 1))),
      /ease is by item, but its prior varies/,
    ],
    [(m) => respond(m, m.item('ease', bernoulli(1.5))), /prior of ease needs chances from 0 to 1/],
    [
      (m) =>
        respond(
          m,
          m.item(
            'ease',
            vector(0, () => standard),
          ),
        ),
      /vector of ease must have/,
    ],
    [
      (m) =>
        respond(
          m,
          m.item(
            'ease',
            vector(2, () => standard),
          ),
        ),
      /beside ease.* not a list of 2/,
    ],
    [
      (m) => respond(m, pick(m.item('sort', categorical([1, 1, 1])), [0, 1])),
      /pick or choose by sort has 2 options/,
    ],
    [(m) => respond(m, add(skill(m), m.byItem([1, 2]))), /2 known numbers for 24 items/],
    [(m) => m.response(bernoulli(skill(m))), /depends on skill, the chance of "(no|yes)" can be/],
    [
      (m) => ((own) => m.response(() => sigmoid(own)))(skill(m)),
      /depends on skill, the chances .* add up to/,
    ],
    [(m) => m.response(sigmoid(skill(m))), /must be bernoulli/],
    [(m) => m.response(normal(skill(m), 1)), /responses are labels, but the model's are numbers/],
    [
      (m) => (m.item('spare', standard), respond(m, skill(m))),
      /spare is declared, but no response/,
    ],
    [(m) => respond(m, add(skill(m), skill(m))), /Two variables are named skill/],
    [
      (m) => respond(m, add(m.item('aB', standard), m.item('a_b', standard))),
      /aB and a_b would have one name/,
    ],
    [(m) => respond(m, m.item('id', standard)), /name id means something else/],
    [(m) => respond(m, m.item('constructor', standard)), /name constructor means/],
    [(m) => respond(m, m.item('../up', standard)), /"..\/up" cannot be a name/],
    [(m) => respond(m, m.item('key', bernoulli(0.5))), /has a key, so give it/],
    [(m) => respond(m, m.item('key', standard)), /prior of key: The answer key must be/],
    [(m) => skill(m), /states no response/],
    [(m) => [1, 2].forEach(respond.bind(null, m, skill(m))), /states the response twice/],
    [(m) => respond(m, 0), /depends on no variable/],
    [(m) => skill(m).nothing(), /after declaring skill.*is not a function/],
    [async (m) => respond(m, skill(m)), /async/],
    [
      (m) => {
        const both = [skill(m), m.item('ease', standard)];
        respond(m, add(...both));
        m.shift(both);
      },
      /shift of skill and ease changes the chance of a response/,
    ],
    [
      (m) => {
        const both = [skill(m), m.item('slope', normal(1, 1))];
        respond(m, multiply(...both));
        m.sign(both, both[1]);
      },
      /sign of skill and slope changes the priors/,
    ],
  ])('%# %s', async (state, message) => {
    const attempt = fit(NATURE, { ...QUICK, model: model('mine', {}, state) });
    await expect(attempt).rejects.toThrow(message);
    await expect(attempt).rejects.toBeInstanceOf(InputError);
  });

  test.each([
    [{ model: rasch('gcm1') }, /built-in model is called gcm1/],
    [{ model: {} }, /must be a name, a file/],
    [{ model: model('mine', { responses: 'words' }, () => 0) }, /"responses" must be one of/],
    [{ model: model('mine', { response: 'labels' }, () => 0) }, /no option "response"/],
    [{ model: './absent.mjs' }, /no such file/],
    [{ model: rasch('mine'), cultures: 2 }, /mine does not take `cultures`/],
    [{ model: rasch('mine'), truth: 'examples/nature-answers.csv' }, /does not take `truth`/],
  ])('%# %j', (options, message) => expect(fit(NATURE, options)).rejects.toThrow(message));

  test.each([
    ['export const mine = 1;', /has no model as its default export/],
    ['export default (;', /failed to load/],
    ['throw new Error("Oh no");', /failed to load: Oh no/],
  ])('a file that says %s', async (text, message) => {
    const path = at(`${text.length}.mjs`);
    writeFileSync(path, text);
    await expect(fit(NATURE, { model: path })).rejects.toThrow(message);
  });
});

test('a key gives answers, and other axes give records and lists', async () => {
  const mine = model('confusable', { responses: 'labels', kind: 'consensus' }, (m) => {
    const even = m.labels.map(() => 1);
    const careful = m.respondent('careful', bernoulli(0.8));
    const key = m.item('key', categorical(even));
    const habit = m.respondent('habit', dirichlet(even), { by: ['labels'] });
    const [low, high] = m.global('rate', ordered(2, standard, halfNormal(2)));
    const knows = sigmoid(choose(careful, high, low));
    m.response((label) =>
      add(multiply(knows, equal(key, label)), multiply(subtract(1, knows), habit[label])),
    );
    m.derive('gap', subtract(high, low));
  });
  const key = [...'abcabcabcabc'];
  const rows = [0, 1, 2, 3, 4].map((row) => key.with(row, 'b'));
  const truth = Object.fromEntries(key.map((label, item) => [item + 1, label]));
  const result = await fit(rows, { ...BRIEF, model: mine, truth, out: at('keyed') });
  const { items, respondents, parameters, score, checks } = result;
  expect(items.map(({ answer }) => answer)).toEqual(key);
  expect(score.accuracy).toBe(1);
  expect(checks.draws).toBeGreaterThan(0);
  expect(Object.keys(respondents[0].habit)).toEqual(['a', 'b', 'c']);
  expect(respondents[0]).toMatchObject({ ability: null, careful: expect.any(Number) });
  expect(parameters.gap.mean).toBeCloseTo(parameters.rate[1].mean - parameters.rate[0].mean, 4);
  expect(read(at('keyed', 'respondents.csv'))).toMatch(/^id,responses,habit_a_mean,.*,careful,/);
  expect(read(at('keyed', 'report.html'))).toContain('yourModel');
});

test('classes that swap names are checked and compared, beside a built-in model', async () => {
  const classes = model('classes', {}, (m) => {
    const share = m.global('share', dirichlet([1, 1]));
    const member = m.respondent('member', categorical(share));
    const rate = m.item(
      'rate',
      vector(2, () => beta(1, 1)),
    );
    m.response(bernoulli(pick(member, rate)));
    m.exchangeable(
      member,
      [0, 1].map((each) => [share[each], rate[each]]),
    );
  });
  const options = { ...BRIEF, models: [rasch('one trait'), classes, 'gcm1'], baseRate: 0.5 };
  const { choice } = await compare('examples/two-camps.csv', { ...options, out: at('compared') });
  expect(choice.model).toBe('classes');
  expect(read(at('compared', 'report.html'))).toContain('We fitted 3 models');
});

test('a file outside any project runs, and its saved run never needs it again', async () => {
  const [path, mark] = [at('mine.mjs'), at('ran')];
  const marking = `import { writeFileSync } from 'node:fs'; writeFileSync(${JSON.stringify(mark)}, '');`;
  writeFileSync(path, `${marking}\n${read('examples/guessing.mjs')}`);
  const flags = '--seed 1 --chains 4 --superchain-size 2 --warmup 30 --draws 20 --threads 1'.split(
    ' ',
  );
  const { stdout, stderr } = await condorcet([
    'fit',
    NATURE,
    '--model',
    path,
    '--out',
    at('run'),
    ...flags,
  ]);
  expect(stdout, stderr).toMatch(/Guessing[^]*normal\(0, spread\) for ability/);
  rmSync(mark);

  const longer = await resume(at('run'), { draws: 30, threads: 1 });
  await report(at('run'), { out: at('page.html'), threads: 1 });
  await exportDraws(at('run'), { out: at('draws.csv') });
  expect(existsSync(mark)).toBe(false);
  expect(read(at('draws.csv'))).toContain('guessing[12]');
  const whole = await fit(NATURE, { ...BRIEF, draws: 30, model: 'examples/guessing.mjs' });
  expect(longer.respondents).toEqual(whole.respondents);
});

test.each([
  ['binary', 'mcmc'],
  ['binary', 'em'],
  ['numbers', 'mcmc'],
])('%s responses by %s get a summary and a report', async (responses, method) => {
  const mine = model('mine', { responses }, (m) => {
    const sum = add(m.respondent('ability', standard), m.item('ease', standard));
    m.response(responses === 'binary' ? bernoulli(sigmoid(sum)) : normal(sum, 1));
  });
  const { responses: data } = await simulate({ model: mine, respondents: 12, items: 5, seed: 1 });
  const options = method === 'em' ? { method, starts: 1, threads: 1 } : QUICK;
  const whole = await runFit(data, { ...options, model: mine, out: at(responses + method) });
  expect(read(at(responses + method, 'report.html'))).toContain('The estimates for each item');
  expect(renderPage(await summaryOf(whole), { width: 80, bold: false })).toMatch(/Item +Ease/);
});

test('shards merge only if they are of one statement', async () => {
  const shard = async (name, index, own) => {
    await fit(NATURE, { ...QUICK, model: own, shard: `${index}/2`, out: at(name) });
    return at(name);
  };
  const other = model('mine', {}, (m) => respond(m, m.item('ease', standard)));
  const first = await shard('1', 1, rasch('mine'));
  const merged = await merge([first, await shard('2', 2, rasch('mine'))], { out: at('both') });
  expect(merged.items).toEqual((await fit(NATURE, { ...QUICK, model: rasch('mine') })).items);
  await expect(merge([first, await shard('3', 2, other)], { out: at('mixed') })).rejects.toThrow(
    'differ in the statement of the model',
  );
});

describe('a saved graph that was edited, with its checksum', () => {
  const CODE = '0); globalThis.wasRun = true; (0';
  let copies = 0;
  async function edited(change) {
    if (!existsSync(at('sound')))
      await fit(NATURE, { ...QUICK, model: rasch('mine'), out: at('sound') });
    const run = at(`edited-${++copies}`);
    cpSync(at('sound'), run, { recursive: true });
    const manifest = JSON.parse(read(`${run}/run.json`));
    const setup = JSON.parse(read(`${run}/state/${manifest.setup.file}`));
    change(setup.settings.specification);
    const text = JSON.stringify(setup);
    writeFileSync(`${run}/state/${manifest.setup.file}`, text);
    const sha256 = createHash('sha256').update(text).digest('hex');
    Object.assign(manifest.setup, { bytes: Buffer.byteLength(text), sha256 });
    writeFileSync(`${run}/run.json`, JSON.stringify(manifest));
    return run;
  }
  const stepOf = ({ graph }, call) => graph.find((step) => step.call === call);

  test.each([
    (own) => (own.graph = CODE),
    (own) => (own.graph[0] = null),
    (own) => (own.graph[0].call = 'constructor'),
    (own) => (own.graph[0].args[0] = CODE),
    (own) => (own.graph[0].args[0] = { $number: 'NaN' }),
    (own) => (own.graph[0].args[0] = { operation: CODE, operands: [], over: 0 }),
    (own) => (own.graph[0].args[0] = { step: 3 }),
    (own) => (stepOf(own, 'subtract').args[0] = { step: 'length' }),
    (own) => (stepOf(own, 'item').args[0] = '../../outside'),
    (own) => (stepOf(own, 'item').args[2] = ['../../outside']),
    (own) => (stepOf(own, 'item').call = 'global'),
    (own) => own.graph.pop(),
    (own) => (own.name = 'gcm3'),
    (own) => (own.kind = CODE),
    (own) => delete Object.assign(own, { name: 'examples/guessing.mjs' }).graph,
  ])('is refused: %s', async (change) => {
    const attempt = resume(await edited(change), { draws: 30, threads: 1 });
    await expect(attempt).rejects.toThrow(/damaged|must be one of/);
    await expect(attempt).rejects.toBeInstanceOf(InputError);
    expect(globalThis.wasRun).toBeUndefined();
  });
});

test('names stay text, and none reaches generated source', async () => {
  const [name, id] = ['</script><b>\u001b[31msecret', '=secret()</script>'];
  const mine = model(name, {}, (m) => {
    m.axis('secretAxis', [id, 'b']);
    const traits = m.respondent(
      'secretTrait',
      vector(2, () => standard),
      { by: ['secretAxis'] },
    );
    respond(m, divide(dot(traits, [1, m.item('secretSlope', standard)]), 2));
  });
  const whole = await runFit(NATURE, { ...QUICK, model: mine, out: at('named') });
  expect(renderPage(await summaryOf(whole), { width: 80, bold: false })).not.toContain('\u001b');
  await exportDraws(at('named'), { out: at('named.csv'), ids: true });
  const [header] = parse(read(at('named.csv')));
  expect(header).toContain(`secret_trait[${id},respondent1]`);
  expect(header.filter((title) => /^[=+@-]/.test(title))).toEqual([]);
  expect(read(at('named', 'report.html'))).not.toMatch(/<\/script><b>|secret\(\)<\/script>/);

  const [definition, data] = [defineUserModel(mine, 'mine'), responsesOf(3, 3, (row) => row % 2)];
  const { posterior } = definition.create(data, {
    specification: await definition.specify(data, {}),
  });
  const program = planSweep(posterior, 'adaptive');
  const source = new Kernels(program).passes.map(({ body }) => String(body)).join();
  expect(JSON.stringify(program.sweep) + source).not.toContain('secret');
});

test('models lists each with its question and methods', async () => {
  const listed = (await models()).models;
  expect(listed[0]).toMatchObject({ name: 'gcm3', kind: 'consensus', responses: 'binary' });
  const { stdout } = await condorcet(['models']);
  for (const { name, question, methods } of listed) {
    expect(stdout.replace(/\s+/g, ' ')).toContain(`${name} ${question}`);
    expect(methods).toContain('mcmc');
  }
});

describe('simulate', () => {
  const GUESSING = 'examples/guessing.mjs';

  test('draws at the rates that given values imply', async () => {
    const items = 20_000;
    const parameters = { ability: [0, 1], guessing: [0.2, 0.5], difficulty: 1 };
    const { responses } = await simulate({
      model: GUESSING,
      parameters,
      respondents: 2,
      items,
      seed: 1,
    });
    [0.2 + 0.8 / (1 + Math.E), 0.75].forEach((rate, row) => {
      const error = Math.sqrt((rate * (1 - rate)) / items);
      expect(Math.abs(labelCount(responses.byRespondent, row, 1) / items - rate)).toBeLessThan(
        4 * error,
      );
    });
  });

  test('repeats itself from its JSON, and takes the means of a fit', async () => {
    const first = await simulate({ model: GUESSING, respondents: 6, items: 5, seed: 1 });
    expect(first.items[0]).toMatchObject({ answer: null, difficulty: expect.any(Number) });
    const parameters = JSON.parse(JSON.stringify(first));
    expect(await simulate({ model: GUESSING, parameters, seed: 1 })).toEqual(first);
    const fitted = await fit(first.responses, { ...QUICK, model: GUESSING });
    const again = await simulate({ model: GUESSING, parameters: fitted });
    expect(again.parameters.spread).toBe(fitted.parameters.spread.mean);
    expect(again.respondents[5].guessing).toBe(fitted.respondents[5].guessing.mean);
  });

  test('writes numbers, and gives a worker the graph', async () => {
    const mine = model('sums', { responses: 'numbers' }, (m) => {
      const mean = add(m.respondent('level', standard), m.item('lift', standard));
      m.response(normal(mean, 1e-6));
    });
    const size = { respondents: 50_000, items: 2, seed: 1 };
    const { respondents, items } = await simulate({ ...size, model: mine, out: at('sums.csv') });
    const [, , last] = read(at('sums.csv')).trimEnd().split('\n').at(-1).split(',');
    expect(Number(last)).toBeCloseTo(respondents.at(-1).level + items[1].lift, 4);
  });

  test.each([
    [{ parameters: { guesing: 0.5 } }, /field "guesing". The fields are.*guessing/],
    [{ parameters: { guessing: 1.5 } }, /"guessing" is 1.5. It must be a number from 0 to 1/],
    [{ parameters: { spread: -1 } }, /"spread" is -1/],
    [{ parameters: { ability: [0, 0, 0, 0] } }, /"ability" has 4 values/],
    [{ parameters: { model: GUESSING }, model: undefined }, /"model" is "examples/],
    [{ labels: 3 }, /are binary/],
    [{ cultures: 2 }, /does not take `cultures`/],
  ])('refuses %j', (options, message) =>
    expect(simulate({ model: GUESSING, respondents: 3, items: 3, ...options })).rejects.toThrow(
      message,
    ),
  );
});

test('bench times it', async () => {
  const options = { engines: ['simd'], sizes: ['6x5'], chains: [4], time: 0.01, threads: 1 };
  const { model: name, engines } = await bench(null, { ...options, model: rasch('mine') });
  expect(name).toBe('mine');
  expect(engines[0].timings[0].responseSweepsPerSecond).toBeGreaterThan(0);
});
