import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fit } from '../../src/index.js';
import { PAGES } from '../docs/manual.js';
import { scratchFolder } from '../support/command.js';
import { MEDICAL, QUIZ } from './support.js';

const at = scratchFolder();
const read = (path) => readFileSync(path, 'utf8');
const manual = read(PAGES.find(({ path }) => path.endsWith('saved-runs.md')).path);
const schema = read('src/store/schema.ts') + read('src/models/gcm/stored.ts');

const BRIEF = { seed: 1, chains: 4, superchainSize: 2, warmup: 20, draws: 12, checks: false };

/** These hold what the user gave or was given, under names that other pages describe. */
const PUBLIC = ['options', 'source', 'result'];

function membersOf(value, depth = Infinity) {
  if (typeof value !== 'object' || value === null || '$array' in value || depth === 0) return [];
  return Object.entries(value).flatMap(([name, each]) => {
    if (/^\d+$/.test(name)) return membersOf(each, depth);
    return [name, ...(PUBLIC.includes(name) ? [] : membersOf(each, depth - 1))];
  });
}

test.each([
  ['constraints', MEDICAL, { ...BRIEF, anchor: 'item1', truth: { item1: 1 }, shard: '1/2' }],
  ['moments', MEDICAL, { ...BRIEF, draws: 400, memory: 0.3, saveWarmup: true, warmup: 2 }],
  [
    'cultures',
    QUIZ,
    { ...BRIEF, multipleChoice: true, choices: 'seen', dontKnow: '?', cultures: 2 },
  ],
  ['groups', MEDICAL, { ...BRIEF, group: [...'aab'] }],
  ['em', MEDICAL, { method: 'em', starts: 1 }],
])(
  'a run with %s holds only what the schema and the manual name',
  async (name, source, options) => {
    await fit(source, { ...options, threads: 1, out: at(name) });
    const { setup, checkpoint } = JSON.parse(read(at(name, 'run.json')));
    for (const { file } of [setup, checkpoint]) {
      const document = JSON.parse(read(at(name, 'state', file)));
      expect(membersOf(document)).not.toEqual([]);
      for (const member of membersOf(document))
        expect(schema).toMatch(new RegExp(`\\b${member}\\??:|'${member}'`));
      for (const member of membersOf(document, 2)) expect(manual).toContain(`\`${member}\``);
    }
  },
);
