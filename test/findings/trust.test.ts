import { parse } from 'csv-parse/sync';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fit, simulate } from '../../src/index.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { range } from '../support/chains.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();
const CAMPS = 'examples/two-camps.csv';
const BRIEF = { seed: 1, threads: 1, chains: 4, warmup: 30, draws: 12, checks: false };
const EM = { seed: 1, threads: 1, method: 'em' };
const decisive = ({ trust }) =>
  trust.reasons.filter((each) => each.isDecisive).map(({ code }) => code);

/** Its name and its reading flags must both be quoted for a shell. */
function fileOf(name, respondents, items, respond) {
  const random = randomStream('trust', name);
  const [levels, values] = [respondents, items].map((count) =>
    range(count).map(() => drawNormal(random)),
  );
  const rows = levels.map((level, who) => [
    `p${who}`,
    ...values.map((value) => respond(level, value, drawNormal(random))),
  ]);
  const path = at(`it's $${name}.csv`);
  writeFileSync(path, [['who is', ...range(items).map((item) => `q${item}`)], ...rows].join('\n'));
  return [path, { id: 'who is', layout: 'wide' }];
}

/** As a shell would, but with a short run. */
function follow({ trust: { suggestion } }) {
  const brief = suggestion.startsWith('condorcet fit')
    ? '--chains 4 --warmup 10 --draws 10 --no-checks --threads 1'
    : '';
  const script = `condorcet() { node dist/src/cli/main.js "$@"; }; ${suggestion} ${brief} --json`;
  return JSON.parse(execFileSync('sh', ['-c', script], { stdio: 'pipe' }));
}

describe('the verdict', () => {
  test('allows what was not checked, and says so', async () => {
    const result = await fit('examples/nature.csv', EM);
    expect(result.trust).toMatchObject({
      usable: true,
      reasons: [{ code: 'not-checked', isDecisive: false }],
      suggestion: 'condorcet fit examples/nature.csv',
    });
  });

  test('refuses chains that have not converged, and then only it speaks of use', async () => {
    const result = await fit('examples/nature.csv', BRIEF);
    expect(decisive(result)).toEqual(['not-converged']);
    expect(result.trust.verdict).toMatch(/^Do not use/);
    expect(result.convergence.verdict).not.toMatch(/\buse\b/);
  });

  test('sees rival keys in two opposed voters, and has no command for responses in memory', async () => {
    const result = await fit(
      [0, 1].map((voter) => range(20).map((item) => (item + voter) % 2)),
      EM,
    );
    expect(decisive(result)).toEqual(['rival-keys']);
    expect(result.trust).toMatchObject({
      advice: expect.stringMatching('--cultures 2'),
      suggestion: null,
    });
  });

  test('names the camps, and its command fits both keys', async () => {
    const result = await fit(CAMPS, { ...EM, starts: 1 });
    expect(result.trust.reasons[0].message).toMatch(/(a1, a2.*b1, b2)|(b1, b2.*a1, a2)/);
    expect(follow(result).cultures).toHaveLength(2);
  });

  test('refuses guessing with a shared lean', async () => {
    const [file, reading] = fileOf('guesses', 20, 60, (level, _, noise) =>
      Number(0.7 + level / 3 + noise > 0),
    );
    const result = await fit(file, { ...EM, ...reading });
    expect(decisive(result)).toContain('no-information');
    expect(follow(result).files).toHaveLength(1);
  });

  test('refuses scores', async () => {
    const [file, reading] = fileOf('scores', 150, 15, (level, value, noise) =>
      Number(level - value + 1.5 * noise > 0),
    );
    const result = await fit(file, { ...EM, ...reading });
    expect(decisive(result)[0]).toBe('looks-like-scores');
    expect(follow(result).model).toBe('2pl');
  });

  test('finds the order of ratings in words', async () => {
    const words = ['never', 'seldom', 'at times', 'often', 'yes; always'];
    const [file, reading] = fileOf('ratings', 30, 40, (_, value, noise) =>
      words.at(Math.max(0, Math.min(4, Math.round(2 + value + 0.7 * noise)))),
    );
    const result = await fit(file, { ...BRIEF, ...reading, multipleChoice: true });
    expect(result.trust.reasons[0]).toMatchObject({
      code: 'looks-like-ratings',
      message: expect.stringContaining(words.map((word) => `“${word}”`).join(', ')),
    });
    expect(follow(result).data.labels).toEqual(words);
  });

  test('takes no weak examinees for a family', async () => {
    const { responses } = await simulate({ model: '2pl', respondents: 150, items: 16, seed: 1 });
    const { families, trust } = await fit(responses, { ...EM, starts: 2 });
    expect(families).toEqual([]);
    expect(trust.reasons[0].code).toBe('looks-like-scores');
  });
});

test('chains in several modes give each mode’s estimates, and not their average', async () => {
  const options = { ...BRIEF, chains: 8, superchainSize: 1, warmup: 200, draws: 200 };
  const result = await fit(CAMPS, { ...options, model: 'gcm1', out: at('modes') });
  expect(decisive(result)).toEqual(['rival-keys', 'not-converged']);
  const { modes } = result;
  const shown = modes.find(({ isShown }) => isShown);
  expect(shown.objective).toBe(Math.max(...modes.map(({ objective }) => objective)));
  expect(result.respondents).toEqual(shown.estimates.respondents);

  // Each camp knows 0.8 of its own key, and the keys differ on nearly half of the items.
  for (const { camp, estimates } of modes)
    for (const { id, ability } of estimates.respondents)
      expect(Math.abs(ability.mean - (camp.includes(id) ? 0.8 : 0.15))).toBeLessThan(0.22);
  const rows = parse(readFileSync(at('modes', 'mode-items.csv')), { columns: true });
  const [first, second] = ['1', '2'].map((mode) => rows.filter((row) => row.mode === mode));
  expect(first.filter(({ answer }, item) => answer !== second[item].answer)).toHaveLength(27);
});
