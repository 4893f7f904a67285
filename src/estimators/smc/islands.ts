/** Islands of particles. Each is a whole filter, which follows stages that were planned without it. */
import { isWalk, type Moments, type Proposals } from '../../engines/engine.js';
import { LANES } from '../../engines/simd/image.js';
import { randomStream } from '../../math/random.js';
import { logit, normalize } from '../../math/special.js';
import { isFixed } from '../../models/beta-prior.js';
import { drawPriorLogit } from '../../model/simulate.js';
import type { Share } from '../particles/crew.js';
import type { Frame } from '../particles/frame.js';
import { Kernel } from '../particles/kernel.js';
import { BASE_RATE, DIFFICULTIES, Particles, YES_KEYS } from '../particles/particles.js';
import { WALK_PERIOD } from '../particles/proposals.js';
import { releaseLogWeights } from './hold.js';
import { Weigher, type Piece, type Trial } from './pieces.js';
import { Seen } from './seen.js';
import { resample } from './weights.js';

export const ISLANDS = 16;
/** The number of the island that plans the stages. */
export const SCOUT = ISLANDS;

export interface IslandsSetup {
  readonly frame: Frame;
  readonly seed: string;
  /** Particles on each island. */
  readonly size: number;
}

/** Weigh, resample, move. */
export interface Stage {
  /** `null` where the stage loosens the hold, or only moves. */
  readonly piece: Piece | null;
  /** On the base rate, after the stage: see hold.ts. It stays infinite for a fixed one. */
  readonly hold: number;
  /** For each island's resampling. */
  readonly offsets: readonly number[];
  readonly proposals: readonly Proposals[];
  readonly firstSweep: number;
  readonly sweeps: number;
}

/** An island after a stage. The means are over that stage's sweeps. */
export interface Report {
  /** Without the priors' normalising constants. */
  readonly logEvidence: number;
  readonly probabilityYes: Float32Array;
  readonly meanDeviance: number;
}

/** An island's particles: logits, as `[unit][particle]`. */
export type Draws = Record<'ability' | 'bias' | 'difficulty' | 'baseRate', Float32Array>;

interface Island {
  readonly number: number;
  readonly particles: Particles;
  logEvidence: number;
}

export class Islands {
  hold = Infinity;
  private readonly frame: Frame;
  private readonly kernel: Kernel;
  private readonly seen: Seen;
  private readonly islands: Island[];
  private undo: (() => void)[] = [];

  constructor({ frame, seed, size, first, count }: IslandsSetup & Share) {
    this.frame = frame;
    this.seen = new Seen(frame.items);
    this.kernel = new Kernel(frame);
    this.kernel.define(this.seen.lines());
    this.islands = Array.from({ length: count }, (_, index) => {
      const random = randomStream(seed, `island ${first + index}`);
      const particles = new Particles(frame, size, random);
      particles.fill(BASE_RATE, () => logit(frame.specification.fixedBaseRate ?? 0.5));
      frame.difficultyPriors.forEach((prior, item) => {
        particles.fill(DIFFICULTIES + item, () =>
          isFixed(prior) ? logit(prior) : drawPriorLogit(random, prior),
        );
      });
      return { number: first + index, particles, logEvidence: 0 };
    });
  }

  advance(stage: Stage, gathersMoments = false): Report[] {
    const { kernel, frame, seen } = this;
    const { piece, hold } = stage;
    const weigher = piece && new Weigher(kernel, frame, seen.respondents, piece);
    const loosens = hold !== this.hold;
    for (const island of weigher || loosens ? this.islands : []) {
      const { particles } = island;
      const { weights, logMean } = normalize(
        weigher?.absorb(particles) ??
          releaseLogWeights(frame, particles.gather(YES_KEYS, 1), this.hold, hold),
      );
      island.logEvidence += logMean;
      resample(particles, weights, stage.offsets[island.number]);
    }
    this.hold = hold;
    if (piece) seen.add(piece, piece.newcomer !== null);

    kernel.define(seen.lines());
    kernel.setProposals(stage.proposals);
    const keySums = kernel.allocateVectors(frame.items);
    return this.islands.map(({ particles, logEvidence }) => {
      const deviances = this.move(particles, stage, keySums, loosens, gathersMoments);
      const draws = particles.count * stage.sweeps;
      const probabilityYes = kernel.takeSums(keySums, frame.items, 1 / draws);
      return { logEvidence, probabilityYes, meanDeviance: deviances / draws };
    });
  }

  /** Marks the state to which `conclude` returns. Until then, no stage may have a piece. */
  checkpoint(): never[] {
    const { hold } = this;
    this.undo = this.islands.map((island) => {
      const { logEvidence } = island;
      const restoreParticles = island.particles.checkpoint();
      return () => {
        restoreParticles();
        island.logEvidence = logEvidence;
        this.hold = hold;
      };
    });
    return [];
  }

  /** Gives the particles as they are, and returns to the checkpoint. */
  conclude(): Draws[] {
    const { respondents } = this.seen;
    const { dimensions, difficultyPriors } = this.frame;
    const draws = this.islands.map(({ particles }) => ({
      ability: particles.gather(particles.vectorOf(0, 0), respondents),
      bias: particles.gather(particles.vectorOf(1, 0), (dimensions - 1) * respondents),
      difficulty: particles.gather(DIFFICULTIES, difficultyPriors.length),
      baseRate: particles.gather(BASE_RATE, 1),
    }));
    for (const undo of this.undo.splice(0)) undo();
    return draws;
  }

  // The scout asks these of its one island.

  try(piece: Piece, candidates: number): Trial {
    const weigher = new Weigher(this.kernel, this.frame, this.seen.respondents, piece, candidates);
    return weigher.try(this.islands[0].particles);
  }

  yesKeys(): Float32Array {
    return this.islands[0].particles.gather(YES_KEYS, 1);
  }

  takeMoments(side: number): Moments {
    return this.kernel.takeMoments(side);
  }

  /** @returns The sum of the deviances after each sweep. */
  private move(
    particles: Particles,
    { hold, firstSweep, sweeps }: Stage,
    keySums: number,
    hasLoosened: boolean,
    gathersMoments: boolean,
  ): number {
    const { kernel } = this;
    const { exports } = kernel;
    const { baseRatePrior: prior, freeKeys } = this.frame;
    const moveBaseRate = (): void => {
      exports.moveBaseRate(prior.alpha + hold, prior.beta + hold, freeKeys.length);
    };
    const logLikelihood = kernel.floats(exports.logLikelihoodAddress(), LANES);
    let deviances = 0;
    kernel.forEachBundle(particles, () => {
      // Those weights had the base rate integrated out, so the old one is void.
      if (hasLoosened) moveBaseRate();
      for (let sweep = 0; sweep < sweeps; sweep++) {
        const walks = isWalk({ walkPeriod: WALK_PERIOD, firstSweep }, sweep);
        exports.moveItems(kernel.itemTiles, keySums, walks, gathersMoments);
        exports.moveRespondents(kernel.respondentTiles, walks, gathersMoments);
        exports.moveWhole();
        if (hold < Infinity) moveBaseRate();
        for (let lane = 0; lane < LANES; lane++) deviances -= 2 * logLikelihood[lane];
      }
    });
    return deviances;
  }
}
