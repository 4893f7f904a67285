/**
 * What the documents of a saved run hold, in formats 1 to 3. docs/guide/saved-runs.md says the same in words.
 *
 * These types are frozen, and use no others. A member may be added if it is optional and an earlier
 * release can do without it; any other change is a new format. `conversion.ts` is the only file that
 * knows both these and the types in memory.
 */

export interface StoredSetup {
  readonly settings: StoredRunSettings | StoredEstimateSettings;
  readonly data: StoredResponses;
}

/** The first is of MCMC, and the second of any other method. */
export type StoredCheckpoint =
  | {
      readonly state: StoredState;
      readonly chains: Uint8Array | null;
      /** Where there is this, the blocks of `sample` and `warmupDraws` lack their arrays. */
      readonly zarr?: readonly StoredVariable[];
    }
  | { readonly result: object };

/** An array of `draws.zarr`, and where its draws belong in the blocks. */
export interface StoredVariable {
  /** In the store: its group, and its name. */
  readonly path: string;
  readonly kind: 'reals' | 'categories';
  /** Of its first scalar in a draw. There its last axis is the fastest. */
  readonly offset: number;
  /** Of its axes after `chain` and `draw`. */
  readonly lengths: readonly number[];
  /** How much of the last axis a chunk holds. */
  readonly width: number;
  /** Where the store reorders the first axis: for each of its places, the one in a draw. */
  readonly order?: readonly number[];
  /** Whence the store counts a category; and where it reorders those, the one in a draw for each. */
  readonly origin: number;
  readonly values?: readonly number[];
  /** The SHA-256 of each chunk. */
  readonly checksums: string[];
}

export interface StoredResponses {
  readonly respondents: readonly string[];
  readonly items: readonly string[];
  readonly labels: readonly string[];
  readonly itemTexts?: readonly string[];
  readonly multipleChoice?: boolean;
  readonly ordinal?: boolean;
  readonly ranked?: boolean;
  readonly dontKnow?: string;
  /** `values` are by respondent: (value − centre) / scale, with the missing ones filled in. */
  readonly covariates?: readonly {
    readonly column: string;
    readonly category: string | null;
    readonly reference: string | null;
    readonly centre: number;
    readonly scale: number;
    readonly values: Float64Array;
    readonly missing: number;
  }[];
  readonly keptColumns?: readonly { readonly name: string; readonly texts: readonly string[] }[];
  /** For each item, a bit for each label that it offers. */
  readonly choices?: Uint32Array;
  readonly groups?: { readonly names: readonly string[]; readonly ofRespondent: Uint8Array };
  /** Where each item's responses with each label begin in `responders`, and then their count. */
  readonly starts: Uint32Array;
  readonly responders: Uint32Array;
  /** Where there are no labels: each responder's number. An item then has one start. */
  readonly numbers?: Float64Array;
  /** Where the responses above are marks: the choices that were marked, and each item's key among them. */
  readonly marking?: Pick<StoredResponses, 'labels' | 'starts' | 'responders'> & {
    readonly key: readonly number[];
  };
  /** The responses above are with each family merged, and `given` are those from before. */
  readonly families?: {
    readonly merged: readonly {
      readonly members: readonly number[];
      readonly weights: readonly number[];
      readonly isDeclared: boolean;
    }[];
    readonly noted: readonly (readonly number[])[];
    readonly undecided: {
      readonly groups: readonly (readonly number[])[];
      readonly items: readonly number[];
    } | null;
    readonly given: Pick<StoredResponses, 'respondents' | 'starts' | 'responders'>;
  };
  /** A result's `data.source`. */
  readonly source?: object;
  readonly warnings: readonly Warning[];
}

