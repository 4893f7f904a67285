/** Whether a set of chains can be trusted, and if not, the first reason why. */
import { drawCount, endToEnd, type DrawBlock, type ScalarRun } from '../models/draws.js';
import type { ParameterCounts } from '../models/model.js';
import { FEWEST_DRAWS_TO_JUDGE, takeCensus, type Census } from './census.js';
import { emptyMoments, momentsOfEvents, type ChainMoments } from './chain-moments.js';
import { drawsSeen, momentsOfWholeChains, type RunningMoments } from './running-moments.js';
import { overwriteFromMoments } from './streamed-summaries.js';
import { STATISTICS } from './summary/statistics.js';
import { summarize, type Summaries, type SummaryOptions } from './summary/summarize.js';
import { nestedRhatLimit, requiredEffectiveDraws } from './thresholds.js';

export type Problem =
  /** Too few draws to judge anything. */
  | 'short'
  | 'frozen'
  /** More than one main mode. */
  | 'modes'
  | 'stuck'
  /** Superchains differ by more than chance: they still remember their starts. */
  | 'disagreement'
  /** Too few effective draws. */
  | 'imprecise';

export interface Assessment {
  readonly problem: Problem | null;
  readonly summaries: Summaries;
  readonly census: Census;
  /** Each chain mixes well where it is. Chains that are still travelling can look like modes. */
  readonly isSettled: boolean;
  readonly reals: ChainMoments;
  readonly events: ChainMoments;
  /** The fewest of any scalar, in the bulk or for the mean, and the number needed. */
  readonly effectiveDraws: number;
  readonly requiredDraws: number;
}

/** A settled chain is this many times as long as its autocorrelation. A drifting one seems about 3. */
const SETTLED_DECAYS = 6;

/** Every draw of some of the reals. */
export interface Selection {
  readonly runs: readonly ScalarRun[];
  readonly blocks: readonly DrawBlock[];
}

export interface Evidence {
  /** Every draw; or, beside `running`, a thinned set of them. */
  readonly blocks: readonly DrawBlock[];
  /** The moments of every draw, where those were too many to keep. */
  readonly running: RunningMoments | null;
  /** Beside `running`. These scalars are then summarised as if all draws had been kept. */
  readonly few?: Selection | undefined;
  /** `[event][chain]`: each chain's mean conditional probabilities. */
  chainProbabilities(): Float32Array;
}

export interface AssessOptions extends SummaryOptions {
  /** Without it, every scalar is expected to move. */
  readonly parameters?: ParameterCounts;
}

export async function assess(evidence: Evidence, options: AssessOptions): Promise<Assessment> {
  const { blocks, running, few } = evidence;
  const { parameters } = options;
  const { chains, shape } = blocks[0];
  const draws = running ? drawsSeen(running) : drawCount(blocks);
  const reals = running ? momentsOfWholeChains(running) : emptyMoments(shape.reals, chains);
  const summaries = await summarize(blocks, options, running ? undefined : reals);
  const events = momentsOfEvents(evidence.chainProbabilities(), chains);
  const census = takeCensus(reals, events, draws, parameters);
  const isSettled = summaries.decayLag.every((lag) => !(SETTLED_DECAYS * lag > drawCount(blocks)));
  if (running) overwriteFromMoments(summaries, running, reals, options.superchainSize);
  if (running && few) await overwriteFromDraws(summaries, few, options);

  const areIndependent = parameters?.free === 0;
  const effectiveDraws = areIndependent ? chains * draws : fewestEffectiveDraws(summaries);
  const requiredDraws = requiredEffectiveDraws(chains);
  const problems: [Problem, boolean][] = [
    ['short', draws < FEWEST_DRAWS_TO_JUDGE],
    ['frozen', census.frozen.length > 0],
    ['modes', census.mainModes > 1],
    ['stuck', census.stuck.length > 0],
    [
      'disagreement',
      !areIndependent && doSuperchainsDisagree(summaries, chains / options.superchainSize),
    ],
    ['imprecise', effectiveDraws < requiredDraws],
  ];
  const problem = problems.find(([, isPresent]) => isPresent)?.[0] ?? null;
  return { problem, summaries, census, isSettled, reals, events, effectiveDraws, requiredDraws };
}

async function overwriteFromDraws(
  summaries: Summaries,
  { runs, blocks }: Selection,
  options: SummaryOptions,
): Promise<void> {
  const own = await summarize(blocks, { ...options, onProgress: undefined });
  endToEnd(runs).forEach(({ offset, size }, run) => {
    for (const name of STATISTICS)
      summaries[name].set(own[name].subarray(offset, offset + size), runs[run].offset);
  });
}

function effectiveDrawsForMean({ sd, mcse }: Summaries, scalar: number): number {
  return (sd[scalar] / mcse[scalar]) ** 2;
}

/** A scalar that is the same in every draw has no ESS. It is certain, and is passed over. */
function fewestEffectiveDraws(summaries: Summaries): number {
  let fewest = Infinity;
  summaries.essBulk.forEach((bulk, scalar) => {
    const effective = Math.min(bulk, effectiveDrawsForMean(summaries, scalar));
    if (effective < fewest) fewest = effective;
  });
  return fewest === Infinity ? 0 : fewest;
}

function doSuperchainsDisagree(summaries: Summaries, superchains: number): boolean {
  const { nestedRhat } = summaries;
  const limit = superchains > 1 ? nestedRhatLimit(superchains, nestedRhat.length) : null;
  return (
    limit !== null &&
    nestedRhat.some((value, scalar) => value > limit(effectiveDrawsForMean(summaries, scalar)))
  );
}
