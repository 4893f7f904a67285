/** Kills a run at random moments, resumes it, and sets it and three merged shards against one left alone. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runCondorcet } from '../support/command.js';
import { repositoryPath, timed } from '../support/processes.js';

const KILLS = 20;
const FIT = [
  'fit',
  repositoryPath('examples/medical.csv'),
  ...'--seed 1 --chains 48 --draws 200 --thin 40 --threads 1'.split(' '),
];

const folder = mkdtempSync(join(tmpdir(), 'condorcet-kills-'));

/** Every estimate, to the last digit. */
function estimatesIn(run: string): string {
  const read = (name: string): string => readFileSync(join(folder, run, name), 'utf8');
  const summary = { ...(JSON.parse(read('summary.json')) as object), seconds: null };
  return JSON.stringify(summary) + read('items.csv') + read('respondents.csv');
}

/** Fits, and kills the fit that long after its first checkpoint, unless it has ended by then. */
async function fitUntil(run: string, seconds: number): Promise<{ isKilled: boolean; ran: number }> {
  const out = join(folder, run);
  const words = [repositoryPath('dist/src/cli/main.js'), ...FIT, '--out', out];
  const child = spawn(process.execPath, words, { stdio: 'ignore' });
  const ended = once(child, 'exit');
  while (!existsSync(join(out, 'run.json')) && child.exitCode === null) await sleep(2);
  const timer = setTimeout(() => child.kill('SIGKILL'), 1000 * seconds);
  const { seconds: ran } = await timed(() => ended);
  clearTimeout(timer);
  return { isKilled: child.signalCode !== null, ran };
}

function judge(what: string, run: string): void {
  const isSame = estimatesIn(run) === estimatesIn('alone');
  console.log(`${what}: ${isSame ? 'identical' : 'DIFFERENT'}`);
  if (!isSame) process.exitCode = 1;
}

try {
  const { ran } = await fitUntil('alone', 3600);
  const shards = [1, 2, 3].map((shard) => join(folder, `shard-${shard}`));
  for (const [index, out] of shards.entries())
    await runCondorcet(FIT, { shard: `${index + 1}/3`, out });
  await runCondorcet(['merge', ...shards], { out: join(folder, 'merged') });
  judge('Three shards, merged', 'merged');

  for (let kills = 0; kills < KILLS;) {
    const seconds = Math.random() * ran;
    if ((await fitUntil('killed', seconds)).isKilled) {
      await runCondorcet(['resume', join(folder, 'killed')], {});
      judge(`Kill ${++kills}, after ${seconds.toFixed(2)} s of ${ran.toFixed(2)}`, 'killed');
    }
    rmSync(join(folder, 'killed'), { recursive: true });
  }
} finally {
  rmSync(folder, { recursive: true });
}
