import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createResponses } from '../../src/data/responses.js';
import { scoreKey } from '../../src/findings/scoring.js';
import { loadTruth } from '../../src/options/truth.js';
import { fit, InputError } from '../../src/index.js';
import { condorcet, flowed, scratchFolder } from '../support/command.js';

const scratch = scratchFolder();
const MEDICAL = 'examples/medical.csv';
const SHORT = { seed: 1, chains: 4, draws: 50 };

function fileOf(name, text) {
  writeFileSync(scratch(name), text);
  return scratch(name);
}

describe('scoreKey', () => {
  it('gives the figures of a worked example', async () => {
    const rows = [
      // Probability of Yes, two respondents' votes, truth.
      [1, [1, 1], 'yes'],
      [0.995, [1, 1], 'no'],
      [0.9, [1, 0], 'yes'],
      [0.4, [1, 1], 'no'],
      [0.8, [1, 1], null],
    ];
    const items = rows.map(([yes]) => ({
      answer: yes > 0.5 ? 'yes' : 'no',
      probabilities: { no: 1 - yes, yes },
    }));
    const data = createResponses(
      { respondents: ['a', 'b'], items: [...rows.keys()].map(String), labels: ['no', 'yes'] },
      {
        respondent: rows.flatMap(() => [0, 1]),
        item: rows.flatMap((_, item) => [item, item]),
        label: rows.flatMap(([, votes]) => votes),
      },
    );
    const truth = await loadTruth(data, { truth: { ...rows.map((row) => row[2]) } });
    expect(scoreKey(items, truth)).toEqual({
      items: 4,
      correct: 3,
      wrong: [{ answer: 'yes', probability: 0.995, truth: 'no' }],
      accuracy: 0.75,
      majority: { accuracy: 1.5 / 4, ties: 1 },
      brier: expect.closeTo((0.995 ** 2 + 0.1 ** 2 + 0.4 ** 2) / 4, 12),
      calibration: [
        { from: 0.5, to: 0.7, items: 1, correct: 1, meanProbability: 0.6, accuracy: 1 },
        { from: 0.7, to: 0.9, items: 0, correct: 0, meanProbability: null, accuracy: null },
        { from: 0.9, to: 0.99, items: 1, correct: 1, meanProbability: 0.9, accuracy: 1 },
        { from: 0.99, to: 1, items: 2, correct: 1, meanProbability: 0.9975, accuracy: 0.5 },
      ],
    });
  });
});

describe('fit with truth', () => {
  const path = fileOf('truth.csv', 'item,answer\nitem1,1\nitem3,0\nitem27,0\nitem4,\n');

  it('changes nothing but the score', async () => {
    const plain = await fit(MEDICAL, SHORT);
    const scored = await fit(MEDICAL, { ...SHORT, truth: path });
    expect(plain.score).toBeNull();
    expect(scored.score).toMatchObject({ items: 3, correct: 2 });
    const trust = { ...scored.trust, suggestion: scored.trust.suggestion.split(' --truth')[0] };
    expect({ ...scored, trust, score: null, seconds: plain.seconds }).toEqual(plain);
  });

  it('takes ids and labels as it takes a file', async () => {
    const given = { item1: '1', item3: 0, item27: false, item4: null };
    const [fromFile, ...others] = await Promise.all(
      [path, given, new Map(Object.entries(given))].map((truth) =>
        fit(MEDICAL, { ...SHORT, truth }),
      ),
    );
    for (const { score } of others) expect(score).toEqual(fromFile.score);
  });

  it('warns of items that the responses lack', async () => {
    const { score, warnings } = await fit(MEDICAL, { ...SHORT, truth: { item1: 1, item99: 0 } });
    expect(score.items).toBe(1);
    expect(warnings).toContainEqual({
      code: 'unknown-items',
      message: expect.stringContaining('"item99"'),
    });
  });

  it.each([
    [scratch('absent.csv'), /no such file/],
    [fileOf('label.csv', 'item,answer\nitem1,maybe\n'), /line 2.*"maybe" is not one of the labels/],
    [{ item1: 'maybe' }, /`truth`, item "item1": "maybe" is not one of the labels/],
    [{ q1: 1 }, /1 item that the responses do not/],
    [{}, /every answer is blank/],
    [[1, 0], /`truth` must be a file or an object/],
  ])('refuses %j before sampling', async (truth, message) => {
    const phases = [];
    const fitting = fit(MEDICAL, { truth, onProgress: ({ phase }) => phases.push(phase) });
    await expect(fitting).rejects.toThrow(message);
    await expect(fitting).rejects.toBeInstanceOf(InputError);
    expect(phases.filter((phase) => phase !== 'reading')).toEqual([]);
  });

  it('is in the summary', async () => {
    const run = ['--seed', '1', '--chains', '4', '--draws', '50'];
    const { stdout } = await condorcet(['fit', MEDICAL, '--truth', path, ...run]);
    expect(flowed(stdout)).toMatch(
      /The key 66\.7% right \(2 of 3\) Majority vote 66\.7% right Brier/,
    );
  });
});
