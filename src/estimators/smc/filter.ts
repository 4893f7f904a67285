/** The particle filter of docs/internals/particle-filter.md. A batch run and a live one are both this. */
import { LANES } from '../../engines/simd/image.js';
import { normalize } from '../../math/special.js';
import { constraintsOf } from '../../models/gcm/constraints.js';
import { InputError } from '../../platform/errors.js';
import type { Estimation, EstimatorSetup, Filter, FilterStep, Marginals } from '../estimator.js';
import { Crew } from '../particles/crew.js';
import { orderAmong, respondentPriors, type Frame } from '../particles/frame.js';
import { marginalsOf, meanOf } from '../particles/marginals.js';
import { requireSimd } from '../simd-only.js';
import { certaintyOf } from './certainty.js';
import {
  evidenceError,
  evidenceWarnings,
  EXTINCT,
  logDensityAtModes,
  logOrderProbability,
} from './evidence.js';
import { Islands, ISLANDS, type Draws, type Report, type Stage } from './islands.js';
import { Scout } from './scout.js';
import type { Row } from './seen.js';

/** It cannot follow the number of respondents, which a live filter does not know. */
const DEFAULT_PARTICLES = 2048;

export interface FilterSetup extends Pick<
  EstimatorSetup,
  'seed' | 'particles' | 'engine' | 'device' | 'threads' | 'signal'
> {
  /** It may throw to stop the filter, since one respondent can take a great many stages. */
  readonly beforeStage?: () => void;
}

export type Filtered = Estimation & { readonly filter: Filter };

/** Rounded up to fill the islands' vectors. */
export function particleCount(wanted = DEFAULT_PARTICLES): number {
  return Math.ceil(wanted / (ISLANDS * LANES)) * ISLANDS * LANES;
}

/** One call must end before the next begins. After one has failed, only `release` may follow. */
export class ParticleFilter {
  private readonly scout: Scout;
  private readonly steps: FilterStep[] = [];
  private logPriorConstant = 0;
  private logOrderConstant = 0;

  private constructor(
    private readonly frame: Frame,
    private readonly setup: FilterSetup,
    private readonly engine: Estimation['engine'],
    private readonly crew: Crew<Islands>,
  ) {
    this.scout = new Scout(frame, setup.seed);
  }

  static async start(frame: Frame, setup: FilterSetup): Promise<ParticleFilter> {
    const engine = requireSimd('smc', setup);
    const service = { module: 'estimators/smc/islands.js', type: Islands };
    const islands = { frame, seed: setup.seed, size: particleCount(setup.particles) / ISLANDS };
    const crew = await Crew.start(setup.threads, ISLANDS, service, islands);
    return new ParticleFilter(frame, setup, engine, crew);
  }

  async add(id: string, row: Row): Promise<FilterStep> {
    const { frame } = this;
    const respondent = this.steps.length;
    this.logPriorConstant += logDensityAtModes(respondentPriors(frame, respondent));
    if (constraintsOf(frame.specification).order.includes(respondent)) {
      const order = orderAmong(frame, respondent + 1);
      const priors = order.map((unit) => respondentPriors(frame, unit)[0]);
      this.logOrderConstant = logOrderProbability(priors);
    }
    const { step } = this.pool(id, await this.follow(this.scout.take(row)));
    this.steps.push(step);
    return step;
  }

  /** The posterior given the respondents so far. Asking for it changes nothing that follows. */
  async estimate(): Promise<Filtered> {
    const { frame, crew } = this;
    await crew.ask((islands) => islands.call('checkpoint'));
    const reports = await this.follow(this.scout.conclude());
    const draws = await crew.ask((islands) => islands.call('conclude'));

    const respondents = this.steps.length;
    const id = this.steps[respondents - 1].respondent;
    const { step, weights, probabilityYes } = this.pool(id, reports, false);
    const marginals = (name: keyof Draws, units: number): Marginals =>
      marginalsOf(
        draws.map((island) => island[name]),
        weights,
        units,
      );
    const particles = particleCount(this.setup.particles);
    const error = evidenceError(reports.map(({ logEvidence }) => logEvidence));
    return {
      engine: this.engine,
      reals: {
        ability: marginals('ability', respondents),
        ...(frame.dimensions > 1 && { bias: marginals('bias', respondents) }),
        ...(frame.difficultyPriors.length > 0 && {
          difficulty: marginals('difficulty', frame.items),
        }),
        ...(frame.specification.fixedBaseRate === null && { baseRate: marginals('baseRate', 1) }),
      },
      probabilities: probabilityYes,
      meanDeviance: reports.reduce((sum, report, at) => sum + weights[at] * report.meanDeviance, 0),
      search: null,
      filter: {
        particles,
        logEvidence: step.logEvidence,
        logEvidenceError: Number.isFinite(error) ? error : null,
        optima: [{ objective: step.logEvidence, keyDifferences: 0 }],
        steps: [...this.steps.slice(0, -1), step].map((each) => ({ ...each })),
      },
      warnings: evidenceWarnings(error, particles),
    };
  }

  release(): void {
    this.crew.release();
  }

  /** The scout plans each stage while the islands make the one before. */
  private async follow(stages: Iterable<Stage>): Promise<Report[]> {
    let reports = Promise.resolve<Report[]>([]);
    for (const stage of stages) {
      await reports;
      this.setup.signal?.throwIfAborted();
      this.setup.beforeStage?.();
      reports = this.crew.ask((islands) => islands.call('advance', stage));
    }
    return reports;
  }

  /** An island counts in proportion to its estimate of the evidence. */
  private pool(
    respondent: string,
    reports: readonly Report[],
    baseRateHeld = this.scout.holdsBaseRate,
  ): { step: FilterStep; weights: number[]; probabilityYes: Float64Array } {
    const { weights, logMean } = normalize(reports.map(({ logEvidence }) => logEvidence));
    const logEvidence = logMean + this.logPriorConstant - this.logOrderConstant;
    if (!(logEvidence > EXTINCT)) {
      throw new InputError(
        `No particle could place respondent "${respondent}" where --order puts them. Raise --particles, or use --method mcmc.`,
      );
    }
    const probabilityYes = meanOf(
      reports.map((report) => report.probabilityYes),
      weights,
    ).map((probability) => Math.min(1, probability));
    const step = { respondent, ...certaintyOf(probabilityYes), logEvidence, baseRateHeld };
    return { step, weights, probabilityYes };
  }
}
