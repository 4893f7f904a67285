import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readAnswers } from '../../src/data/answers.js';
import { labelCount } from '../../src/data/responses.js';
import { InputError, readResponses, simulate } from '../../src/index.js';
import { cellsOf } from '../checks/cross-validation/support.js';
import { scratchFolder } from '../support/command.js';

const scratch = scratchFolder();
const SIZE = { respondents: 30, items: 12, seed: 1 };
const pluck = (records, field) => records.map((record) => record[field]);

const SETTINGS = [
  { cultures: 3 },
  { group: 'village' },
  { labels: 5 },
  { multipleChoice: true, baseRate: 'learn', model: 'gcm2g' },
  { dontKnow: "Don't know, sorry" },
  { hierarchical: true },
  { cultures: 3, group: 'the group', labels: 3, dontKnow: 'NA', hierarchical: true },
];

describe('simulate, beyond the paper', () => {
  it.each(SETTINGS.flatMap((setting) => [1, 0.8].map((density) => ({ ...setting, density }))))(
    'writes %j so that the same flags read it back',
    async (setting) => {
      const [out, truth] = [scratch('data.csv'), scratch('truth.csv')];
      const result = await simulate({ ...SIZE, ...setting, out, truth, force: true });
      const { group, dontKnow } = setting;
      const read = await readResponses(out, {
        group,
        dontKnow,
        multipleChoice: result.data.multipleChoice,
      });
      const described = (data) =>
        cellsOf(data)
          .map(({ respondent, item, label }) =>
            [
              data.respondents[respondent],
              data.groups?.names[data.groups.ofRespondent[respondent]],
              data.items[item],
              data.labels[label] ?? data.dontKnow,
            ].join(),
          )
          .sort();
      expect(described(read)).toEqual(described(result.responses));
      if (group)
        expect(Array.from(read.groups.ofRespondent, (own) => read.groups.names[own])).toEqual(
          result.respondents.map(({ culture }) => `culture${culture}`),
        );
      const answers = await readAnswers(truth, result.responses);
      expect(Array.from(answers, String)).toEqual(pluck(result.items, 'answer'));
    },
  );

  it.each([...SETTINGS, { labels: 3, parameters: { choices: [[0, 2], null] } }])(
    'repeats %j from its own JSON',
    async (setting) => {
      const result = await simulate({ ...SIZE, ...setting });
      const parameters = JSON.parse(JSON.stringify(result));
      const again = await simulate({ parameters, group: setting.group, seed: 1 });
      expect(again).toEqual(result);
      expect(again.responses).toEqual(result.responses);
      // Nothing is left to the seed but the responses.
      const other = await simulate({ parameters, seed: 2 });
      expect(other.population).toEqual(result.population);
      expect(other.respondents).toEqual(result.respondents);
      expect(other.cultures).toEqual(result.cultures);
    },
  );

  it("draws responses at the model's rates", async () => {
    const items = 20_000;
    const parameters = {
      labels: 4,
      dontKnow: '?',
      ability: 0.5,
      biasByLabel: [0.1, 0.2, 0.3, 0.4],
      guessRate: [0.5, 1],
      culture: [1, 2],
      choices: new Array(items).fill([0, 1, 3]),
      cultures: [{ key: 0, difficulty: 0.75 }, { key: 3 }],
      difficulty: 0.5,
    };
    const { responses } = await simulate({ parameters, seed: 1 });
    // They know a quarter and a half. Of guesses, 1, 2 and 4 in 7 go to the three choices.
    const rates = [
      [0.25 + 0.375 / 7, 0.75 / 7, 0, 1.5 / 7, 0.375],
      [0.5 / 7, 1 / 7, 0, 0.5 + 2 / 7, 0],
    ];
    rates.forEach((row, respondent) =>
      row.forEach((rate, kind) =>
        expect(
          Math.abs(labelCount(responses.byRespondent, respondent, kind) / items - rate),
        ).toBeLessThanOrEqual(4 * Math.sqrt((rate * (1 - rate)) / items)),
      ),
    );
  });

  it("follows the given shares and populations, and writes every culture's key", async () => {
    const [respondents, truth] = [4000, scratch('keys.csv')];
    const parameters = {
      cultures: [{ share: 0.2, key: [0, 0] }, { key: [1, 0] }],
      population: { abilityLocation: [-1, 1], abilityScale: 0 },
    };
    const result = await simulate({ respondents, parameters, truth, seed: 1 });
    expect(pluck(result.cultures, 'share')).toEqual([0.2, 0.8]);
    expect(Math.abs(result.cultures[0].respondents / respondents - 0.2)).toBeLessThan(
      4 * Math.sqrt(0.16 / respondents),
    );
    for (const { culture, ability } of result.respondents.slice(0, 20))
      expect(ability).toBeCloseTo(1 / (1 + Math.exp(3 - 2 * culture)), 12);
    expect(readFileSync(truth, 'utf8')).toBe(
      'item,answer,culture1,culture2\nitem1,1,0,1\nitem2,0,0,0\n',
    );
  });

  it('warns of what the responses lack', async () => {
    const parameters = { culture: 1, guessRate: 1 };
    const { warnings } = await simulate({ ...SIZE, cultures: 2, dontKnow: '?', parameters });
    expect(pluck(warnings, 'code')).toEqual(['empty-culture', 'unused-responses']);
  });

  it.each([
    [{ labels: 33 }, /`labels` must be a whole number from 2 to 32/],
    [{ labels: 3, baseRate: 0.3 }, /multiple choice has no Yes/],
    [{ labels: 3, biasPrior: [1, 2] }, /Make its two numbers equal/],
    [{ hierarchical: true, abilityPrior: [2, 2] }, /`hierarchical` learns/],
    [{ group: 'g', cultures: 1 }, /needs `cultures` 2 or more/],
    [{ group: 'Item1' }, /a name that no other column has/],
    [{ dontKnow: 'no' }, /would be read as an answer/],
    [{ dontKnow: '2', labels: 3 }, /would be read as an answer/],
    [{ labels: 3, parameters: { labels: 4 } }, /makes `labels` 4, and not 3/],
    [{ labels: 3, parameters: { bias: 0.5 } }, /"bias", which is that of Yes/],
    [{ labels: 3, parameters: { biasByLabel: [0.5, 0.5] } }, /does not fit 3 labels/],
    [
      { labels: 2, parameters: { biasByLabel: [[0.5, 0.6]] } },
      /entry 1 of "biasByLabel".*add up to 1/,
    ],
    [{ labels: 3, parameters: { choices: [[0, 1]], key: 2 } }, /not among its choices/],
    [{ parameters: { key: 2 } }, /labels are 0 to 1/],
    [{ parameters: { choices: [[0, 1]] } }, /Add `labels`/],
    [{ parameters: { guessRate: 0.5 } }, /needs `dontKnow`/],
    [{ parameters: { culture: 2 } }, /in a model of 1 culture/],
    [{ parameters: { cultures: [{ share: 0.5 }, { share: 0.2 }] } }, /do not add up to 1/],
    [{ parameters: { cultures: [{}, { ability: 0.2 }] } }, /culture 2 has a field "ability"/],
    [
      { parameters: { cultures: [{ key: [1] }, { key: [1, 0] }] } },
      /"key" of culture 2 has 2 values/,
    ],
    [{ parameters: { population: { abilityScale: -1 } } }, /"abilityScale" is -1/],
  ])('refuses %j', async (options, message) => {
    const attempt = simulate({ ...SIZE, ...options });
    await expect(attempt).rejects.toThrow(message);
    await expect(attempt).rejects.toBeInstanceOf(InputError);
  });
});
