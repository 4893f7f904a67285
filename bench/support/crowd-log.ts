/** A simulated log of a crowd's labels. */
import { writeFileSync } from 'node:fs';
import { YES } from '../../src/data/responses.js';
import { randomStream } from '../../src/math/random.js';
import { specify } from '../../src/options/model.js';
import { drawState, responseProbability } from '../oracle/gcm.js';

/** The second has a tenth of the responses. */
const CROWDS = {
  'crowd-log': { workers: 2000, items: 500_000 },
  'small-crowd-log': { workers: 200, items: 50_000 },
};
const RESPONSES_PER_ITEM = 4;

/** Worker `w`'s share falls as 1 / w, so the busiest 45 of 2,000 give half of the responses. */
export function writeCrowdLog(name: keyof typeof CROWDS, data: string, truth: string): void {
  const { workers: count, items } = CROWDS[name];
  const random = randomStream('1', 'crowd log');
  const state = drawState(specify({ baseRate: 0.5 }), count, items, random);
  const lines = ['item,worker,label'];
  for (let item = 0; item < items; item++) {
    const workers = new Set<number>();
    while (workers.size < RESPONSES_PER_ITEM) workers.add(Math.floor((count + 1) ** random()) - 1);
    for (const worker of workers) {
      lines.push(
        `${item},${worker},${Number(random() < responseProbability(state, worker, item, YES, state.key[item]))}`,
      );
    }
  }
  writeFileSync(data, lines.join('\n'));
  writeFileSync(
    truth,
    ['item,answer', ...Array.from(state.key, (key, item) => `${item},${key}`)].join('\n'),
  );
}
