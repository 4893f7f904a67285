/** The E-step: chains over the respondents and the keys, for given difficulties and base rate. */
import { isWalk, type Moments, type Proposals } from '../../engines/engine.js';
import { LANES } from '../../engines/simd/image.js';
import { RESPONDENTS } from '../particles/kernel.js';
import { exp } from '../../math/fast-math.js';
import { randomStream } from '../../math/random.js';
import { imposeOrder } from '../../model/start.js';
import { isFixed } from '../../models/beta-prior.js';
import { drawStartingLogits } from '../../models/gcm/start.js';
import type { Share } from '../particles/crew.js';
import { orderAmong, priorsByDimension, type Frame } from '../particles/frame.js';
import { Kernel, type ResponseLines } from '../particles/kernel.js';
import { BASE_RATE, DIFFICULTIES, Particles } from '../particles/particles.js';
import { WALK_PERIOD } from '../particles/proposals.js';

export interface ChainsSetup {
  readonly frame: Frame;
  readonly lines: ResponseLines;
  readonly seed: string;
}

/** What is maximised over, as logits. */
export interface Parameters {
  readonly difficulty: Float64Array;
  readonly baseRate: number;
}

export interface Request {
  readonly parameters: Parameters;
  /** To be added to every logit ability first. */
  readonly shift: number;
  readonly proposals: Proposals;
  readonly walkOnly: boolean;
}

/** Means over one bundle of chains and its sweeps. */
export interface Expectations {
  /** For each item. Those of kernels/simd/particles/scores.ts are 0 where difficulty is fixed. */
  readonly probabilityYes: Float32Array;
  readonly score: Float32Array;
  readonly curvature: Float32Array;
  /** Of θ and of θ (1 − θ), over the respondents too. */
  readonly abilityMoments: Float32Array;
}

export interface Iteration extends Expectations {
  /** Sums, for tuning. */
  readonly moments: Moments;
}

/** Of one chain. */
export interface Sample {
  /** For each dimension, logits as `[respondent][draw]`. */
  readonly logits: Float32Array[];
  readonly probabilityYes: Float32Array;
}

export const SWEEPS_PER_ITERATION = 2;

/** Some bundles of chains. Each gives its own results, so that threads change no sum. */
export class Chains {
  private readonly frame: Frame;
  private readonly kernel: Kernel;
  private readonly bundles: Particles[];
  private readonly sums: Record<'keys' | 'scores' | 'curvatures', number>;
  private sweeps = 0;

  constructor({ frame, lines, seed, first, count }: ChainsSetup & Share) {
    this.frame = frame;
    this.kernel = new Kernel(frame);
    this.kernel.define(lines);
    const allocate = (): number => this.kernel.allocateVectors(frame.items);
    this.sums = { keys: allocate(), scores: allocate(), curvatures: allocate() };
    this.bundles = Array.from({ length: count }, (_, index) =>
      startBundle(frame, lines.byRespondent.count, seed, first + index),
    );
  }

  iterate(request: Request): Iteration[] {
    const { kernel, sums } = this;
    this.prepare(request);
    const draws = LANES * SWEEPS_PER_ITERATION;
    const mean = (address: number): Float32Array =>
      kernel.takeSums(address, this.frame.items, 1 / draws);
    const iterations = this.bundles.map((bundle) => {
      this.sweep(bundle, this.sweeps, request.walkOnly);
      return {
        probabilityYes: mean(sums.keys),
        score: mean(sums.scores),
        curvature: mean(sums.curvatures),
        abilityMoments: abilityMoments(bundle),
        moments: kernel.takeMoments(RESPONDENTS),
      };
    });
    this.sweeps += SWEEPS_PER_ITERATION;
    return iterations;
  }

  /** Keeps a draw of each chain after each of `rounds` iterations. It is the last call. */
  sample(request: Request, rounds: number): Sample[] {
    const { kernel, frame } = this;
    this.prepare(request);
    return this.bundles.flatMap((bundle) => {
      const { respondents } = bundle;
      const chains = Array.from({ length: LANES }, () =>
        Array.from({ length: frame.dimensions }, () => new Float32Array(respondents * rounds)),
      );
      for (let round = 0; round < rounds; round++) {
        this.sweep(bundle, round * SWEEPS_PER_ITERATION, false);
        for (let dimension = 0; dimension < frame.dimensions; dimension++) {
          const vectors = bundle.run(0, bundle.vectorOf(dimension, 0), respondents);
          for (let slot = 0; slot < vectors.length; slot++)
            chains[slot % LANES][dimension][(slot >> 2) * rounds + round] = vectors[slot];
        }
      }
      const sums = kernel.floats(this.sums.keys, frame.items * LANES);
      const samples = chains.map((logits, lane) => ({
        logits,
        probabilityYes: Float32Array.from({ length: frame.items }, (_, item) =>
          Math.min(1, sums[item * LANES + lane] / (rounds * SWEEPS_PER_ITERATION)),
        ),
      }));
      sums.fill(0);
      return samples;
    });
  }

  private prepare({ parameters: { difficulty, baseRate }, shift, proposals }: Request): void {
    this.kernel.setProposals([proposals]);
    const vectors = new Float32Array(difficulty.length * LANES);
    for (let slot = 0; slot < vectors.length; slot++) vectors[slot] = difficulty[slot >> 2];
    for (const bundle of this.bundles) {
      bundle.run(0, BASE_RATE, 1).fill(baseRate);
      bundle.run(0, DIFFICULTIES, difficulty.length).set(vectors);
      const abilities = abilitiesOf(bundle);
      for (let slot = 0; slot < abilities.length; slot++) abilities[slot] += shift;
    }
  }

  private sweep(bundle: Particles, firstSweep: number, walkOnly: boolean): void {
    const { kernel, sums } = this;
    kernel.forEachBundle(bundle, () => {
      for (let sweep = 0; sweep < SWEEPS_PER_ITERATION; sweep++) {
        kernel.exports.scoreItems(kernel.itemTiles, sums.keys, sums.scores, sums.curvatures);
        kernel.exports.moveRespondents(
          kernel.respondentTiles,
          isWalk({ walkPeriod: walkOnly ? 1 : WALK_PERIOD, firstSweep }, sweep),
          true,
        );
      }
    });
  }
}

function startBundle(frame: Frame, respondents: number, seed: string, number: number): Particles {
  const random = randomStream(seed, `bundle ${number}`);
  const bundle = new Particles(frame, LANES, random);
  bundle.reserve(respondents);
  bundle.respondents = respondents;
  const priors = priorsByDimension(frame, respondents);
  for (let lane = 0; lane < LANES; lane++) {
    const logits = drawStartingLogits(random, priors);
    imposeOrder(logits, orderAmong(frame, respondents), (unit) => !isFixed(priors[0][unit]));
    logits.forEach((value, index) => {
      const vector = bundle.vectorOf(Math.floor(index / respondents), index % respondents);
      bundle.values[bundle.slot(lane, vector)] = value;
    });
  }
  return bundle;
}

function abilitiesOf(bundle: Particles): Float32Array {
  return bundle.run(0, bundle.vectorOf(0, 0), bundle.respondents);
}

function abilityMoments(bundle: Particles): Float32Array {
  const logits = abilitiesOf(bundle);
  let sum = 0;
  let variances = 0;
  for (const logit of logits) {
    const ability = 1 / (1 + exp(-logit));
    sum += ability;
    variances += ability * (1 - ability);
  }
  return Float32Array.of(sum / logits.length, variances / logits.length);
}
