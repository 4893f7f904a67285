/**
 * Studies of the posterior predictive checks beyond the paper's model, on short fits of 40 × 40 data.
 *
 *   node dist/bench/extended-checks.js null [DATA_SETS] [SETTING...]   false alarms on data from the model
 *   node dist/bench/extended-checks.js power [DATA_SETS] [SETTING...]  planted faults
 */
import { forEachInLine } from '../src/data/responses.js';
import { fit, simulate, type SimulateResult } from '../src/index.js';
import { reportAlarms } from './support/alarms.js';

const SIDE = 40;
const RUN = { chains: 4, warmup: 120, draws: 64, thin: 2, threads: 1 };

interface Setting {
  readonly cultures?: number;
  readonly multipleChoice?: boolean;
  readonly hierarchical?: boolean;
  readonly dontKnow?: string;
}

const SETTINGS: Record<string, Setting> = {
  cultures: { cultures: 2 },
  choice: { multipleChoice: true },
  all: { cultures: 2, multipleChoice: true, hierarchical: true, dontKnow: '?' },
};

/** A population from its own prior often knows next to nothing, and then no fault can be seen. */
const POPULATION = { abilityLocation: 0.5, abilityScale: 1.5, difficultyScale: 1.5 };

function simulated(setting: Setting, seed: number): Promise<SimulateResult> {
  const parameters = { population: setting.hierarchical ? POPULATION : null };
  return simulate({ respondents: SIDE, items: SIDE, ...setting, parameters, seed });
}

/** The first respondent is always wrong, the third copies the second, and the ablest third miss the first item. */
function withFaults({
  responses,
  respondents,
  cultures,
  items,
  data,
}: SimulateResult): (string | number)[][] {
  const names = data.labels.concat(data.dontKnow ?? []);
  const cutoff = respondents.map(({ ability }) => ability).sort((a, b) => b - a)[
    Math.floor(SIDE / 3)
  ];
  const rows = respondents.map(({ ability, culture }, respondent) => {
    const key = (cultures?.[(culture ?? 1) - 1].items ?? items).map(({ answer }) => answer);
    const wrong = (item: number): string =>
      data.labels.filter((label) => label !== key[item])[
        (item + respondent) % (data.labels.length - 1)
      ];
    const row: string[] = [];
    forEachInLine(responses.byRespondent, respondent, (item, kind) => (row[item] = names[kind]));
    row[0] = ability > cutoff ? wrong(0) : key[0];
    return respondent === 0 ? key.map((_, item) => wrong(item)) : row;
  });
  return rows
    .with(2, rows[1])
    .map((row) => row.map((name) => (name === data.dontKnow ? name : Number(name))));
}

async function power(name: string, dataSets: number): Promise<void> {
  const setting = SETTINGS[name];
  const caught = { contrarian: 0, atChance: 0, copying: 0, misfit: 0, extraCulture: 0 };
  for (let seed = 1; seed <= dataSets; seed++) {
    const options = { ...setting, ...RUN, seed };
    const faulty = await fit(withFaults(await simulated(setting, seed)), options);
    const [first, ...pair] = faulty.respondents.slice(0, 3).map(({ flags }) => flags);
    caught.contrarian += Number(first.includes('contrarian'));
    caught.atChance += Number(first.includes('at-chance'));
    caught.copying += Number(pair.every((flags) => flags.includes('copying')));
    caught.misfit += Number(
      (faulty.cultures ?? [faulty]).some(({ items }) => items[0].flags.length > 0),
    );

    const { responses } = await simulated(
      { ...setting, cultures: (setting.cultures ?? 1) + 1 },
      seed,
    );
    const { warnings } = await fit(responses, options);
    caught.extraCulture += Number(warnings.some(({ code }) => code === 'second-factor'));
  }
  console.log(`${name}, caught in ${dataSets} data sets:`, caught);
}

const [study, count = '20', ...names] = process.argv.slice(2);
if (!['null', 'power'].includes(study)) throw new Error('Name a study: null or power.');
for (const name of names.length > 0 ? names : Object.keys(SETTINGS)) {
  const setting = SETTINGS[name];
  if (study === 'power') await power(name, Number(count));
  else
    await reportAlarms(name, Number(count), async (seed) =>
      fit((await simulated(setting, seed)).responses, { ...setting, ...RUN, seed }),
    );
}
