/** Between a run in memory and its documents. All that is saved or read passes through here. */
import type { Families } from '../data/families.js';
import {
  createResponses,
  listResponses,
  responseNames,
  type Marking,
  type Responses,
} from '../data/responses.js';
import type { Source } from '../data/source.js';
import { DESCRIBING_RULES } from '../options/fit.js';
import type { Request } from '../options/request.js';
import { pick } from '../options/rules.js';
import type { EstimateSettings, RunSettings } from '../options/settings.js';
import type { Truth } from '../options/truth.js';
import type { RunState } from '../sampling/run-state.js';
import type {
  StoredCheckpoint,
  StoredEstimateSettings,
  StoredResponses,
  StoredRunSettings,
  StoredSettings,
  StoredSetup,
  StoredState,
  StoredVariable,
} from './schema.js';

/** What is fixed when a run begins. */
export interface Setup<Settings> {
  readonly data: Responses;
  readonly settings: Settings;
}

export interface SavedCheckpoint {
  readonly state: RunState;
  /** The engine's own state; `null` before the first sweep, and in a merged run. */
  readonly chains: Uint8Array | null;
}

export type SavedRun = Setup<RunSettings> & SavedCheckpoint;

/** A run by a method other than MCMC, with the result that it returned. */
export type SavedEstimate = Setup<EstimateSettings> & { readonly result: object };

export function storedSetup({ data, settings }: SavedRun | SavedEstimate): StoredSetup {
  return { settings: storedSettings(settings), data: storedResponses(data) };
}

export function storedCheckpoint(saved: SavedCheckpoint | SavedEstimate): StoredCheckpoint {
  if ('result' in saved) return { result: saved.result };
  const state: Unchanged<RunState, StoredState> = saved.state;
  return { state, chains: saved.chains };
}

export function restoreRun(
  setup: StoredSetup,
  checkpoint: StoredCheckpoint,
): SavedRun | SavedEstimate {
  const data = restoreResponses(setup.data);
  if ('result' in checkpoint)
    return { data, settings: setup.settings as StoredEstimateSettings, result: checkpoint.result };
  const { state, chains } = checkpoint;
  const { pivot, ...settings } = setup.settings as StoredRunSettings;
  const specification = { ...settings.specification, ...(pivot && { pivot }) };
  return { data, settings: { ...settings, specification }, state, chains };
}

/** A checkpoint of MCMC whose blocks have no arrays, since their draws are in `draws.zarr`. */
export function withoutDraws(document: unknown, zarr: readonly StoredVariable[]): object {
  const { state } = document as { state: StoredState };
  for (const block of [...state.sample.blocks, ...(state.warmupDraws?.blocks ?? [])])
    Object.assign(block, { reals: undefined, categories: undefined });
  return { ...(document as object), zarr };
}

function storedSettings(settings: RunSettings | EstimateSettings): StoredSetup['settings'] {
  const { specification, seed, calibrate } = settings;
  const request: Unchanged<Request | undefined, StoredSettings['request']> = settings.request;
  const truth: Unchanged<Truth | null, StoredSettings['truth']> = settings.truth;
  const options = pick(request?.options ?? {}, DESCRIBING_RULES);
  const common = { specification, options, request, seed, truth, calibrate };
  if ('method' in settings) return { ...common, method: settings.method };
  const { sampler, engine, warnings, checks, shard, isMerged } = settings;
  return { ...common, sampler, engine, warnings, checks, shard, isMerged };
}

function storedResponses(data: Responses): StoredResponses {
  const { source, warnings, labels, respondents, items, itemTexts } = data;
  const { multipleChoice, ordinal, ranked, dontKnow, choices, groups, covariates, keptColumns } =
    data;
  const { starts, others: responders, numbers } = data.byItem;
  const meanings = { multipleChoice, ordinal, ranked, dontKnow, choices, groups };
  return {
    source,
    warnings,
    labels,
    respondents,
    items,
    itemTexts,
    ...meanings,
    covariates,
    keptColumns,
    starts,
    responders,
    numbers,
    marking: data.marking && storedMarking(data.marking),
    families: data.families && { ...data.families, given: storedGiven(data.families) },
  };
}

function storedMarking({ key, labels, byItem }: Marking): StoredResponses['marking'] {
  return { key: [...key], labels, starts: byItem.starts, responders: byItem.others };
}

function storedGiven({ given }: Families): Required<StoredResponses>['families']['given'] {
  const { respondents, byItem } = given;
  return { respondents, starts: byItem.starts, responders: byItem.others };
}

function restoreResponses({ families, marking, ...stored }: StoredResponses): Responses {
  const data = restoreLines(stored);
  if (marking) {
    const { labels, byItem } = restoreLines({ ...stored, ...marking });
    return { ...data, marking: { labels, byItem, key: Int8Array.from(marking.key) } };
  }
  if (families === undefined) return data;
  return {
    ...data,
    families: { ...families, given: restoreLines({ ...stored, ...families.given }) },
  };
}

function restoreLines({
  starts,
  responders,
  numbers,
  source,
  ...rest
}: Omit<StoredResponses, 'families' | 'marking'>): Responses {
  const described = { ...rest, ...(source && { source: source as Source }) };
  const labels = responseNames(described).length || 1;
  const list = listResponses({ labels, starts, others: responders, numbers });
  return { ...createResponses(described, list), ...described };
}

/**
 * For a value that is saved as it is, because its type in memory has just the schema's members. Once
 * either has one that the other lacks, this is `never`: convert the value, or add to the schema.
 */
type Unchanged<InMemory, Stored> = [Members<InMemory>, Members<Stored>] extends [
  Members<Stored>,
  Members<InMemory>,
]
  ? Stored
  : never;

/** With every member required, at any depth. */
type Members<Type> = Type extends ArrayBufferView
  ? Type
  : Type extends readonly (infer Entry)[]
    ? Members<Entry>[]
    : Type extends object
      ? { [Name in keyof Type]-?: Members<Type[Name]> }
      : Exclude<Type, undefined>;
