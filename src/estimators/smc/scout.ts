/**
 * One more island, which goes first. It sizes each stage and fits its proposals, and has no part in
 * the result. The other islands thus adapt to nothing of their own: given the scout, their
 * estimates of the evidence are independent and unbiased.
 */
import { triangleSize, type Proposals } from '../../engines/engine.js';
import { randomStream, type Random } from '../../math/random.js';
import { normalize } from '../../math/special.js';
import { respondentPriors, type Frame } from '../particles/frame.js';
import {
  priorProposals,
  refitProposals,
  withUnit,
  type SidePriors,
} from '../particles/proposals.js';
import { certaintyOf } from './certainty.js';
import { releaseLogWeights, widenedHold } from './hold.js';
import { Islands, ISLANDS, SCOUT, type Stage } from './islands.js';
import type { Piece, Trial } from './pieces.js';
import { inRandomOrder, type Row } from './seen.js';
import { effectiveSize, unevenness } from './weights.js';

const SCOUT_PARTICLES = 128;

/** A stage leaves the particles worth at least 1 / (1 + this) of their number. */
const MOST_UNEVENNESS = 1.5;
const [FEWEST_SWEEPS, MOST_SWEEPS] = [2, 4];

/** The base rate is let go once this share of the key has settled. */
const SHAPED_SHARE = 0.5;
/** How far one stage may widen the prior on the number of Yes keys, and its sweeps. */
const RELEASE_OF_SHAPED_KEY = { growth: 1.3, sweeps: 4 };
/** The base rate mixes slowly while most keys are in doubt. */
const RELEASE_OF_UNSHAPED_KEY = { growth: 1.1, sweeps: 8 };
const LEAST_GROWTH = 1.001;
const MOST_RELEASE_UNEVENNESS = 0.2;

const CLOSING_SWEEPS = 16;

const TRIAL_CANDIDATES = 8;
/** A newcomer's proposal is fitted again until this share of the candidates count. */
const FAIR_EFFICIENCY = 0.4;
const MOST_FITS = 3;

export class Scout {
  private readonly island: Islands;
  /** For the respondents, then for the items if their difficulties are free. */
  private readonly priors: SidePriors[] = [[]];
  private proposals: Proposals[];
  private sweeps = 0;
  private longestPiece = Infinity;
  private settledItems = 0;

  constructor(
    private readonly frame: Frame,
    private readonly seed: string,
  ) {
    this.island = new Islands({ frame, seed, size: SCOUT_PARTICLES, first: SCOUT, count: 1 });
    const none = new Float32Array(0);
    this.proposals = [{ location: none, spread: none, step: none }];
    if (frame.difficultyPriors.length > 0) {
      this.priors.push(frame.difficultyPriors.map((prior) => [prior]));
      this.proposals.push(priorProposals(this.priors[1]));
    }
  }

  get holdsBaseRate(): boolean {
    return this.frame.specification.fixedBaseRate === null && this.island.hold > 0;
  }

  /** The stages that take in one respondent. */
  *take(given: Row): Generator<Stage> {
    const respondent = this.priors[0].length;
    const random = randomStream(this.seed, `respondent ${respondent}`);
    const row = inRandomOrder(given, random);
    const own = respondentPriors(this.frame, respondent);
    let taken = 0;
    do {
      const { piece, sweeps } = this.choosePiece(row, taken, taken === 0 ? [own] : null);
      if (piece.newcomer) {
        this.priors[0] = [...this.priors[0], own];
        this.proposals = this.proposals.with(
          0,
          withUnit(this.proposals[0], respondent, piece.newcomer),
        );
      }
      taken += piece.items.length;
      yield this.run(piece, this.island.hold, sweeps, random);
    } while (taken < row.items.length);
    if (this.isKeyShaped) yield* this.release(random);
  }

  /** The stages that end in the stated model's posterior. The scout then forgets them. */
  *conclude(): Generator<Stage> {
    const { proposals, sweeps, settledItems } = this;
    const random = randomStream(this.seed, `conclusion ${this.priors[0].length}`);
    this.island.checkpoint();
    yield* this.release(random);
    yield this.run(null, this.island.hold, CLOSING_SWEEPS, random);
    this.island.conclude();
    Object.assign(this, { proposals, sweeps, settledItems });
  }

  private get isKeyShaped(): boolean {
    return this.settledItems >= SHAPED_SHARE * this.frame.items;
  }

