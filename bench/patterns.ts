/**
 * What the verdict sees in each kind of simulated data.
 *
 *   node dist/bench/patterns.js [SETS] [SEED]
 */
import { findPattern } from '../src/checks/patterns/pattern.js';
import { randomStream } from '../src/math/random.js';
import { KINDS } from './support/kinds.js';

const [sets = '200', seed = 'fresh'] = process.argv.slice(2);

const table = Object.entries(KINDS).map(([name, draw]) => {
  const counts = { nothing: 0, guessing: 0, opposed: 0, camps: 0, marks: 0, grades: 0, ratings: 0 };
  for (let set = 0; set < Number(sets); set++)
    counts[findPattern(draw(randomStream(seed, `${name} ${set}`)))?.kind ?? 'nothing']++;
  return [name, counts] as const;
});
console.table(Object.fromEntries(table));
