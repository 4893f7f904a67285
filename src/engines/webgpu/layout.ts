/** What the host and the shaders must agree on, declared once. The shaders get it as a prelude. */
import { LARGEST_PROBABILITY, LOGIT_BOUND } from '../../model/graph.js';
import type { GcmModel } from '../../models/gcm/model.js';
import { MOVES, PROBABILITY_UNITS, triangleSize, type Moments, type Proposals } from '../engine.js';

export const WORD_BYTES = 4;

/** The most that every WebGPU device allows. */
export const WORKGROUP_SIZE = 256;
export const MAX_WORKGROUPS = 65_535;

/** What a thread does with a line. */
export const TASK_KINDS = { WHOLE_LINE: 0, SEGMENT: 1, COMBINE_SEGMENTS: 2 } as const;

/** The `stretch` table has a row for each of these and each real. */
export const STRETCH_ENTRIES = {
  STRETCH_ORIGINS: 0,
  STRETCH_MEANS: 1,
  STRETCH_SQUARES: 2,
} as const;

const ROWS_PER_SEGMENT = 8;
const ROWS_PER_TALLY = 4;

/** How many units, or tallies, one thread adds up. */
const FAN_IN = 16;

/** A uniform buffer's contents: words, then floats. */
export class Struct<Word extends string, Float extends string = never> {
  constructor(
    private readonly name: string,
    private readonly words: readonly Word[],
    private readonly floats: readonly Float[] = [],
  ) {}

  get bytes(): number {
    return (this.words.length + this.floats.length) * WORD_BYTES;
  }

  get wgsl(): string {
    const words = this.words.map((field) => `${field}: u32`);
    const floats = this.floats.map((field) => `${field}: f32`);
    return `struct ${this.name} { ${[...words, ...floats].join(', ')} }`;
  }

  pack(values: Record<Word | Float, number | boolean>): Uint32Array<ArrayBuffer> {
    const floats = Float32Array.from(this.floats, (field) => Number(values[field]));
    const words = this.words.map((field) => Number(values[field]));
    return Uint32Array.of(...words, ...new Uint32Array(floats.buffer));
  }
}

export const JOB = new Struct(
  'Job',
  ['chains', 'width', 'laneBits', 'superchainSize', 'placeInSuperchain', 'reals', 'devianceScalar'],
  [
    'biasAlpha',
    'biasBeta',
    'biasLogBeta',
    'baseRateAlpha',
    'baseRateBeta',
    'baseRateLogBeta',
    'shiftSpread',
    'abilitySlope',
    'difficultySlope',
  ],
);

/** Respondents or items: their first rows in `state`, then `moments`, and offsets in `proposals`. */
export const SIDE = new Struct(
  'Side',
  // prettier-ignore
  ['units', 'logits', 'accepted', 'firstTallies', 'lastTallies', 'lastTallyCount', 'sums', 'products', 'location', 'spread', 'step'],
  ['alpha', 'beta', 'logBeta'],
);

/** `count` tallies from row `first`, which fold into those from row `next`. */
export const TIER = new Struct('Tier', ['first', 'count', 'next']);

export const BLOCK = new Struct('Block', [
  'walkPeriod',
  'gatherMoments',
  'drawBaseRate',
  'sumProbabilities',
  // The draws that the device's buffer is being filled with.
  'firstKept',
  'keepEvery',
  'draws',
  // Those that go into the stretch, and how many it held when the block began.
  'firstStreamed',
  'streamEvery',
  'drawsStreamed',
]);

/** The parts of the `state` table, in order. */
const STATE_PARTS = [
  // What a chain carries from one sweep to the next. Logits are in the order of a draw's reals.
  'respondentLogits',
  'itemLogits',
  'baseRate',
  'meanAbility',
  // Set by the host.
  'streamKey',
  'sweep',
  // Summed over a block.
  'accepted',
  'probabilitySums',
  // Passed from one kernel to the next.
  'meanDifficulty',
  'shift',
  'deviance',
  'signedEase',
  'weights',
  'logLikelihood',
  'respondentsAccepted',
  'itemsAccepted',
  'respondentTallies',
  'itemTallies',
  'segmentSums',
  // For probes only.
  'proposedRespondents',
  'proposedDifficulty',
  'rowLogRatio',
  'keyLogOdds',
  'columnLogRatio',
] as const;

export const ROWS = new Struct('Rows', STATE_PARTS);

export type StatePart = (typeof STATE_PARTS)[number];

/** Consecutive rows of a table. */
export interface Span {
  readonly first: number;
  readonly count: number;
}

