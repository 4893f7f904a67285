/** The public library. Every name here is a promise. */
export {
  adapt,
  bench,
  compare,
  consensus,
  devices,
  exportDraws,
  fit,
  inspect,
  merge,
  models,
  readResponses,
  next,
  plan,
  predict,
  report,
  resume,
  simulate,
  startFilter,
  startTest,
  web,
} from './commands/door.js';

export type { FitOptions, ModelFitOptions, Progress } from './options/fit.js';
export type { Method } from './options/method.js';
export type { Filter, FilterStep, Search } from './estimators/estimator.js';
export type { Priors } from './options/constraints.js';
export type {
  Calibration,
  Convergence,
  Culture,
  Differences,
  Effect,
  Estimate,
  Figure,
  FitResult,
  ItemResult,
  Mode,
  ModeEstimates,
  ModelItem,
  ModelRespondent,
  ModelResult,
  Population,
  RespondentResult,
  Score,
} from './findings/result.js';
export type { FactorItem, FactorResult } from './findings/factor/result.js';
export type { RatedItem, RatedResult, Rater, TruthScore } from './findings/ratings/result.js';
export type { ItemResponseItem, ItemResponseResult } from './findings/item-response/result.js';
export type { ClassRespondent, ClassResult, LatentClass } from './findings/classes/result.js';
export type {
  Contradiction,
  DiagnosisItem,
  DiagnosisRespondent,
  DiagnosisResult,
  Skill,
  SkillProfile,
} from './findings/diagnosis/result.js';
export type { Reason, Trust } from './findings/trust/result.js';
export type { Check, Checks, ItemFlag, RespondentFlag } from './findings/predictive/result.js';

export type { FilterOptions, LiveFilter } from './commands/filter/contract.js';

export type { PredictOptions, PredictResult } from './commands/predict/predict.js';
export type { NextItem, NextOptions, NextResult } from './commands/next.js';
export type {
  AdaptiveTest,
  AdaptOptions,
  AdaptResult,
  TestItem,
  TestOptions,
  TestState,
} from './commands/adapt/contract.js';
export type { ResumeOptions } from './commands/resume.js';
export type { MergeOptions } from './commands/merge.js';
export type { ReportOptions, ReportResult } from './commands/report.js';
export type { ExportOptions, ExportResult } from './commands/export.js';

export type { CompareOptions, CompareProgress } from './commands/compare/options.js';
export type {
  ComparedModel,
  CompareResult,
  Criterion,
  ModelChoice,
} from './findings/compare/result.js';

export type { BicComparison, ClimbedModel } from './findings/compare/criteria.js';
export type { EvidenceComparison, WeighedModel } from './findings/compare/evidence.js';

export type { ConsensusOptions } from './commands/consensus.js';
export type {
  ConsensusItem,
  ConsensusRespondent,
  ConsensusResult,
  InformalItem,
  InformalResult,
} from './findings/consensus/result.js';

export type {
  GivenParameters,
  ModelSimulateOptions,
  SimulateOptions,
} from './commands/simulate/options.js';
export type { ModelSimulateResult, SimulateResult } from './commands/simulate/result.js';

export type { PlannedDesign, PlanOptions, PlanResult } from './findings/plan.js';

export type { BenchOptions } from './commands/bench/options.js';
export type { BenchResult } from './commands/bench/result.js';

export type { ModelsResult } from './commands/models.js';

export type { WebOptions, WebResult } from './commands/web.js';

export type { DevicesOptions, DevicesResult, EngineStatus } from './commands/devices.js';

export type { InspectedColumn, InspectedFile, InspectResult } from './commands/inspect.js';
export type { ReadOptions, ResponseRecords } from './data/read.js';
export type { ResponseMatrix } from './data/matrix.js';
export type { Responses } from './data/responses.js';

export { InputError, type Warning } from './platform/errors.js';
