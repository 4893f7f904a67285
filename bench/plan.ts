/** `plan` beside the paper's Table 5, and beside ten default fits: `node dist/bench/plan.js --help`. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import type { PlanResult } from '../src/index.js';
import { UNIT_PARAMETERS } from '../src/models/gcm/constraints.js';
import { CONDITIONS } from './paper/printed.js';
import { runCondorcet } from './support/command.js';
import { wholeNumber } from './support/flags.js';

const TABLE_5 =
  'plan --respondents 3,7,15,25 --items 15,31,61 --ability 0,1 --difficulty 0,1 --base-rate 0.5';

const { fits } = program
  .option('--fits <count>', 'default fits to time, for each size', wholeNumber, 3)
  .parse()
  .opts<{ fits: number }>();

async function run(line: string, ...paths: string[]): Promise<{ text: string; seconds: number }> {
  const began = performance.now();
  const text = await runCondorcet([...line.split(' '), ...paths, '--json'], { seed: 1 });
  return { text, seconds: (performance.now() - began) / 1000 };
}

/** Of the largest size that the plan tried. */
async function timed(line: string): Promise<PlanResult> {
  const { text, seconds } = await run(line);
  const result = JSON.parse(text) as PlanResult;
  const { respondents, items } = result.designs[result.designs.length - 1];
  const folder = mkdtempSync(join(tmpdir(), 'condorcet-plan-'));
  const file = join(folder, 'study.csv');
  await run(`simulate --respondents ${respondents} --items ${items} --out`, file);
  let total = 0;
  for (let count = 0; count < fits; count++) total += (await run('fit', file)).seconds;
  rmSync(folder, { recursive: true });
  console.log(
    `${line}\n  ${seconds.toFixed(1)} s, or ${((seconds * fits) / total).toFixed(1)} default fits of ${respondents} × ${items}`,
  );
  return result;
}

await timed('plan');
const { designs } = await timed(TABLE_5);
console.log(
  '\nThe paper, then the plan ± its SD among studies. The paper has one study of each size.',
);
const distances = CONDITIONS.flatMap(({ respondents, items, recovery }) => {
  const [{ errors }] = designs.filter(
    (each) => each.respondents === respondents && each.items === items,
  );
  const cells = UNIT_PARAMETERS.map((name, at) => ({
    name,
    printed: recovery[at][0],
    ...errors[name],
  }));
  const texts = cells.map(
    ({ name, printed, mean, sd }) =>
      `${name} ${printed.toFixed(2)} / ${mean.toFixed(2)} ± ${sd.toFixed(2)}`,
  );
  console.log(`${`${respondents} × ${items}`.padEnd(8)} ${texts.join('   ')}`);
  return cells.map(({ printed, mean, sd, mcse }) => (printed - mean) / Math.hypot(sd, mcse));
});
const near = distances.filter((distance) => Math.abs(distance) <= 2).length;
console.log(
  `${near} of ${distances.length} printed figures are within 2 SD; the farthest is ${Math.max(...distances.map(Math.abs)).toFixed(1)}.`,
);
