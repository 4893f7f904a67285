/** All that the commands know of a model. docs/internals/architecture.md says how to add one. */
import type { ResponseKind, Responses } from '../data/responses.js';
import type { Estimator } from '../estimators/estimator.js';
import { GENERAL_ESTIMATORS, type EstimatorName } from '../estimators/registry.js';
import type { Interpreter } from '../findings/assemble.js';
import type { Description } from '../findings/description.js';
import type { Subject } from '../findings/fit.js';
import type { ModelResult } from '../findings/result.js';
import type { Judge } from '../findings/trust/doubt.js';
import type { Statement } from '../model/statement.js';
import { createModel, type Arrangement, type Model, type Specification } from '../models/model.js';
import type { FitOptions } from '../options/fit.js';
import type { Method } from '../options/method.js';
import type { ChosenModel } from '../options/parse.js';
import type { ModelSettings } from '../options/settings.js';
import type { OwnSections } from '../report/sections/fit-report.js';
import type { OwnSummary } from '../report/terminal/fit.js';
import type { RunState } from '../sampling/run-state.js';

/** Those that a user's model can have. */
export const RESPONSE_KINDS = ['binary', 'labels', 'levels', 'numbers'] as const;

export interface ModelRequest {
  readonly options: ChosenModel;
  readonly constraints: Specification['constraints'];
  readonly seed: string;
  readonly signal?: AbortSignal | undefined;
  /** Absent where nothing is fitted. */
  readonly method?: Method;
}

export interface Definition extends Interpreter {
  readonly name: string;
  /** What it tells a user, as they would ask it. */
  readonly question: string;
  readonly responses: ResponseKind;
  /** A consensus model infers what is right. In a test, the responses come scored. */
  readonly kind: 'consensus' | 'test';
  /** Those that it takes of the options that describe a model. The rest are refused. */
  readonly options: readonly (keyof FitOptions)[];
  readonly methods: readonly Method[];
  /** Its own code for a method, in place of the registry's. */
  readonly estimators?: Partial<
    Record<EstimatorName, (specification: Specification) => Promise<Estimator>>
  >;
  /** What `simulate` takes unless it is told, where the priors of a fit are too wide to be lifelike. */
  readonly typical?: {
    readonly priors: Pick<ChosenModel, `${'difficulty' | 'discrimination' | 'intercept'}Prior`>;
    /** By variable. */
    readonly values?: Readonly<Record<string, number>>;
  };
  /** @throws InputError for options that are at odds with each other, or with the responses. */
  specify(data: Responses, request: ModelRequest): Specification | Promise<Specification>;
  /** From what `specify` gave, now or when a saved run began. */
  create(data: Responses, settings: ModelSettings): Model;
  /** How every output reorders a finished run's draws; `null` if it does not. */
  arrange?(model: Model, state: RunState): Arrangement | null;
  /** Adds to a fit's result what is too slow for `findings`, which each mode and prediction has too. */
  examine?(
    fit: Subject<ModelResult> & { readonly model: Model },
    signal?: AbortSignal,
  ): Promise<void>;
  /** Its own reasons not to use the estimates, or to take them as rough. */
  readonly doubts?: Judge;
  /** Words for a paper, in place of those that follow from the statement. */
  describe?(fit: Subject<ModelResult>): Partial<Description>;
  /** Loads what a terminal shows in place of `estimateBlocks`. */
  readonly summary?: () => Promise<OwnSummary>;
  /** Loads what a report shows in place of `estimateSections`. */
  readonly sections?: () => Promise<OwnSections>;
}

type Defaulted = 'options' | 'methods';

interface Parts<Own>
  extends Omit<Definition, Defaulted | 'specify' | 'create'>, Partial<Pick<Definition, Defaulted>> {
  /** Plain data for `state`, which is saved with the run. */
  readonly specify?: (data: Responses, request: ModelRequest) => Own | Promise<Own>;
  readonly state: (model: Statement, specification: Specification & Own) => void;
  readonly aligner?: (model: Model, specification: Own) => Model['align'];
}

export function defineModel<Own extends object = object>({
  specify,
  state,
  aligner,
  ...parts
}: Parts<Own>): Definition {
  const { name } = parts;
  return {
    options: [],
    methods: ['mcmc', ...GENERAL_ESTIMATORS],
    ...parts,
    specify: async (data, request) => ({
      name,
      constraints: request.constraints,
      ...(await specify?.(data, request)),
    }),
    create(data, { specification }) {
      const own = specification as Specification & Own;
      const model = createModel(name, data, 'adaptive', (statement) => {
        state(statement, own);
      });
      return aligner ? { ...model, align: aligner(model, own) } : model;
    },
  };
}

/** How many labels its responses have, where they are simulated and nobody says. */
export function usualLabels({ responses }: Pick<Definition, 'responses'>): number {
  return { binary: 2, labels: 4, levels: 4, numbers: 0, ranks: 0 }[responses];
}
