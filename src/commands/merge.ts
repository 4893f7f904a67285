import { counted } from '../data/phrases.js';
import type { ModelFit } from '../findings/fit.js';
import type { FitResult } from '../findings/result.js';
import type { ExtendedSpecification } from '../models/extended/specification.js';
import { parseOutput, SAVE_RULES, type SaveOptions } from '../options/save.js';
import { isSamePath } from '../platform/disk.js';
import { InputError } from '../platform/errors.js';
import { chainsVersionOf } from '../sampling/run-state.js';
import { allChains } from '../sampling/sampler.js';
import { joinShards } from '../sampling/shards.js';
import type { SavedRun } from '../store/conversion.js';
import { successorWarnings } from '../store/manifest.js';
import { isSameData } from '../store/saved-run.js';
import {
  checkArguments,
  concludeSaved,
  readFinishedRun,
  withModel,
  type WorkOptions,
} from './steps/reopen.js';
import { Saver } from './steps/saving.js';

export interface MergeOptions extends WorkOptions, Pick<SaveOptions, 'force'> {
  /** A folder for the whole run. */
  readonly out: string;
}

interface Shard extends SavedRun {
  readonly path: string;
  readonly index: number;
  readonly count: number;
}

const MOST_NAMED_SHARDS = 20;

/** What the shards of one run share, as a message names it. */
const SHARED: Record<string, (shard: Shard) => unknown> = {
  'the number of shards': ({ count }) => count,
  '--seed': ({ settings }) => settings.seed,
  '--model': ({ settings }) => settings.specification.name,
  '--group': ({ data }) => data.groups,
  '--covariates': ({ data }) => data.covariates,
  '--cultures': ({ settings }) =>
    (settings.specification as Partial<ExtendedSpecification>).cultures ?? 1,
  '--hierarchical': ({ settings }) =>
    (settings.specification as Partial<ExtendedSpecification>).hierarchical ?? false,
  '--multiple-choice': ({ data }) => data.multipleChoice ?? false,
  '--choices': ({ data }) => data.choices,
  'the statement of the model': ({ settings }) =>
    'graph' in settings.specification && settings.specification.graph,
  'their priors or constraints': ({ settings }) => ({ ...settings.specification, pivot: null }),
  '--sampler': ({ settings }) => settings.sampler,
  '--engine': ({ settings }) => settings.engine.name,
  'the release that sampled them': ({ state }) => chainsVersionOf(state),
  'how they number the cultures, as releases may': ({ settings }) =>
    (settings.specification as Partial<ExtendedSpecification>).pivot,
  '--chains': ({ state }) => allChains(state.plan),
  '--superchain-size': ({ state }) => state.plan.superchainSize,
  '--warmup': ({ state }) => state.plan.warmup,
  '--draws': ({ state }) => state.plan.draws,
  '--thin': ({ state }) => state.plan.thin,
  '--memory': ({ state }) => [state.sample.keepEvery],
  '--save-warmup': ({ state }) => state.plan.keepsWarmup,
  '--calibrate': ({ settings }) => settings.calibrate ?? 'off',
  '--no-checks': ({ settings }) => settings.checks,
  '--truth': ({ settings }) => settings.truth?.labels,
};

/**
 * Joins all the shards of a run, given in any order, into exactly the run that one machine would
 * have made.
 *
 * @throws InputError if a shard is missing, repeated, unfinished, or of other data or options.
 */
export async function merge(paths: readonly string[], options: MergeOptions): Promise<FitResult> {
  return (await mergeFit(paths, options)).result as FitResult;
}

export async function mergeFit(paths: readonly string[], options: MergeOptions): Promise<ModelFit> {
  const began = performance.now();
  checkArguments(paths, options, { out: SAVE_RULES.out, force: SAVE_RULES.force });
  const { out } = options as Partial<MergeOptions>;
  if (out === undefined) throw new InputError('Add --out and a folder for the merged run.');
  for (const path of paths) {
    if (await isSamePath(path, out))
      throw new InputError(`--out ${out} is also given as a shard. Choose another folder.`);
  }
  const saver = await Saver.claim(parseOutput(out, paths, options));

  const whole = join(await readShards(paths, options));
  await saver.begin(whole);
  return withModel(whole, began, options, async (model, context) => {
    const fitted = await concludeSaved(model, whole, context);
    await saver.finish(fitted, context);
    fitted.result.warnings.push(...(await successorWarnings(paths)));
    return fitted;
  }).finally(() => saver.close());
}

/** All of one run's, in order. */
async function readShards(paths: readonly string[], options: WorkOptions): Promise<Shard[]> {
  const shards: Shard[] = [];
  for (const path of paths) {
    const saved = await readFinishedRun(path, options);
    if (saved.settings.shard === null)
      throw new InputError(`${path} is a whole run, not a shard. Merge runs of "fit --shard".`);
    const shard = { ...saved, ...saved.settings.shard, path };
    const [first = shard] = shards;
    requireSameRun(first, shard);
    const twin = shards.find(({ index }) => index === shard.index);
    if (twin) {
      throw new InputError(
        `${twin.path} and ${path} are both shard ${shard.index} of ${shard.count}. Give each shard once.`,
      );
    }
    shards.push({ ...shard, data: first.data });
  }

  const [{ count }] = shards;
  const missing = Array.from({ length: count }, (_, shard) => shard + 1).filter(
    (wanted) => !shards.some(({ index }) => index === wanted),
  );
  if (missing.length > 0) {
    const named = missing.slice(0, MOST_NAMED_SHARDS).map((index) => `${index}/${count}`);
    throw new InputError(
      `The run lacks ${counted(missing.length, 'shard')}: ${named.join(', ')}${missing.length > named.length ? ', …' : ''}. Fit what is missing, and merge all ${count}.`,
    );
  }
  return shards.sort((first, second) => first.index - second.index);
}

function requireSameRun(first: Shard, second: Shard): void {
  const both = `${first.path} and ${second.path}`;
  if (!isSameData(first.data, second.data))
    throw new InputError(`${both} are fits of different data. Merge the shards of one run.`);
  for (const [name, valueOf] of Object.entries(SHARED)) {
    const values = [valueOf(first), valueOf(second)];
    const [one, other] = values.map((value) => JSON.stringify(value));
    if (one === other) continue;
    const shown = ['string', 'number'].includes(typeof values[0]) ? ` (${one} and ${other})` : '';
    const remedy =
      name === '--draws'
        ? 'Resume the shorter with the --draws of the longer.'
        : 'Fit every shard with the same options.';
    throw new InputError(`${both} differ in ${name}${shown}. ${remedy}`);
  }
}

function join(shards: readonly Shard[]): SavedRun {
  const [{ data, settings }] = shards;
  const devices = new Set(shards.map((shard) => shard.settings.engine.device));
  const warnings = new Map(
    shards.flatMap((shard) => shard.settings.warnings).map((each) => [each.message, each]),
  );
  return {
    data,
    settings: {
      ...settings,
      engine: { name: settings.engine.name, device: [...devices].join(' and ') },
      warnings: [...warnings.values()],
      shard: null,
      isMerged: true,
    },
    state: joinShards(shards.map(({ state }) => state)),
    chains: null,
  };
}