export interface StoredSettings {
  readonly specification: StoredSpecification;
  /** Those of the request that describe the model. */
  readonly options: object;
  readonly request?: {
    readonly files: readonly string[] | null;
    readonly options: Readonly<Record<string, unknown>>;
    readonly release?: string;
  };
  readonly seed: string;
  /** Without it, the probabilities are the model's own, and no tie is settled. */
  readonly calibrate?: 'auto' | 'off';
  readonly truth: {
    readonly labels: readonly (string | null)[];
    readonly majority: { readonly accuracy: number; readonly ties: number };
    readonly warnings: readonly Warning[];
  } | null;
}

export interface StoredRunSettings extends StoredSettings {
  readonly sampler: 'adaptive' | 'uniform' | 'published';
  /** The first release has it here, and later ones in the specification. */
  readonly pivot?: readonly number[];
  readonly engine: { readonly name: string; readonly device: string };
  readonly warnings: readonly Warning[];
  readonly checks: boolean;
  readonly shard: { readonly index: number; readonly count: number } | null;
  readonly isMerged: boolean;
}

export interface StoredEstimateSettings extends StoredSettings {
  readonly method: 'em' | 'jml' | 'mcem' | 'variational' | 'anneal' | 'smc' | 'cml' | 'cluster';
}

/** Each model has further members of its own. */
export interface StoredSpecification {
  readonly name: string;
}

/** A user's model, as the calls that its function made. `definitions/user/calls.ts` lists them. */
export interface StoredUserModel extends StoredSpecification {
  readonly responses: 'binary' | 'labels' | 'levels' | 'numbers';
  readonly kind: 'consensus' | 'test';
  readonly graph: readonly StoredStep[];
}

export interface StoredStep {
  readonly call: string;
  readonly args: readonly StoredArgument[];
}

/** `step` stands for the result of an earlier one, counted from 0. */
export type StoredArgument =
  number | string | null | { readonly step: number } | readonly StoredArgument[];

export interface StoredState {
  /** Of the engine's bytes and the proposals; 1 if absent. The first release has it among its settings. */
  chainsVersion?: number;
  plan: Plan;
  sampler: {
    sweeps: number;
    sweepsInCall: number;
    proposals: Record<'location' | 'spread' | 'step', Float32Array>[];
    isTuned: boolean;
  };
  windows: { sweeps: number; walkOnly: boolean; holdPopulation: boolean }[];
  sample: Sample;
  drawsToAdd: number;
  earlierCensus: {
    readonly modes: readonly (readonly number[])[];
    readonly mainModes: number;
    readonly frozen: readonly number[];
    readonly stuck: readonly number[];
  } | null;
  warmupDraws: { blocks: Block[]; sweeps: number[] } | null;
  seconds: number;
  stoppedBy: 'converged' | 'modes' | 'budget' | 'time-limit' | 'draws' | null;
}

interface Plan {
  chains: number;
  superchainSize: number;
  shard?: { firstChain: number; allChains: number } | null;
  speed: number;
  warmup: number;
  draws: number;
  thin: number;
  isThinFixed: boolean;
  keepsWarmup: boolean;
  isTimed: boolean;
  room: number;
  budget: number | null;
}

interface Sample {
  chains: number;
  thin: number;
  keepEvery: number;
  sweeps: number;
  blocks: Block[];
  room: number;
  running: {
    scalars: number;
    chains: number;
    plannedDraws: number;
    stretches: readonly { draws: number; means: Float32Array; squares: Float32Array }[];
  } | null;
  /** Beside `running`: every draw of these runs of reals. */
  few?:
    | { runs: readonly { offset: number; size: number }[]; room: number; blocks: Block[] }
    | undefined;
  /** `[probability][chain]` and `[move][chain]`. */
  probabilitySums: Float64Array;
  accepted: Float64Array;
}

/** Each array is `[bundle][scalar][draw][lane]`. */
interface Block {
  shape: Record<'reals' | 'categories' | 'probabilities', number>;
  chains: number;
  lanes: number;
  draws: number;
  reals: Float32Array;
  categories: Uint8Array;
}

type Warning = Readonly<Record<'code' | 'message', string>>;
