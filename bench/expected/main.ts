/**
 * Our point estimates beside those of other programs: `node dist/bench/expected/main.js FOLDER`.
 * FOLDER has SET.csv and SET-expected.json for each set of data.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { printTable } from '../paper/table.js';
import type { Case, Expected } from './case.js';
import { CLASS_CASES } from './classes.js';
import { DIAGNOSIS_CASES } from './diagnosis.js';
import { FACTOR_CASES } from './factor.js';
import { ITEM_RESPONSE_CASES } from './item-response.js';

const CASES: readonly Case[] = [
  ITEM_RESPONSE_CASES,
  FACTOR_CASES,
  CLASS_CASES,
  DIAGNOSIS_CASES,
].flat();

program.argument('<folder>').option('--only <pattern>', 'the cases whose "SET FIT" matches', '');
const [folder] = program.parse().args;
const only = new RegExp(program.opts<{ only: string }>().only);

const rows: string[][] = [];
for (const each of CASES.filter(({ set, fit }) => only.test(`${set} ${fit}`))) {
  const text = readFileSync(join(folder, `${each.set}-expected.json`), 'utf8');
  const expected = (JSON.parse(text) as { fits: Record<string, Expected> }).fits[each.fit];
  const { gaps, note = '' } = await each.compare(expected, (name) => join(folder, `${name}.csv`));
  const passes = Object.values(gaps).every((gap) => gap <= 1);
  const listed = Object.entries(gaps).map(([name, gap]) => `${name} ${gap.toFixed(2)}`);
  rows.push([each.set, each.fit, passes ? 'yes' : 'NO', listed.join(', '), note]);
  if (!passes) process.exitCode = 1;
}
const header = ['Data', 'Fit', 'Passes', 'Gaps', 'Note'];
printTable('The largest gaps from the peers, as shares of the tolerances', header, rows);
