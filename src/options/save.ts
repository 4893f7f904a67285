/** The options that save a run, or a shard of one. */
import { InputError } from '../platform/errors.js';
import { BOOLEAN, flagOf, FUNCTION, TEXT, type Rules } from '../platform/option-rules.js';

export interface SaveOptions {
  /** A folder for the results, the draws and the checkpoints. */
  readonly out?: string;
  /** Replaces a run at `out`, once the new one is complete. Other files there stay. */
  readonly force?: boolean;
  /** Keeps the draws of warm-up too. */
  readonly saveWarmup?: boolean;
  /** Such as `2/8`: runs only that share of the superchains. It needs `out`, `seed` and `draws`. */
  readonly shard?: string;
  /** Called once a checkpoint is on the disk. The first comes before any sweep. */
  readonly onCheckpoint?: (checkpoint: { sweeps: number }) => void;
}

/** Which part of a run, from 1. */
export interface Shard {
  index: number;
  count: number;
}

export const SAVE_RULES: Rules<SaveOptions> = {
  out: [(value) => TEXT[0](value) && value !== '-', "a folder's name"],
  force: BOOLEAN,
  saveWarmup: BOOLEAN,
  shard: [
    (value) => typeof value === 'string' && shardOf({ shard: value }) !== null,
    'I/N with I from 1 to N, such as 2/8',
  ],
  onCheckpoint: FUNCTION,
};

/** Where a run or a comparison is saved. */
export interface RunOutput extends Pick<SaveOptions, 'force' | 'onCheckpoint'> {
  readonly out: string;
  readonly inputs: readonly string[];
  readonly signal?: AbortSignal;
}

export function parseOutput(
  out: string,
  source: unknown,
  options: Omit<RunOutput, 'out' | 'inputs'>,
): RunOutput {
  const { force, onCheckpoint, signal } = options;
  return { out, force, onCheckpoint, signal, inputs: inputsOf(source, options) };
}

/** Whatever may name a file to read: the source, and any option's text. A false alarm needs a file of that very name. */
function inputsOf(source: unknown, options: object): string[] {
  const values = Object.values({ ...options, out: undefined }) as unknown[];
  return values.concat(source).filter((value) => typeof value === 'string');
}

export function shardOf({ shard = '' }: SaveOptions): Shard | null {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.map(Number) ?? [];
  return index >= 1 && index <= count ? { index, count } : null;
}

export function checkSaveOptions(
  options: SaveOptions & Partial<Record<'seed' | 'draws' | 'timeLimit', unknown>>,
): void {
  const orphan = (['force', 'saveWarmup', 'shard'] as const).find((name) => options[name]);
  if (orphan && options.out === undefined)
    throw new InputError(`${flagOf(orphan)} is for a saved run. Add --out and a folder's name.`);
  if (options.shard === undefined) return;
  if (options.seed === undefined || options.draws === undefined) {
    throw new InputError(
      'Shards must agree on their random numbers and their length. Give each the same --seed and --draws.',
    );
  }
  refuseTimeLimitOfShard(options);
}

export function refuseTimeLimitOfShard({ timeLimit }: { readonly timeLimit?: unknown }): void {
  if (timeLimit !== undefined) {
    throw new InputError(
      '--time-limit would leave shards of different lengths. Drop it: a shard that is stopped can be resumed.',
    );
  }
}
