import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { plantFamilies } from '../../bench/support/planted-families.js';
import { forEachInLine } from '../../src/data/responses.js';
import { searchFamilies } from '../../src/estimators/families/search.js';
import { compare, fit, merge, simulate } from '../../src/index.js';
import { condorcet, flowed, scratchFolder } from '../support/command.js';

const at = scratchFolder();
const JUDGES = {
  items: 300,
  labels: 2,
  families: [[4, 0.4, 0.9]],
  judges: [0.8, 0.8, 0.8],
  crowd: [12, 0.1],
};
const BRIEF = { model: 'gcm1', seed: 1, chains: 4, warmup: 40, draws: 20, threads: 1 };

function planted(changes = {}) {
  const { data, key, families } = plantFamilies({ ...JUDGES, ...changes }, 1);
  const truth = Object.fromEntries(
    key.map((label, item) => [data.items[item], data.labels[label]]),
  );
  const ids = families.map((members) => members.map((member) => data.respondents[member]));
  return { data, key, families, truth, ids };
}

describe('the search', () => {
  test.each([
    ['a pair of exact copies', { families: [[2, 0.5, 1]] }],
    ['a family among many labels', { labels: 9 }],
    ['two families', { families: [JUDGES.families[0], [3, 0.6, 0.9]], crowd: [0, 0] }],
    ['a family in a sparse log', { items: 1000, density: 0.4, crowd: [40, 0.02] }],
    ['none where items differ in difficulty', { families: [], isUneven: true }],
  ])('finds %s', (_, changes) => {
    const { data, families } = planted(changes);
    expect(searchFamilies(data)).toEqual({ families, undecided: null });
  });

  test('finds two families where the best single group is all who are outside one', () => {
    const families = [
      [4, 0.55, 0.85],
      [3, 0.6, 0.9],
    ];
    const made = plantFamilies(
      { ...JUDGES, items: 1000, labels: 3, families, crowd: [20, 0.03] },
      4,
    );
    expect(searchFamilies(made.data).families).toEqual(made.families);
  });

  test('does not take able respondents who guess alike on hard items for a family', async () => {
    const priors = { abilityPrior: [6, 2], difficultyPrior: [0.3, 0.3], biasPrior: [20, 1] };
    const { responses } = await simulate({ respondents: 8, items: 500, seed: 1, ...priors });
    expect(searchFamilies(responses)).toEqual({ families: [], undecided: null });
  });

  test('is settled by the answers that it asks for, whichever way they fall', () => {
    const { data, key, families } = planted({ crowd: [0, 0] });
    const { groups, items } = searchFamilies(data).undecided;
    expect(groups).toContainEqual(families[0]);
    const given = (answer) => Object.fromEntries(items.map((item) => [item, answer(key[item])]));
    expect(
      searchFamilies(
        data,
        given((label) => label),
      ).families,
    ).toEqual(families);
    expect(
      searchFamilies(
        data,
        given((label) => 1 - label),
      ).families,
    ).toEqual(groups.filter(([first]) => first !== families[0][0]));
  });
});

test('a family is named, counts once, and is kept by shards and comparisons', async () => {
  const { data, truth, ids } = planted();
  const shards = ['1/2', '2/2'].map((shard, index) => ({ shard, out: at(`shard${index}`) }));
  for (const shard of shards) await fit(data, { ...BRIEF, superchainSize: 2, truth, ...shard });
  const result = await merge(
    shards.map(({ out }) => out),
    { out: at('whole'), threads: 1 },
  );
  const apart = await fit(data, { ...BRIEF, truth, calibrate: 'off', out: at('apart') });

  expect(result.families).toEqual([{ members: ids[0], declared: false }]);
  expect(apart.families).toEqual([]);
  // Three independent judges who are 90% right make a majority that is 97% right; the family is 70% right.
  expect(result.score.accuracy).toBeGreaterThan(0.93);
  expect(apart.score.accuracy).toBeLessThan(0.8);
  const flagged = ({ respondents }) => respondents.filter(({ flags }) => flags.includes('copying'));
  expect(flagged(result).map(({ id }) => id)).toEqual(ids[0]);
  expect(new Set(flagged(result).map(({ ability }) => ability.mean)).size).toBe(1);
  expect(flagged(apart).map(({ id }) => id)).toEqual(ids[0]);

  const asGiven = ({ data, items, respondents }) => [
    data,
    items.map(({ responses, majority }) => [responses, majority]),
    respondents.map(({ id, responses }) => [id, responses]),
  ];
  expect(asGiven(result)).toEqual(asGiven(apart));
  await expect(compare([at('whole'), at('apart')], { threads: 1 })).rejects.toThrow(
    /merge different families/,
  );
});

test('where either group may be the family, both are named, and the suggestion runs', async () => {
  const { data, ids } = planted({ crowd: [0, 0] });
  const rows = ['worker,item,label'];
  data.items.forEach((item, index) =>
    forEachInLine(data.byItem, index, (row, label) =>
      rows.push([data.respondents[row], item, label].join()),
    ),
  );
  writeFileSync(at('judges.csv'), rows.join('\n'));
  const { trust, families, respondents } = await fit(at('judges.csv'), BRIEF);
  expect(families).toEqual([]);
  expect(respondents.flatMap(({ flags }) => flags)).toEqual([]);
  expect(trust).toMatchObject({ usable: false, reasons: { 0: { code: 'undecided-family' } } });
  for (const id of data.respondents) expect(trust.reasons[0].message).toContain(id);

  const words = trust.suggestion.split(' ').slice(1);
  expect(words.at(-1).split(',').sort()).toEqual(ids[0]);
  const { stdout } = await condorcet([...words, '--method', 'em', '--threads', '1']);
  expect(flowed(stdout)).toMatch(/are a family, by --family\. A family counts as one respondent/);
});

test.each([
  [{ family: ['r1'] }, /two or more respondents/],
  [{ family: ['r1', 'nobody'] }, /names "nobody"/],
  [
    {
      family: [
        ['r1', 'r2'],
        ['r2', 'r3'],
      ],
    },
    /names "r2" twice/,
  ],
  [{ family: ['r1', 'r2'], order: ['r2', 'r3'] }, /"r2" shares errors with a family/],
])('%j is refused', async (options, message) => {
  await expect(fit(planted({ items: 20 }).data, options)).rejects.toThrow(message);
});
