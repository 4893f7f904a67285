/**
 * Are tables that follow the model read rightly, and transposed ones caught?
 *
 *   node dist/bench/reading.js [--sets 1000] [--seed 1]
 */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { listResponses, type Responses } from '../src/data/responses.js';
import { InputError, readResponses, simulate } from '../src/index.js';

const MODELS = ['gcm1', 'gcm2d', 'gcm2g', 'gcm3'] as const;
const SIZES = [3, 5, 8, 12, 20, 33, 60, 100, 200];

/** What the file calls things: as `simulate` does, or so that only its cells can speak. */
const NAMINGS = {
  usual: {
    corner: 'respondent',
    respondent: 'respondent',
    item: 'item',
    long: 'respondent,item,response',
  },
  none: { corner: 'id', respondent: 'u', item: 'v', long: 'u,v,w' },
};
type Naming = (typeof NAMINGS)['usual'];

const LAYOUTS: Record<string, (cells: string[][], naming: Naming) => string[]> = {
  wide: (cells, { corner, respondent, item }) => table(cells, corner, respondent, item),
  long: (cells, { respondent, item, long }) => [
    long,
    ...cells.flatMap((row, i) =>
      row.flatMap((cell, j) => (cell ? `${respondent}${i},${item}${j},${cell}` : [])),
    ),
  ],
  transposed: (cells, { respondent, item }) =>
    table(
      cells[0].map((_, j) => cells.map((row) => row[j])),
      'id',
      item,
      respondent,
    ),
};

function table(cells: string[][], corner: string, down: string, across: string): string[] {
  const header = [corner, ...cells[0].map((_, column) => `${across}${column}`)];
  return [header, ...cells.map((row, index) => [`${down}${index}`, ...row])].map((row) =>
    row.join(),
  );
}

/** Each response as "respondent item label", by the numbers in the ids. */
function listed(
  { byItem, respondents, items, labels }: Responses,
  name: (id: string, index: number, side: 'respondent' | 'item') => string,
): string {
  const { respondent, item, label } = listResponses(byItem);
  const lines = Array.from(label, (value, at) =>
    [
      name(respondents[respondent[at]], respondent[at], 'respondent'),
      name(items[item[at]], item[at], 'item'),
      labels[value],
    ].join(),
  );
  return lines.sort().join(' ');
}

const { values } = parseArgs({
  options: { sets: { type: 'string', default: '1000' }, seed: { type: 'string', default: '1' } },
});
const folder = await mkdtemp(join(tmpdir(), 'condorcet-'));
const path = join(folder, 'set.csv');
const outcomes: Record<string, Record<'right' | 'refused' | 'misread', number> | undefined> = {};

for (let set = 0; set < Number(values.sets); set++) {
  const [respondents, items] = [
    SIZES[set % SIZES.length],
    SIZES[Math.floor(set / SIZES.length) % SIZES.length],
  ];
  const { responses } = await simulate({
    respondents,
    items,
    model: MODELS[set % MODELS.length],
    seed: `${values.seed}-${set}`,
  });
  const cells = responses.respondents.map(() => responses.items.map(() => ''));
  const { respondent, item, label } = listResponses(responses.byItem);
  for (let at = 0; at < label.length; at++) cells[respondent[at]][item[at]] = String(label[at]);

  for (const [names, naming] of Object.entries(NAMINGS))
    for (const [layout, write] of Object.entries(LAYOUTS)) {
      if (layout === 'transposed' && 5 * respondents >= items) continue;
      await writeFile(path, write(cells, naming).join('\n'));
      const expected = listed(responses, (_, index, side) => `${naming[side]}${index}`);
      const outcome = await readResponses(path).then(
        (read) => (listed(read, (id) => id) === expected ? 'right' : 'misread'),
        (error: unknown) => {
          if (error instanceof InputError) return 'refused' as const;
          throw error;
        },
      );
      (outcomes[`${layout}, names: ${names}`] ??= { right: 0, refused: 0, misread: 0 })[outcome]++;
    }
}
await rm(folder, { recursive: true });
console.table(outcomes);