export type SideName = 'respondents' | 'items';

export type Tier = Record<'first' | 'count' | 'next', number>;

export interface Layout {
  readonly state: Record<StatePart, Span>;
  /** For each proposal group. */
  readonly moments: readonly Record<keyof Moments, Span>[];
  /** For each proposal group: the words of one superchain's proposals. */
  readonly proposals: readonly Record<keyof Proposals, Span>[];
  readonly tiers: Record<SideName, readonly Tier[]>;
  /** Words for each chain in each buffer, or for each superchain in `proposals`. */
  readonly rows: Readonly<Record<'state' | 'moments' | 'odds' | 'stretch' | 'proposals', number>>;
}

/** The tree that adds up a side's units, leaves first, laid out from row `first`. */
function tallyTiers(units: number, first: number): Tier[] {
  const count = Math.ceil(units / FAN_IN);
  const next = first + count * ROWS_PER_TALLY;
  return [{ first, count, next }, ...(count > FAN_IN ? tallyTiers(count, next) : [])];
}

function tallyRows(units: number): number {
  return Math.max(...tallyTiers(units, 0).map(({ next }) => next));
}

/** @param segments The most that either side has. */
export function layOutTables(model: GcmModel, segments: number, probing: boolean): Layout {
  const respondents = model.data.respondents.length;
  const items = model.data.items.length;
  const respondentLogits = model.freeBias ? 2 * respondents : respondents;
  const itemLogits = model.freeDifficulty ? items : 0;
  const sizes: Record<StatePart, number> = {
    respondentLogits,
    itemLogits,
    baseRate: 1,
    meanAbility: 1,
    streamKey: 4,
    sweep: 1,
    accepted: MOVES.length,
    probabilitySums: items,
    meanDifficulty: 1,
    shift: 1,
    deviance: 1,
    signedEase: items,
    weights: model.freeDifficulty ? 0 : 2 * respondents,
    logLikelihood: respondents,
    respondentsAccepted: respondents,
    itemsAccepted: items,
    respondentTallies: tallyRows(respondents),
    itemTallies: tallyRows(items),
    segmentSums: ROWS_PER_SEGMENT * segments,
    proposedRespondents: probing ? respondentLogits : 0,
    proposedDifficulty: probing ? itemLogits : 0,
    rowLogRatio: probing ? respondents : 0,
    keyLogOdds: probing ? items : 0,
    columnLogRatio: probing ? items : 0,
  };

  const rows = {
    state: 0,
    moments: 0,
    proposals: 0,
    odds: model.freeDifficulty ? 4 * respondents : 2,
    stretch: Object.keys(STRETCH_ENTRIES).length * model.shape.reals,
  };
  const take = (table: keyof Layout['rows'], count: number): Span => {
    rows[table] += count;
    return { first: rows[table] - count, count };
  };
  const state = Object.fromEntries(
    STATE_PARTS.map((part) => [part, take('state', sizes[part])]),
  ) as Layout['state'];
  const moments = model.groups.map(({ units, dimensions }) => ({
    sums: take('moments', units * dimensions),
    products: take('moments', units * triangleSize(dimensions)),
  }));
  const proposals = model.groups.map(({ units, dimensions }) => ({
    location: take('proposals', units * dimensions),
    spread: take('proposals', units * triangleSize(dimensions)),
    step: take('proposals', units * triangleSize(dimensions)),
  }));
  const tiers = {
    respondents: tallyTiers(respondents, state.respondentTallies.first),
    items: tallyTiers(items, state.itemTallies.first),
  };
  return { state, moments, proposals, tiers, rows };
}

/** The rows from the start of one span to the end of a later one. */
export function spanning(from: Span, to: Span): Span {
  return { first: from.first, count: to.first + to.count - from.first };
}

export function wgslPrelude(): string {
  const words = {
    WORKGROUP_SIZE,
    FAN_IN,
    ROWS_PER_SEGMENT,
    ROWS_PER_TALLY,
    ...TASK_KINDS,
    ...STRETCH_ENTRIES,
    ...Object.fromEntries(MOVES.map((move, index) => [`${move.toUpperCase()}_MOVE`, index])),
  };
  const floats = { LOGIT_BOUND, LARGEST_PROBABILITY, PROBABILITY_UNITS };
  return [
    ...Object.entries(words).map(([name, value]) => `const ${name}: u32 = ${value};`),
    ...Object.entries(floats).map(([name, value]) => `const ${name}: f32 = ${value};`),
    ...[JOB, SIDE, TIER, BLOCK, ROWS].map((struct) => struct.wgsl),
  ].join('\n');
}
