/** What `startFilter` returns. It is loaded only when a filter is started. */
import type { FilterStep } from '../../estimators/estimator.js';
import { frameOf } from '../../estimators/particles/frame.js';
import { particleCount, ParticleFilter, type FilterSetup } from '../../estimators/smc/filter.js';
import { filterInOrder, weighRivals } from '../../estimators/smc/rivals.js';
import { refuseHugeFilter } from '../../estimators/smc/size.js';
import type { FitResult } from '../../findings/result.js';
import { loadDefinition } from '../../definitions/registry.js';
import type { GcmModel } from '../../models/gcm/model.js';
import { loadConstraints } from '../../options/load.js';
import { specify } from '../../options/model.js';
import { loadPriors } from '../../options/priors-file.js';
import type { EstimateSettings } from '../../options/settings.js';
import { InputError } from '../../platform/errors.js';
import { availableThreads, Threads } from '../../platform/threads.js';
import { concludeEstimation } from '../steps/estimate.js';
import type { FilterOptions, LiveFilter } from './contract.js';
import { Roster, type RespondentAnswers } from './roster.js';

export class OpenFilter implements LiveFilter {
  private queue = Promise.resolve();
  private isClosed = false;
  /** Set once the particles have been left half way through a step. */
  private failure: { reason: unknown } | undefined;
  private seconds = 0;

  private constructor(
    private readonly roster: Roster,
    private readonly settings: EstimateSettings,
    private readonly filter: ParticleFilter,
    private readonly options: FilterOptions,
    private readonly setup: FilterSetup,
  ) {}

  static async start(options: FilterOptions, seed: string): Promise<OpenFilter> {
    const { particles, signal } = options;
    const roster = new Roster(options.items, [...(options.labels ?? ['0', '1'])]);
    const nobody = roster.responses();
    await refuseRespondentsPriors(options);
    const common = specify(options);
    const constraints = await loadConstraints(common.name, nobody, options);
    const specification = { ...common, constraints };
    const frame = frameOf(specification, nobody.items.length);
    refuseHugeFilter(frame, 0, particleCount(particles));
    signal?.throwIfAborted();

    const settings: EstimateSettings = {
      specification,
      method: 'smc',
      seed,
      truth: null,
      calibrate: options.calibrate ?? 'auto',
    };
    const threads = new Threads(options.threads ?? availableThreads());
    try {
      const setup = { seed, particles, engine: 'auto', threads, signal } as const;
      return new OpenFilter(
        roster,
        settings,
        await ParticleFilter.start(frame, setup),
        options,
        setup,
      );
    } catch (error) {
      await threads.close();
      throw error;
    }
  }

  async add(given: string | number, responses: RespondentAnswers): Promise<FilterStep> {
    // Read at once, as the caller may change them before their turn.
    const { id, row } = this.roster.read(given, responses);
    return this.inTurn(async () => {
      this.roster.add(id, row);
      return { ...(await this.timed(() => this.filter.add(id, row))) };
    });
  }

  result(): Promise<FitResult> {
    return this.inTurn(async () => {
      const data = this.roster.responses();
      if (data.count === 0)
        throw new InputError('The filter has no responses yet. Add a respondent first.');
      const { options, setup } = this;
      const definition = await loadDefinition(this.settings.specification.name);
      const { constraints } = this.settings.specification;
      const specification = await definition.specify(data, {
        options,
        constraints,
        seed: setup.seed,
      });
      const settings = { ...this.settings, specification };
      const model = definition.create(data, settings) as GcmModel;
      const estimation = await this.timed(async () => {
        // Only the responses can show that the base rate needs other priors than the filter's.
        const first = model.specification.isSteadied
          ? await filterInOrder(model, [...data.respondents.keys()], setup)
          : await this.filter.estimate();
        return weighRivals(model, first, setup);
      });
      const problem = { definition, model, settings };
      return (await concludeEstimation(problem, estimation, this.seconds, setup.signal))
        .result as FitResult;
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.queue;
    await this.setup.threads.close();
  }

  private async inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    if (this.isClosed) throw new InputError('The filter is closed. Start another.');
    const turn = this.queue.then(() => {
      if (this.failure) throw this.failure.reason;
      return task();
    });
    // A failure is its caller's to handle, and does not hold up the calls after it.
    const ignore = (): void => undefined;
    this.queue = turn.then(ignore, ignore);
    return turn;
  }

  private async timed<Result>(work: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    try {
      return await work();
    } catch (reason) {
      this.failure = { reason };
      await this.setup.threads.close();
      throw reason;
    } finally {
      this.seconds += (performance.now() - began) / 1000;
    }
  }
}

async function refuseRespondentsPriors({ priors = {}, signal }: FilterOptions): Promise<void> {
  const file = await loadPriors(priors, signal);
  const section = (['ability', 'bias'] as const).find(
    (name) => Object.keys(file.priors[name] ?? {}).length > 0,
  );
  if (section) {
    throw new InputError(
      `"${section}" in ${file.name} names respondents, and a live filter does not know them in advance. Drop it, or use fit with method "smc".`,
    );
  }
}