  private *release(random: Random): Generator<Stage> {
    const { growth, sweeps } = this.isKeyShaped ? RELEASE_OF_SHAPED_KEY : RELEASE_OF_UNSHAPED_KEY;
    while (this.holdsBaseRate) yield this.run(null, this.nextHold(growth), sweeps, random);
  }

  /** The loosest that the particles can follow in one stage. */
  private nextHold(mostGrowth: number): number {
    const { hold } = this.island;
    const yesKeys = this.island.yesKeys();
    for (let growth = mostGrowth; ; growth **= 0.75) {
      const next = widenedHold(this.frame, hold, growth);
      const logWeights = releaseLogWeights(this.frame, yesKeys, hold, next);
      if (growth < LEAST_GROWTH || unevenness(logWeights) <= MOST_RELEASE_UNEVENNESS) return next;
    }
  }

  /** The longest run of the row, from `start` on, that leaves the weights fairly even. */
  private choosePiece(
    row: Row,
    start: number,
    newcomerPriors: SidePriors | null,
  ): { piece: Piece; sweeps: number } {
    const left = lengthWithoutRepeats(row.items, start);
    let newcomer = newcomerPriors && priorProposals(newcomerPriors);
    let limit = this.longestPiece;
    for (let fits = 1; ; fits++) {
      // Pieces of equal length are better than long ones and a stub.
      const length = left === 0 ? 0 : Math.ceil(left / Math.max(1, Math.ceil(left / limit)));
      const items = row.items.slice(start, start + length);
      const labels = row.labels.slice(start, start + length);
      const trial = this.island.try({ items, labels, newcomer }, TRIAL_CANDIDATES);
      if (newcomer && newcomerPriors) {
        const fit = fitNewcomer(newcomerPriors, newcomer, trial);
        newcomer = fit.proposal;
        if (fit.efficiency < FAIR_EFFICIENCY && fits < MOST_FITS) continue;
      }
      // The variance of the log weights grows about as the length does.
      const room =
        Math.log1p(MOST_UNEVENNESS) / Math.log1p(Math.max(0, unevenness(trial.logWeights)));
      if (room >= 1 || length <= 1) {
        this.longestPiece = Math.max(1.5 * Math.min(limit, this.frame.items), 1);
        // The more that resampling will thin the particles, the further they must move.
        const sweeps = Math.ceil(MOST_SWEEPS / Math.sqrt(Math.max(1, room)));
        return { piece: { items, labels, newcomer }, sweeps: Math.max(FEWEST_SWEEPS, sweeps) };
      }
      limit = Math.max(1, Math.floor(length * room));
    }
  }

  /** Makes the stage itself, and hands it on with proposals fitted to what it saw. */
  private run(piece: Piece | null, hold: number, sweeps: number, random: Random): Stage {
    const offsets = Array.from({ length: ISLANDS + 1 }, random);
    const stage = { piece, hold, offsets, firstSweep: this.sweeps, sweeps };
    const [report] = this.island.advance({ ...stage, proposals: this.proposals }, true);
    this.sweeps += sweeps;
    this.settledItems = certaintyOf(report.probabilityYes).settledItems;
    this.proposals = this.proposals.map((old, side) =>
      refitProposals(
        this.priors[side],
        old,
        this.island.takeMoments(side),
        sweeps * SCOUT_PARTICLES,
      ),
    );
    return { ...stage, proposals: this.proposals };
  }
}

function lengthWithoutRepeats(items: readonly number[], start: number): number {
  const seen = new Set<number>();
  while (start + seen.size < items.length && !seen.has(items[start + seen.size]))
    seen.add(items[start + seen.size]);
  return seen.size;
}

/** Fits to the weighted candidates, which count for their effective number. */
function fitNewcomer(
  priors: SidePriors,
  old: Proposals,
  { candidates }: Trial,
): { proposal: Proposals; efficiency: number } {
  const { weights } = normalize(candidates.map(({ logWeight }) => logWeight));
  const size = effectiveSize(weights);
  const dimensions = old.location.length;
  const sums = new Float32Array(dimensions);
  const products = new Float32Array(triangleSize(dimensions));
  candidates.forEach(({ point }, index) => {
    for (let row = 0, entry = 0; row < dimensions; row++) {
      const weighted = size * weights[index] * (point[row] - old.location[row]);
      sums[row] += weighted;
      for (let column = 0; column <= row; column++)
        products[entry++] += weighted * (point[column] - old.location[column]);
    }
  });
  return {
    proposal: refitProposals(priors, old, { sums, products }, size),
    efficiency: size / candidates.length,
  };
}
