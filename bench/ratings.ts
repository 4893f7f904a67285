/**
 * `ltrm`, `crm` and `ranking` at their defaults: `node dist/bench/ratings.js --help`. FOLDER has
 * ratings/{responses,items,respondents}.csv and psychometrics/raterdata{.csv,-expected.json}.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import type { RatedResult } from '../src/findings/ratings/result.js';
import { compare, fit, simulate } from '../src/index.js';
import { correlation, mean } from '../src/math/vectors.js';
import { someOf } from './support/flags.js';

const STUDIES = { ratings, raterdata, cultures };
const NAMES = Object.keys(STUDIES) as (keyof typeof STUDIES)[];

program.argument('<folder>').option('--only <names>', 'studies to run', someOf(NAMES), NAMES);
const [folder] = program.parse().args;
const SEED = { seed: 1 };

for (const name of program.opts<{ only: typeof NAMES }>().only) {
  console.log(`\n${name}`);
  await STUDIES[name]();
}

async function fitRated(...given: Parameters<typeof fit>): Promise<RatedResult> {
  const result = (await fit(given[0], { ...given[1], ...SEED })) as unknown as RatedResult;
  console.log(`${result.model}: ${result.convergence?.verdict} ${result.trust.verdict}`);
  return result;
}

async function ratings(): Promise<void> {
  const path = (name: string): string => join(folder, 'ratings', `${name}.csv`);
  const { score, respondents } = await fitRated(path('responses'), {
    model: 'ltrm',
    truth: path('items'),
  });
  const lines = readFileSync(path('respondents'), 'utf8').trim().split('\n').slice(1);
  const abilities = correlation(
    respondents.map(({ ability }) => ability.mean),
    lines.map((line) => Number(line.split(',')[1])),
  );
  console.log({ truths: score?.correlation, itemMeans: score?.means.correlation, abilities });
}

async function raterdata(): Promise<void> {
  const path = join(folder, 'psychometrics', 'raterdata');
  const { fits } = JSON.parse(readFileSync(`${path}-expected.json`, 'utf8')) as {
    fits: { ltrm: { standardisedTruth: number[] } };
  };
  const { items } = await fitRated(`${path}.csv`, { model: 'ltrm' });
  console.log({
    truths: correlation(
      items.map(({ truth }) => truth.mean),
      fits.ltrm.standardisedTruth,
    ),
  });
  console.log((await compare(`${path}.csv`, { ordinal: true, ...SEED })).choice.verdict);
}

async function cultures(): Promise<void> {
  const kinds = [
    { model: 'ltrm', labels: 5 },
    { model: 'crm', bounds: [0, 100] },
    { model: 'ranking' },
  ] as const;
  for (const kind of kinds) {
    const truth = await simulate({
      ...kind,
      ...SEED,
      respondents: 40,
      items: 20,
      cultures: 2,
      parameters: { share: [0.6, 0.4] },
    });
    const { respondents } = await fitRated(truth.responses, { model: kind.model, cultures: 2 });
    const same = mean(
      respondents.map(({ culture }, at) => Number(culture === truth.respondents[at].culture)),
    );
    console.log({ placedRightly: Math.max(same, 1 - same) });
  }
}
