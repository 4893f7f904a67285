/**
 * Studies of the posterior predictive checks, on default fits.
 *
 *   node dist/bench/checks.js power [DATA_SETS] [FAULT...]   planted faults in 40 × 40 data
 *   node dist/bench/checks.js null [DATA_SETS] [SIZE...]     false alarms on data from the model
 *   node dist/bench/checks.js time SIZE_OR_FILE...           the checks' time beside the fit's
 *
 * A size is RESPONDENTSxITEMS or RESPONDENTSxITEMSxDENSITY. THREADS sets the threads (default 1).
 * With SHORT=1, `power` and `null` check as many draws, from a twentieth of the sweeps, and
 * `time` makes 640 sweeps: a tenth of the shortest default fit, with a tenth of its checked draws.
 */
import { randomStream } from '../src/math/random.js';
import { DEFAULT_PRIORS, type GcmState } from '../src/models/gcm/specification.js';
import { fit, type FitResult, type RespondentFlag, type Responses } from '../src/index.js';
import { drawResponses, drawState, responseProbability } from './oracle/gcm.js';
import { reportAlarms, SMALL } from './support/alarms.js';

const SIDE = 40;
const REPORT_EVERY = 20;
const threads = Number(process.env.THREADS ?? 1);

const run = { threads, ...(process.env.SHORT && { chains: 16, draws: 64, thin: 5 }) };

const specification = (fixedBaseRate: number | null) =>
  ({ name: 'gcm3', priors: DEFAULT_PRIORS, fixedBaseRate }) as const;

function simulated(size: string, seed: number): Responses {
  const [respondents, items, density = 1] = size.split('x').map(Number);
  const random = randomStream(String(seed), `checks ${size}`);
  return drawResponses(drawState(specification(null), respondents, items, random), density, random);
}

interface Fault {
  plant(rows: number[][], truth: GcmState): void;
  isFlagged(result: FitResult): boolean;
  /** The paper's test of the same fault (eq. 22). */
  deviancePValue?(result: FitResult): number | null;
}

const has = ({ respondents }: FitResult, respondent: number, flag: RespondentFlag): boolean =>
  respondents[respondent].flags.includes(flag);

const isPairFlagged = (result: FitResult): boolean =>
  has(result, 0, 'copying') && has(result, 1, 'copying');

const FAULTS: Record<string, Fault> = {
  'always wrong': {
    plant: (rows, { key }) => (rows[0] = Array.from(key, (answer) => 1 - answer)),
    isFlagged: (result) => has(result, 0, 'contrarian'),
    deviancePValue: ({ respondents }) => respondents[0].pValue,
  },
  'copying pair': {
    plant: (rows) => (rows[1] = rows[0]),
    isFlagged: isPairFlagged,
  },
  'copy of five mistakes': {
    plant: (rows, { key }) => {
      const mistakes = (row: number[]): number =>
        row.filter((label, item) => label !== key[item]).length;
      const original = rows.findIndex((row) => mistakes(row) >= 5);
      [rows[original], rows[0]] = [rows[0], rows[original]];
      rows[1] = rows[0];
    },
    isFlagged: isPairFlagged,
  },
  'ablest third wrong': {
    plant: (rows, { ability, key }) => {
      const cutoff = Float64Array.from(ability).sort()[Math.ceil((2 * SIDE) / 3)];
      rows.forEach((row, respondent) => (row[0] = key[0] ^ Number(ability[respondent] >= cutoff)));
    },
    isFlagged: ({ items }) => items[0].flags.includes('misfit'),
    deviancePValue: ({ items }) => items[0].pValue,
  },
};

async function power(dataSets: number, names: string[]): Promise<void> {
  for (const [name, fault] of Object.entries(FAULTS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    let flagged = 0;
    let small = 0;
    for (let seed = 1; seed <= dataSets; seed++) {
      const random = randomStream(String(seed), name);
      const truth = drawState(specification(0.5), SIDE, SIDE, random);
      const rows = Array.from(truth.ability, (_, respondent) =>
        Array.from(truth.key, (key, item) =>
          Number(random() < responseProbability(truth, respondent, item, 1, key)),
        ),
      );
      fault.plant(rows, truth);
      const result = await fit(rows, { seed, ...run });
      flagged += Number(fault.isFlagged(result));
      small += Number((fault.deviancePValue?.(result) ?? 1) < SMALL);
      if (seed % REPORT_EVERY === 0 || seed === dataSets) {
        const deviance = fault.deviancePValue ? `, deviance p < ${SMALL} in ${small}` : '';
        console.log(`${name}: flagged in ${flagged} of ${seed}${deviance}`);
      }
    }
  }
}

async function falseAlarms(dataSets: number, sizes: string[]): Promise<void> {
  for (const size of sizes)
    await reportAlarms(size, dataSets, (seed) => fit(simulated(size, seed), { seed, ...run }));
}

/** In CPU seconds. Only the first source is timed with nothing yet compiled, as a command is. */
async function time(sources: string[]): Promise<void> {
  const now = (): number => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  };
  for (const source of sources) {
    const data = /^[\d.x]+$/.test(source) ? simulated(source, 1) : source;
    const began = now();
    let fitted: number | undefined;
    const { checks } = await fit(data, {
      seed: 1,
      threads,
      ...(process.env.SHORT && { chains: 4, warmup: 150, draws: 10 }),
      onProgress: ({ phase }) => {
        if (phase === 'checking') fitted ??= now();
      },
    });
    const [fitSeconds, checkSeconds] = [(fitted ?? NaN) - began, now() - (fitted ?? NaN)];
    console.log(
      `${source}: fit ${fitSeconds.toFixed(2)} s, checks ${checkSeconds.toFixed(2)} s, ` +
        `${checks?.draws ?? 0} draws, ${checks?.pairs?.tested ?? 0} pairs, ` +
        `${checks?.eigenvalueRatio?.respondents ?? 0} in the matrix`,
    );
  }
}

const [study, ...words] = process.argv.slice(2);
if (study === 'power') await power(Number(words.at(0) ?? 20), words.slice(1));
else if (study === 'null')
  await falseAlarms(Number(words.at(0) ?? 100), words.length > 1 ? words.slice(1) : ['40x40']);
else if (study === 'time') await time(words);
else throw new Error('Name a study: power, null or time.');
