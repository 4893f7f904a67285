import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { listResponses } from '../../src/data/responses.js';
import { readResponses, type ReadOptions } from '../../src/index.js';

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const raw = file('raw.csv', 'id,q1,q2,q3\nann,a,b,c\nbob,a,c,\ncy,b,b,a\ndee,c,a,c\n');

async function marks(key: string, options: ReadOptions = {}): Promise<string[]> {
  const data = await readResponses(raw, { key: file('key.csv', key), ...options });
  const rows = data.respondents.map(() => data.items.map(() => '.'));
  const { respondent, item, label } = listResponses(data.byItem);
  for (let at = 0; at < data.count; at++) rows[respondent[at]][item[at]] = data.labels[label[at]];
  return rows.map((row) => row.join(''));
}

describe('a key', () => {
  const KEY = 'item,answer\nq1,a\nq2,b\nq3,c\n';

  it.each([KEY, 'q3;C\r\nq1;A\r\nq2;B\r\n', 'q1,q2,q3\na,b,c\n', 'id,q1,q2,q3\nKEY,a,b,c\n'])(
    'marks each choice, as %j',
    async (key) => {
      expect(await marks(key)).toEqual(['111', '10.', '010', '001']);
    },
  );

  it('counts a blank as wrong if told to, and may cover more than the chosen items', async () => {
    expect((await marks(KEY, { blankIs: 'no' }))[1]).toBe('100');
    expect(await marks(KEY, { items: ['q1', 'q3'] })).toEqual(['11', '1.', '00', '01']);
  });

  it.each([
    ['item,answer\nq1,a\nq2,b\n', /no answer for 1 item: "q3"/],
    [`${KEY}q4,a\n`, /1 item that the responses do not: "q4"/],
    ['item,answer\nq1,1\nq2,2\nq3,3\n', /"1" is not one of the labels/],
  ])('is refused if it does not match, as %j', async (key, message) => {
    await expect(marks(key)).rejects.toThrow(message);
  });
});
