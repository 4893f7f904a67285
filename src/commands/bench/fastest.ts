/** The flags that did best on each data set. */
import { groupBy } from '../../math/group-by.js';
import { shellWord } from '../../platform/shell.js';
import type { BenchOptions } from './options.js';
import type { Fastest, Measurements } from './result.js';

/** Fewer chains save on warm-up, but cannot show that a run has converged. */
const FEWEST_CHAINS = 16;

interface Row extends Omit<Fastest, 'flags'> {
  readonly engine: string;
  readonly chains: number;
  readonly speed: number;
}

export function fastestOf(measured: Measurements, { device, threads }: BenchOptions): Fastest[] {
  const sets = groupBy(rowsOf(measured), ({ respondents, items }) => `${respondents}x${items}`);
  return [...sets.values()].map((rows) => {
    const { respondents, items, engine, chains, essPerSecond } = rows.toSorted(bestFirst)[0];
    const flags = [
      `--engine ${engine}`,
      device !== undefined && engine.endsWith('webgpu') && `--device ${shellWord(device)}`,
      chains >= FEWEST_CHAINS && `--chains ${chains}`,
      threads !== undefined && `--threads ${threads}`,
    ];
    return { respondents, items, flags: flags.filter(Boolean).join(' '), essPerSecond };
  });
}

function bestFirst(one: Row, other: Row): number {
  const worthOf = ({ chains, essPerSecond }: Row): number =>
    chains >= FEWEST_CHAINS ? (essPerSecond ?? 0) : 0;
  return worthOf(other) - worthOf(one) || other.speed - one.speed;
}

/** Of whole fits, those of the data that several engines were given. */
function rowsOf({ engines, steps }: Measurements): Row[] {
  const fits = steps?.filter(({ kind }) => kind === 'fit') ?? [];
  const raced = fits.filter((step) =>
    fits.some(
      ({ respondents, items, engine }) =>
        respondents === step.respondents && items === step.items && engine !== step.engine,
    ),
  );
  return [
    ...raced.flatMap(({ fit, ...step }) =>
      fit ? { ...step, chains: fit.chains, essPerSecond: fit.essPerSecond, speed: 0 } : [],
    ),
    ...engines.flatMap(({ name: engine, timings }) =>
      timings.flatMap(({ responseSweepsPerSecond: speed, fit, ...timing }) =>
        speed === null ? [] : { ...timing, engine, speed, essPerSecond: fit?.essPerSecond ?? null },
      ),
    ),
  ];
}
