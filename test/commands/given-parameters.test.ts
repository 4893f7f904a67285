import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readAnswers } from '../../src/data/answers.js';
import { labelCount, YES } from '../../src/data/responses.js';
import { fit, InputError, readResponses, simulate } from '../../src/index.js';
import { condorcet, scratchFolder } from '../support/command.js';

const scratch = scratchFolder();
const pluck = (records, field) => records.map((record) => record[field]);

describe('simulate with given parameters', () => {
  it('draws responses at the rates that they imply', async () => {
    const items = 20_000;
    const parameters = { ability: [0.6, 0, 1], bias: [0.3, 1, 0.5], difficulty: 0.75, key: 0 };
    const { responses } = await simulate({ parameters, items, seed: 1 });
    const yeses = [0, 1, 2].map((row) => labelCount(responses.byRespondent, row, YES));
    // Odds of 1.5 against 3: a third are known, and 0.3 of the rest are guessed Yes.
    expect(Math.abs(yeses[0] / items - 0.2)).toBeLessThan(4 * Math.sqrt((0.2 * 0.8) / items));
    expect(yeses.slice(1)).toEqual([items, 0]);
  });

  it('reports what was given, and draws the rest as if nothing was', async () => {
    const size = { respondents: 3, items: 2, seed: 1 };
    const drawn = await simulate(size);
    const given = await simulate({ ...size, parameters: { ability: [0.9, null], baseRate: 0.3 } });
    expect(pluck(given.respondents, 'ability')).toEqual(
      pluck(drawn.respondents, 'ability').with(0, 0.9),
    );
    expect(pluck(given.items, 'difficulty')).toEqual(pluck(drawn.items, 'difficulty'));
    expect(given.baseRate).toBe(0.3);
  });

  it('repeats itself from its own JSON', async () => {
    const [path, first, second] = ['own.json', '1.csv', '2.csv'].map((name) => scratch(name));
    const options = { respondents: 9, items: 12, model: 'gcm2g', baseRate: 'learn', seed: 1 };
    const result = await simulate({ ...options, out: first });
    writeFileSync(path, JSON.stringify(result));
    const words = ['--parameters', path, '--seed', '1', '--out', second, '--json'];
    const { stdout } = await condorcet(['simulate', ...words]);
    expect({ ...JSON.parse(stdout), files: result.files }).toEqual(result);
    expect(readFileSync(second, 'utf8')).toBe(readFileSync(first, 'utf8'));
  });

  it("takes a fit's means, key and ids", async () => {
    writeFileSync(
      scratch('words.csv'),
      'id,q1,q2,q3\nann,yes,no,yes\nbob,yes,no,no\ncy,yes,no,no\n',
    );
    const fitted = await fit(scratch('words.csv'), {
      baseRate: 0.5,
      seed: 1,
      chains: 4,
      draws: 50,
    });
    const { respondents, items } = await simulate({ parameters: fitted });
    expect(respondents).toMatchObject(
      fitted.respondents.map(({ id, ability, bias }) => ({
        id,
        ability: ability.mean,
        bias: bias.mean,
      })),
    );
    expect(items).toMatchObject(
      fitted.items.map(({ id, answer, difficulty }) => ({
        id,
        answer: answer === 'yes' ? '1' : '0',
        difficulty: difficulty.mean,
      })),
    );
  });

  it.each([1, 0.999])('writes any ids so that they read back, at density %d', async (density) => {
    const ids = { respondents: ['#1', 'Ng, A.', '0', '1'], items: ['a "b"', 'c;d', '7', 'é'] };
    const [out, truth] = [scratch('ids.csv'), scratch('key.csv')];
    const parameters = { ...ids, key: [1, 0, 0, 1] };
    const result = await simulate({ parameters, density, out, truth, seed: 1, force: true });
    const read = await readResponses(out);
    expect(read).toMatchObject(ids);
    expect(result.responses).toMatchObject(ids);
    expect([...(await readAnswers(truth, read))]).toEqual(parameters.key);
  });

  it.each([
    [{ abilty: 0.5 }, {}, /field "abilty". The fields are/],
    [{ ability: [0.5, 1.2] }, {}, /entry 2 of "ability" is 1.2. It must be a number from 0 to 1/],
    [{ bias: '0.5' }, {}, /"bias" is "0.5"/],
    [{ difficulty: 1 }, {}, /"difficulty" is 1. It must be a number above 0 and under 1/],
    [{ key: ['yes'] }, {}, /entry 1 of "key" is "yes"/],
    [{ baseRate: [0.5] }, {}, /"baseRate" is a list/],
    [{ model: 'gcm4' }, {}, /"model" is "gcm4"/],
    [{ items: 3 }, {}, /"items" is 3. It must be a list of ids/],
    [{ respondents: [{ ability: 0.5 }] }, {}, /entry 1 of "respondents" is an object/],
    [{ items: ['item2'] }, {}, /two items would be called "item2"/],
    [{ ability: [0.5], bias: [0.5, 0.5] }, {}, /"ability" has 1 value, but "bias" has 2/],
    [{ key: [1, 1, 1, 1] }, {}, /"key" has 4 values, but `items` is 3/],
    [{ key: 1 }, { items: undefined }, /Say how much/],
    [{ bias: 0.7 }, { model: 'gcm1' }, /"bias", which gcm1 fixes/],
    [{ baseRate: 0.3 }, { baseRate: 0.5 }, /so drop `baseRate`\./],
    [{ baseRate: 0.3 }, { baseRatePrior: [2, 2] }, /so drop `baseRatePrior`/],
    [{ formatVersion: 1, models: [] }, {}, /no list of respondents/],
    ['examples/medical.csv', {}, /medical.csv is not JSON/],
    ['absent.json', {}, /no such file/],
  ])('refuses %j with %j', async (parameters, options, message) => {
    const attempt = simulate({ respondents: 3, items: 3, parameters, ...options });
    await expect(attempt).rejects.toThrow(message);
    await expect(attempt).rejects.toBeInstanceOf(InputError);
  });
});
