/**
 * DINA at the size where MCMC was said to stop: 300 items, 100 skills and 600 respondents, who see 20 to 40
 * items each. `node dist/bench/diagnosis.js --help`. Times are CPU seconds, and the clock's.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { createResponses } from '../src/data/responses.js';
import { summarize } from '../src/diagnostics/summary/summarize.js';
import { fit, type DiagnosisResult } from '../src/index.js';
import { groupBy } from '../src/math/group-by.js';
import { randomStream } from '../src/math/random.js';
import { mean } from '../src/math/vectors.js';
import { Threads } from '../src/platform/threads.js';
import { printTable } from './paper/table.js';
import { times } from './stated/case.js';
import { diagnosisCase, randomNeeds } from './stated/diagnosis.js';
import { withCpuSeconds } from './support/cpu-time.js';
import { someOf, wholeNumber } from './support/flags.js';
import { readJagsDraws, runJagsChain } from './support/jags.js';
import { timed } from './support/processes.js';

const [ITEMS, SKILLS, FEWEST_SEEN, MOST_SEEN] = [300, 100, 20, 40];
const PARTS = ['cluster', 'mcmc', 'jags'];

const options = program
  .option('--respondents <n>', 'how many', wholeNumber, 600)
  .option('--parts <names>', 'who runs', someOf(PARTS), PARTS)
  .option('--threads <n>', 'ours', wholeNumber)
  .option('--jags-sweeps <n>', 'kept by its one chain, after a fifth as many', wholeNumber, 1000)
  .parse()
  .opts<{ respondents: number; parts: string[]; threads?: number; jagsSweeps: number }>();
const { respondents, parts, threads, jagsSweeps } = options;

const random = randomStream('1', 'diagnosis');
const needs = randomNeeds(ITEMS, SKILLS, random);
const own = diagnosisCase('dina', needs);
const questionnaire = own.questionnaire(respondents);
const truth = own.drawState(questionnaire, random, true);
const cells = times(respondents, (respondent) => {
  const [seen, size] = [new Set<number>(), FEWEST_SEEN + (MOST_SEEN - FEWEST_SEEN + 1) * random()];
  while (seen.size < Math.floor(size)) seen.add(Math.floor(ITEMS * random()));
  return [...seen].map((item) => [respondent, item, own.respond(truth, respondent, item, random)]);
}).flat();
const [respondent, item, label] = times(3, (part) => cells.map((cell) => cell[part]));
const data = createResponses(questionnaire, { respondent, item, label });
const asked = new Set(
  cells.flatMap(([row, column]) => needs[column].map((skill) => skill * respondents + row)),
);

const rows: string[][] = [];
for (const method of (['cluster', 'mcmc'] as const).filter((each) => parts.includes(each))) {
  const qMatrix = needs.map((row) => times(SKILLS, (skill) => Number(row.includes(skill))));
  const [result, cpu] = await withCpuSeconds(
    async () =>
      (await fit(data, {
        model: 'dina',
        qMatrix,
        method,
        seed: 1,
        threads,
      })) as unknown as DiagnosisResult,
  );
  const { skills, convergence, seconds, trust } = result;
  const mastery = skills.flatMap(({ id }) => result.respondents.map((row) => row.mastery[id]));
  const rightOf = (places: Iterable<number>): string =>
    mean([...places].map((at) => Number(Math.round(mastery[at]) === truth.mastery[at]))).toFixed(3);
  const ess = convergence?.minEssBulk;
  rows.push([
    ...[method, cpu.toFixed(2), seconds.total.toFixed(2), rightOf(mastery.keys()), rightOf(asked)],
    ...(ess ? [ess.toFixed(0), (ess / cpu).toPrecision(3)] : ['', '']),
  ]);
  if (!convergence) continue;
  const { verdict, chains, warmup, draws, thin } = convergence;
  console.log(
    `${verdict} ${chains} chains × (${warmup} + ${draws} × ${thin}) sweeps. ${trust.verdict}`,
  );
  for (const { message } of trust.reasons) console.log(message);
  const tenths = [...groupBy(mastery.keys(), (at) => Math.min(9, Math.floor(10 * mastery[at])))];
  printTable(
    'Mastery, by tenths of its probability',
    ['Count', 'Mean probability', 'Share who have it'],
    tenths
      .sort(([first], [second]) => first - second)
      .map(([, places]) => [
        String(places.length),
        ...[mastery, truth.mastery].map((values) =>
          mean(places.map((at) => values[at])).toFixed(3),
        ),
      ]),
  );
}
if (parts.includes('jags')) {
  const folder = mkdtempSync(join(tmpdir(), 'condorcet-jags-'));
  const job = { ...own.jags(data), warmup: Math.ceil(jagsSweeps / 5), draws: jagsSweeps };
  try {
    const { seconds } = await timed(() => runJagsChain(job, 1, folder));
    const { essBulk } = await summarize([readJagsDraws([folder], jagsSweeps)], {
      superchainSize: 1,
      threads: new Threads(1),
    });
    const ess = Math.min(...essBulk);
    rows.push([
      'JAGS, on one core',
      '',
      seconds.toFixed(2),
      '',
      '',
      ess.toFixed(1),
      (ess / seconds).toPrecision(3),
    ]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
printTable(
  `${respondents} respondents`,
  [
    'Method',
    'CPU seconds',
    'Seconds',
    'Skills right',
    'Of those asked',
    'Smallest ESS',
    'For a second of a core',
  ],
  rows,
);
