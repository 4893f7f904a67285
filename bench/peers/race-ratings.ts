/** `ltrm` and `crm` against JAGS: `node dist/bench/peers/race-ratings.js --help`. Use a quiet machine. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import type { Responses } from '../../src/data/responses.js';
import type { Estimate, FitResult } from '../../src/findings/result.js';
import { randomStream } from '../../src/math/random.js';
import { mean, standardDeviation } from '../../src/math/vectors.js';
import { processorName } from '../../src/platform/machine.js';
import { availableThreads } from '../../src/platform/threads.js';
import { drawResponses } from '../stated/case.js';
import { ratingCase } from '../stated/ratings.js';
import { positiveNumber, someOf } from '../support/flags.js';
import { wideText } from '../support/response-list.js';
import { runOurs, timeJags, type Length, type Outcome } from './contestants.js';
import { printStandings } from './standings.js';

const cores = availableThreads();

/** The draws of each chain, for us and for JAGS. */
const RACES = {
  'ltrm-small': { model: 'ltrm', size: [40, 40], simd: 4000, jags: 1000 },
  'ltrm-large': { model: 'ltrm', size: [200, 100], simd: 2000, jags: 120 },
  'crm-small': { model: 'crm', size: [40, 40], simd: 8000, jags: 3000 },
  'crm-large': { model: 'crm', size: [200, 100], simd: 3000, jags: 400 },
} as const;
const NAMES = Object.keys(RACES) as (keyof typeof RACES)[];
const CONTESTANTS = ['simd', 'jags'] as const;

const options = program
  .description(
    'Times whole processes that fit one simulated survey, one after another, each on every core.',
  )
  .option('--races <names>', 'which to run', someOf(NAMES), NAMES)
  .option('--contestants <names>', 'who runs', someOf(CONTESTANTS), [...CONTESTANTS])
  .option('--length <factor>', "multiplies everyone's draws", positiveNumber, 1)
  .parse()
  .opts<{ races: typeof NAMES; contestants: (typeof CONTESTANTS)[number][]; length: number }>();

console.log(`${processorName()}, ${cores} cores, Node.js ${process.version}`);
for (const race of options.races.map((name) => RACES[name])) {
  const { model, size } = race;
  const survey = ratingCase(model, { items: size[1] });
  const [questionnaire, random] = [survey.questionnaire(size[0]), randomStream('1', 'race')];
  const data = drawResponses(
    survey,
    questionnaire,
    survey.drawState(questionnaire, random, true),
    1,
    random,
  );
  standardise(data);
  const jags = survey.jags(data);
  // Both are judged by every variable.
  const sampled = ({ respondents, items, parameters }: FitResult): Estimate[] =>
    jags.variables.flatMap((name) =>
      name === 'thresholds'
        ? (parameters.thresholds as Estimate[]).slice(1, -1)
        : [...respondents, ...items, parameters].flatMap(
            (row) => (row as Partial<Record<string, Estimate>>)[name] ?? [],
          ),
    );

  const scratch = mkdtempSync(join(tmpdir(), 'condorcet-race-'));
  try {
    const file = join(scratch, 'responses.csv');
    writeFileSync(file, wideText(data));
    const rows: (Outcome & Length)[] = [];
    for (const contestant of options.contestants) {
      const draws = Math.ceil(options.length * race[contestant]);
      const length =
        contestant === 'jags'
          ? { chains: cores, warmup: Math.min(200, Math.ceil(draws / 4)), draws }
          : { chains: 16, warmup: 300, draws };
      const outcome = await (contestant === 'jags'
        ? timeJags(jags, { ...length, scratch })
        : runOurs(contestant, { ...length, file, flags: ['--model', model] }, { sampled }));
      rows.push({ ...outcome, ...length });
    }
    printStandings(`${model}, ${size.join(' × ')}`, rows);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** `crm` sets its priors by the numbers' mean and spread, so these give JAGS the same. */
function standardise({ byRespondent: { numbers } }: Responses): void {
  if (!numbers) return;
  const [centre, unit] = [mean(numbers), standardDeviation(numbers)];
  numbers.set(numbers.map((number) => (number - centre) / unit));
}
