import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { runFit } from '../../src/commands/fit.js';
import { findingsOf } from '../../src/findings/wording/questions.js';
import { summarizeFit } from '../../src/report/terminal/fit.js';
import { gcmSummary } from '../../src/report/terminal/gcm.js';
import { renderPage } from '../../src/report/terminal/page.js';
import { compare, fit, merge, report, resume, simulate } from '../../src/index.js';
import { readReport } from './support.js';
import { estimatesOf, SMALL, timeless } from '../store/support.js';
import { COMMAND, scratchFolder } from '../support/command.js';

const at = scratchFolder();
const MEDICAL = resolve('examples/medical.csv');
const OPTIONS = { ...SMALL, abilityPrior: [2, 3], baseRate: 0.5, model: 'gcm2d' };
const whole = await fit(MEDICAL, { ...OPTIONS, out: at('whole') });

/** Runs a report's command in a shell, as a reader would, and gives the last line's result. */
function repeated(folder) {
  mkdirSync(at(`${folder}-again`));
  const command = at(`${folder}-again`, 'condorcet');
  writeFileSync(command, `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@" --json >last\n`);
  chmodSync(command, 0o755);
  const cwd = at(`${folder}-again`);
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}` };
  execFileSync('sh', ['-ec', readReport(at(folder)).code], { cwd, env, stdio: 'ignore' });
  return JSON.parse(readFileSync(`${cwd}/last`, 'utf8'));
}

describe('what it says', () => {
  const { html, text, charts } = readReport(at('whole'));

  test('the methods are those of the run', () => {
    const { maxNestedRhat } = whole.convergence;
    for (const phrase of [
      '99 responses of 3 respondents to 33 items',
      'Every difficulty was fixed at 0.5.',
      'Priors were Beta(2, 3) for ability; Beta(1, 1) for bias.',
      'The base rate of “1” was fixed at 0.5.',
      '12 chains from 3 random starting points, discarded 40 warm-up sweeps of each, and kept 30 draws',
      `(Margossian et al., 2025) was ${maxNestedRhat.toFixed(3)}`,
      'The chains did not meet the criteria of convergence.',
      'The run has not converged, so the probabilities may be off.',
      'Too early to say.',
      'Margossian, C. C.',
    ])
      expect(text).toContain(phrase);
    expect(text).not.toMatch(/Anders|undefined|NaN|null/);
  });

  test('the figures hold the estimates', () => {
    const dots = charts['The answer key'].panels.flatMap(({ layers }) =>
      layers.slice(-2).flatMap(({ points }) => points),
    );
    for (const { id, probabilities } of whole.items)
      expect(dots.find((dot) => dot[2].startsWith(`${id}:`))[0]).toBeCloseTo(probabilities[1], 5);

    // The summary's kernel has its own code for this.
    const { legend, panels } = charts['Autocorrelation within chains'];
    const line = legend.findIndex(({ label }) => label.startsWith('Ability of '));
    const { ability } = whole.respondents.find(({ id }) => legend[line].label.endsWith(id));
    expect(ability.essBulk).toBe(Math.min(...whole.respondents.map((one) => one.ability.essBulk)));
    expect(panels[0].layers[line + 1].points[1][1]).toBeCloseTo(ability.autocorrelation, 4);
  });

  test("it carries the libraries' licences", () => {
    expect(html).toMatch(/@observablehq\/plot [\d.]+:\s+Copyright[^]+d3-scale [^]+Mike Bostock/);
  });

  test('modes stand side by side', async () => {
    const options = { ...SMALL, warmup: 300, draws: 200, model: 'gcm1', checks: false };
    await fit('examples/two-camps.csv', { ...options, out: at('modes') });
    const modes = readReport(at('modes'));
    expect(modes.text).toContain(
      'Not a single one. There are rival keys. The estimates are those of mode',
    );
    const { panels } = modes.charts['Each mode’s key'];
    expect(panels.map(({ y }) => y.names.length)).toEqual([27, 27]);
  });

  test('cultures of multiple choice have a key each', async () => {
    const responses = [...'aaabbb'].map((camp) => [...(camp === 'a' ? 'xyzxyz' : 'xyzyzx')]);
    const run = { ...SMALL, chains: 4, warmup: 10, draws: 10, engine: 'gpujs:cpu', checks: false };
    const model = { multipleChoice: true, group: [...'aaabbb'], hierarchical: true };
    await fit(responses, { ...run, ...model, out: at('groups') });
    const groups = readReport(at('groups'));
    expect(groups.charts['The keys side by side'].panels.map(({ title }) => title)).toEqual([
      'a',
      'b',
    ]);
    expect(groups.charts['How hard each item is'].panels[1].y.names).toHaveLength(6);
    expect(groups.charts['How they guess'].panels).toHaveLength(3);
    expect(groups.text).toContain('Each of 2 known groups had its own key');
    expect(groups.text).toContain('Priors were symmetric Dirichlet(1) for the base rate');
    expect(groups.text).toContain('Is there a consensus?Too early to say.');
    expect(groups.text).not.toMatch(/undefined|NaN|null/);
  });

  test('ability is on one scale, and what is not has another name', async () => {
    const run = { ...SMALL, chains: 4, engine: 'gpujs:cpu', checks: false, out: at('scales') };
    const model = { model: 'gcm1', baseRate: 0.5, group: [...'aab'], hierarchical: true };
    const { population } = await fit(MEDICAL, { ...run, ...model });
    const scales = readReport(at('scales'));
    const median = 1 / (1 + Math.exp(-population.abilityLocation[0].mean));
    expect(scales.text).toContain(`Median ability, a${median.toFixed(2)}`);
    expect(scales.text).toContain('Chance of knowing an average item');
    expect(scales.html).not.toMatch(/Mean (logit )?ability|Ability (location|scale)/);

    // Without groups there are only three kinds of parameter, so each has a trace.
    await fit(MEDICAL, { ...run, ...model, group: undefined, out: at('traces') });
    const traces = readReport(at('traces')).charts['Traces of 4 chains'].panels;
    const values = traces
      .filter(({ title }) => /^(Ability|Median ability)/.test(title))
      .flatMap(({ layers }) => layers[0].points.flatMap(([, ...band]) => band));
    expect(traces.map(({ title }) => title).join()).toContain('Median ability');
    expect(values.filter((value) => value < 0 || value > 1)).toEqual([]);
  });

  test('a figure has the wording of each question, where the file has it', async () => {
    const rows = ['id,Q1,Q2', 'Name,Is mango cold?,Is rice cold?', 'a,1,0', 'b,1,0', 'c,1,1'];
    writeFileSync(at('worded.csv'), rows.join('\n'));
    await fit(at('worded.csv'), { ...SMALL, checks: false, out: at('worded') });
    const { charts: worded } = readReport(at('worded'));
    for (const title of ['The answer key', 'How hard each item is'])
      expect(worded[title].panels[0].y.names).toContain('Is rice cold? (Q2)');
  });

  test.each([
    ['smc', { particles: 64 }, 'How the key grew surer'],
    ['em', { starts: 2 }, 'Where the starts ended'],
    ['em', { starts: 2, baseRatePrior: [1, 1e5] }, 'so it was held at 0.50'],
    ['mcem', { starts: 4 }, 'Its 4 chains shared one estimate'],
    ['jml', { starts: 2 }, 'those of --method em'],
  ])('%s has its own account, and no chains', async (method, options, phrase) => {
    await fit(MEDICAL, {
      method,
      ...options,
      model: 'gcm1',
      threads: 1,
      out: at(method),
      force: true,
    });
    const own = readReport(at(method));
    expect(own.text).toContain(phrase);
    expect(own.text).not.toMatch(/R-hat|undefined|NaN|null/);
    await report(at(method));
    expect(readReport(at(method)).html).toBe(own.html);
  });

  test('maximum likelihood states what was fixed, and no prior', async () => {
    const priors = { ability: { professor: [8, 2], student: 0.3 }, key: { item5: 0.9 } };
    const options = { method: 'jml', starts: 2, baseRate: 0.4, priors, threads: 1 };
    await fit(MEDICAL, { ...options, out: at('fixed') });
    const [methods] = /We analysed.*We used/.exec(readReport(at('fixed')).text);
    expect(methods).toContain('The ability of student was fixed at 0.3.');
    expect(methods).not.toMatch(/prior|base rate/i);
  });

  test('the published sampler’s draws are not called the posterior', async () => {
    await fit(MEDICAL, { ...SMALL, sampler: 'published', checks: false, out: at('published') });
    const published = readReport(at('published')).text;
    expect(published).toContain('Is there a consensus?Not shown.');
    expect(published).not.toMatch(/posterior means|chance that an answer is right/);
  });

  test('many respondents give distributions, and a report of a bounded size', async () => {
    await simulate({ respondents: 30_000, items: 3, seed: 1, out: at('many.csv') });
    await fit(at('many.csv'), { method: 'em', model: 'gcm1', starts: 1, out: at('many') });
    const many = readReport(at('many'));
    expect(many.html.length).toBeLessThan(700_000);
    expect(many.charts['Who knows'].panels[0].x.label).toBe('Respondents by rank (300 drawn)');
  });

  test('one draw of one chain of one response still has a report', async () => {
    const options = { seed: 1, chains: 1, warmup: 0, draws: 1, out: at('least') };
    await fit([[1, 0]], options);
    expect(readReport(at('least')).text).not.toMatch(/undefined|NaN|null/);
  });
});

describe('when it is written', () => {
  test('report writes the same again, and replaces no file of the user’s', async () => {
    const { html } = readReport(at('whole'));
    rmSync(at('whole', 'report.html'));
    expect((await report(at('whole'))).out).toBe(at('whole', 'report.html'));
    expect(readReport(at('whole')).html).toBe(html);

    writeFileSync(at('mine.html'), '<!doctype html>');
    await expect(report(at('whole'), { out: at('mine.html') })).rejects.toThrow(/`force`/);
    await report(at('whole'), { out: at('mine.html'), force: true });
    await report(at('whole'), { out: at('mine.html') });
    const out = at('whole', 'items.csv');
    await expect(report(at('whole'), { out, force: true })).rejects.toThrow(/part of a saved run/);
    await expect(report(at('nowhere'))).rejects.toThrow(/not a saved run/);
  });

  test('merged shards, and an extended run, have the report of the whole', async () => {
    const shards = ['1', '2'].map((index) => at(`shard-${index}`));
    for (const [index, out] of shards.entries())
      await fit(MEDICAL, { ...OPTIONS, shard: `${index + 1}/2`, out });
    await merge(shards, { out: at('merged') });
    await fit(MEDICAL, { ...OPTIONS, draws: 20, out: at('extended') });
    await resume(at('extended'), { draws: 30 });
    for (const name of ['merged', 'extended'])
      expect(readReport(at(name)).text).toBe(readReport(at('whole')).text);
    expect(readReport(shards[1]).text).toContain('These chains were shard 2 of 2');
    expect(readReport(shards[1]).code).toMatch(/--chains 12 .*--shard 2\/2 .*--out repeated/);
  });

  test('its failure is a warning, and leaves a whole run with no stale report', async () => {
    await fit(MEDICAL, { ...OPTIONS, draws: 20, out: at('failed') });
    // Only the report's policy calls it.
    vi.spyOn(globalThis, 'btoa').mockImplementationOnce(() => {
      throw new Error('No ink.');
    });
    const { warnings } = await resume(at('failed'), { draws: 30 });
    expect(warnings.at(-1)).toMatchObject({
      code: 'no-report',
      message: expect.stringMatching(/No ink/),
    });
    expect(existsSync(at('failed', 'report.html'))).toBe(false);
    await report(at('failed'));
    expect(readReport(at('failed')).text).toBe(readReport(at('whole')).text);
  });
});

describe('its command repeats', () => {
  test('a run with no seed, and awkward options', async () => {
    const file = at("it's $HOME.csv");
    writeFileSync(
      file,
      'who,ok,"a,1",b c,-d\nann,y,Y,N,-9\nbo b,y,Y,Y,N\ncy,n,N,N,N\ndi,y,N,Y,Y\ned,m,N,N,Y\n',
    );
    const result = await fit(file, {
      ...{ chains: 4, warmup: 20, draws: 10, thin: 2, timeLimit: 1000, checks: false },
      ...{ id: 'who', items: ['a,1', 'b c', '-d'], where: { ok: ['y', 'm'] }, header: true },
      ...{ yes: ['N'], missing: [-9], biasPrior: [2, 0.5], transpose: false, out: at('awkward') },
    });
    expect(timeless(repeated('awkward'))).toEqual(timeless(result));
  });

  test('a run that chose its own length, and was then extended', async () => {
    const options = { model: 'gcm1', chains: 2, checks: false, out: at('grown') };
    const { convergence } = await fit(MEDICAL, options);
    const result = await resume(at('grown'), { draws: convergence.draws + 7 });
    expect(estimatesOf(repeated('grown'))).toEqual(estimatesOf(result));
  });

  test('a run that grew under a time limit, but only within Monte Carlo error', async () => {
    const options = { seed: 1, model: 'gcm1', chains: 8, checks: false, warmup: 0 };
    const { convergence } = await fit('examples/two-camps.csv', {
      ...options,
      thin: 1,
      timeLimit: 500,
      out: at('timed'),
    });
    expect(convergence.stoppedBy).not.toBe('time-limit');
    expect(convergence.warmup).toBeGreaterThan(0);
    expect(readReport(at('timed')).text).toMatch(/Under a time limit[^]*--time-limit 500/);
  });

  test('as a call, a fit of responses in memory', async () => {
    const responses = [
      [1, 0, 1],
      [1, 1, 0],
    ];
    const result = await fit(responses, {
      ...SMALL,
      truth: new Map([[1, '1']]),
      out: at('memory'),
    });
    const call = readReport(at('memory')).code.replace('await', 'return');
    const again = await new Function('fit', 'responses', call)(fit, responses);
    expect(timeless(again)).toEqual(timeless(result));
  });

  test('a comparison, whose folder is replaced only by force', async () => {
    const options = { chains: 4, warmup: 20, draws: 25, models: ['gcm1', 'gcm2d'], checks: false };
    options.biasPrior = [2, 3];
    const out = at('ranked');
    await compare(MEDICAL, { ...options, out });
    await expect(compare(MEDICAL, { out })).rejects.toThrow(/holds a comparison already/);
    await expect(compare(MEDICAL, { out: at('whole'), force: true })).rejects.toThrow(/not even/);
    const result = await compare(MEDICAL, { ...options, out, force: true });
    const { html, text } = readReport(out);
    for (const phrase of [
      result.choice.verdict,
      'For gcm1, guesses were taken to be unbiased.',
      'Every difficulty was fixed at 0.5.',
      'priors were Beta(1, 1) for ability and the base rate of the answers; Beta(2, 3) for bias.',
      'Each fit had 4 chains of 25 draws',
      'did not meet the criteria of convergence',
    ])
      expect(text).toContain(phrase);
    expect(timeless(repeated('ranked'))).toEqual(timeless(result));
    await report(out);
    expect(readReport(out).html).toBe(html);

    // It names the release that did the work, and not the one that writes the report.
    const saved = readFileSync(at('ranked', 'comparison.json'), 'utf8');
    writeFileSync(
      at('ranked', 'comparison.json'),
      saved.replace(/(?<="release": ")[^"]+/, '0.0.7'),
    );
    await report(out);
    expect(readReport(out).text).toContain('We used condorcet 0.0.7');
  });
});

test('a comparison of saved runs says whose priors are whose', async () => {
  await fit(MEDICAL, { ...SMALL, model: 'gcm1', checks: false, out: at('plain') });
  await compare([at('whole'), at('plain')], { threads: 1, out: at('of-runs') });
  const { text } = readReport(at('of-runs'));
  expect(text).toContain('For gcm2d, priors were Beta(2, 3) for ability; Beta(1, 1) for bias.');
  expect(text).toContain('For gcm1, priors were Beta(1, 1) for ability and the base rate');
  expect(text).toContain('For gcm2d, the base rate of “1” was fixed at 0.5.');
});

describe('its findings', () => {
  test('are worded on a terminal as they are on the page', async () => {
    const group = [...'aab'];
    for (const options of [
      { truth: { item1: 1 } },
      { group, engine: 'gpujs:cpu', checks: false },
    ]) {
      const run = await runFit(MEDICAL, {
        ...SMALL,
        chains: 4,
        ...options,
        out: at('both'),
        force: true,
      });
      const printed = renderPage(summarizeFit(run, gcmSummary), { width: 10_000, bold: false });
      const page = readReport(at('both')).text.replaceAll('\u00a0', ' ');
      const shared = options.group
        ? /The chance of knowing an average item.*|Each of 2 known.*|The first’s.*/g
        : /The answer is.*|Ability is.*|For the deviance.*|Priors were.*|Where fewer[^.]*/g;
      expect(printed.match(shared)).toHaveLength(options.group ? 3 : 5);
      for (const sentence of printed.match(shared)) expect(page).toContain(sentence);
      expect(printed).not.toMatch(/mean ability/i);
    }
  });

  const converged = { ...whole, convergence: { ...whole.convergence, converged: true } };
  const said = (changes) =>
    findingsOf({ result: { ...converged, warnings: [], ...changes } })
      .map(({ answer, detail }) => `${answer} ${detail}`)
      .join('\n');
  const keyOf = (answer, more) =>
    whole.items.map((item) => ({ ...item, answer, probabilities: { [answer]: 1 }, ...more }));
  const cultureOf = (respondents, items) => ({ group: null, share: 0.5, respondents, items });
  const differences = { items: whole.items.map(({ id }) => ({ id, probability: 0.97 })) };

  test('take no known answer as a sign of consensus', () => {
    const items = keyOf('1', { known: true }).with(0, {
      ...whole.items[0],
      answer: '1',
      probabilities: { 1: 0.6 },
    });
    expect(said({ items })).toMatch(/^Not a clear one. 0 of 1 unknown answer/m);
  });

  test('take no empty culture as a difference, and count an item’s flags once', () => {
    const flagged = keyOf('1', { flags: ['misfit'] });
    const cultures = [cultureOf(2, flagged), cultureOf(1, flagged), cultureOf(0, keyOf('0'))];
    expect(said({ cultures, differences })).toMatch(
      /^The 2 cultures may share one[^]*\b33 items\. The responses/m,
    );
  });

  test('say how many respondents the eigenvalues are of', () => {
    const eigenvalueRatio = { ...whole.checks.eigenvalueRatio, respondents: 2 };
    expect(said({ checks: { ...whole.checks, eigenvalueRatio } })).toContain(
      'among 2 of the respondents',
    );
  });

  test('quote a question, in full', () => {
    const id = 'Would you keep a child at home if they had a cough but no fever, and were well?';
    const items = keyOf('1').with(0, {
      ...whole.items[0],
      id,
      answer: '1',
      probabilities: { 1: 0.6 },
    });
    expect(said({ items })).toContain(`under 0.95 for “${id}” (0.600)`);
  });
});

test('the methods name the Hamiltonian step only where it ran', async () => {
  const run = { seed: 1, chains: 2, warmup: 10, draws: 10, threads: 1, checks: false };
  const mentions = async (file, folder) => {
    await fit(file, { ...run, hierarchical: true, out: at(folder) });
    return readReport(at(folder)).text.includes('Hamiltonian');
  };
  expect(await mentions(MEDICAL, 'sparse')).toBe(true);
  expect(await mentions(resolve('examples/nature.csv'), 'dense')).toBe(false);
});
