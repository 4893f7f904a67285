import { beforeAll, expect, test } from 'vitest';
import { judgeRespondents } from '../../src/findings/predictive/respondents.js';
import { responsesFromMatrix } from '../../src/data/matrix.js';
import { compare, fit } from '../../src/index.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();
const RUN = { model: 'gcm1', chains: 2, warmup: 30, draws: 20, threads: 1, seed: 1 };
const [RESPONDENTS, ITEMS] = [12, 30];

// Two groups whose keys always differ. The first respondent is never right, and the last skips half.
const group = Array.from({ length: RESPONDENTS }, (_, row) => (row < 7 ? 'north' : 'south'));
const matrix = group.map((own, row) =>
  Array.from({ length: ITEMS }, (_, item) => {
    if (own === 'south' && item === 0) return null;
    if (row === RESPONDENTS - 1 && item % 2 === 0) return '?';
    return 'abc'[(item + Number(own === 'south') + 2 * Number(row === 0)) % 3];
  }),
);
const OPTIONS = { ...RUN, multipleChoice: true, dontKnow: '?' };

let grouped;
beforeAll(async () => {
  grouped = await fit(matrix, { ...OPTIONS, group, warmup: 150, out: at('grouped') });
});

test("respondents are judged by their own group's key, and items within each group", () => {
  const { respondents, cultures } = grouped;
  expect(respondents.map(({ flags }) => flags.join())).toEqual(
    group.map((_, row) => (row ? '' : 'contrarian')),
  );
  expect(respondents[0]).toMatchObject({
    hitRate: null,
    agreement: { rate: expect.closeTo(0, 2), chance: expect.closeTo(1 / 3, 2) },
    discriminationPValue: 0,
  });
  expect(respondents.at(-1).agreement.rate).toBeCloseTo(1, 2);
  expect(cultures.map(({ items }) => items.filter(({ pValue }) => pValue === null).length)).toEqual(
    [0, 1],
  );
});

test('an item that one group never answered is warned of', () => {
  const { message } = grouped.warnings.find(({ code }) => code === 'unanswered-in-group');
  expect(message).toMatch(/group "south" answered 1 item: "1"\. There/);
});

test.each([false, true])('no other culture hides a contrarian (choices: %s)', (multipleChoice) => {
  // The keys differ on half of the items, so the opposite of one is a guesser's match for the other.
  const keys = [1, 2].map((run) =>
    Array.from({ length: 40 }, (_, item) => Math.floor(item / run) % 2),
  );
  const guesser = keys[0].map((_, item) => (item >> 2) % 2);
  const opposite = keys[0].map((answer) => 1 - answer);
  const data = { ...responsesFromMatrix([opposite, guesser, keys[1]], {}), multipleChoice };
  const flagsOf = (responses) => {
    const respondents = [0, 1, 2].map(() => ({
      responses: 40,
      cultureProbabilities: [0, 1],
      flags: [],
    }));
    const cultures = keys.map((key) => ({
      items: key.map((yes) => ({
        probabilities: { [data.labels[0]]: 1 - yes, [data.labels[1]]: yes },
      })),
    }));
    judgeRespondents({ respondents, cultures, items: [{ answer: '1' }] }, responses, {
      search: { copying: [] },
      ignorance: [1, 1, 0],
      respondentPValues: [],
      discriminationPValues: [],
    });
    return respondents.map(({ flags }) => flags.join());
  };
  expect(flagsOf(data)).toEqual(['contrarian', 'at-chance', '']);
  // A group's member has no other key to answer to.
  expect(flagsOf({ ...data, groups: {} })).toEqual(['at-chance', 'at-chance', '']);
});

test('saved runs are named by what sets them apart, and must predict the same responses', async () => {
  await fit(matrix, { ...OPTIONS, hierarchical: true, checks: false, out: at('pooled') });
  const { models } = await compare([at('pooled'), at('grouped')], { threads: 1 });
  expect(models).toMatchObject([
    { model: 'gcm1 with 2 groups', cultures: 2, hierarchical: false },
    { model: 'hierarchical gcm1 with 1 culture', cultures: 1, hierarchical: true },
  ]);

  await fit(matrix, { ...OPTIONS, dontKnow: undefined, checks: false, out: at('plain') });
  await expect(compare([at('plain'), at('grouped')], { threads: 1 })).rejects.toThrow(
    /Only one .* `dontKnow`/,
  );
});
