/** The public library. Every name here is a promise. */
export {
  bench,
  compare,
  consensus,
  devices,
  exportDraws,
  fit,
  inspect,
  merge,
  readResponses,
  report,
  resume,
  simulate,
  startFilter,
} from './analysis/door.js';

export type { FitOptions, Progress } from './analysis/options/fit.js';
export type { Method } from './analysis/options/method.js';
export type { Filter, FilterStep, Search } from './estimators/estimator.js';
export type { Priors } from './analysis/options/constraints.js';
export type {
  Convergence,
  Culture,
  Differences,
  Estimate,
  Figure,
  FitResult,
  ItemResult,
  Mode,
  Population,
  RespondentResult,
  Score,
} from './analysis/result.js';
export type { Check, Checks, ItemFlag, RespondentFlag } from './analysis/predictive/result.js';

export type { FilterOptions, LiveFilter } from './analysis/filter/contract.js';

export type { ResumeOptions } from './analysis/saved/resume.js';
export type { MergeOptions } from './analysis/saved/merge.js';
export type { ReportOptions, ReportResult } from './analysis/report/report.js';
export type { ExportOptions, ExportResult } from './analysis/saved/export.js';

export type { CompareOptions, CompareProgress } from './analysis/compare/options.js';
export type {
  ComparedModel,
  CompareResult,
  Criterion,
  ModelChoice,
} from './analysis/compare/result.js';

export type { EvidenceComparison, WeighedModel } from './analysis/compare/evidence.js';

export type { ConsensusOptions } from './analysis/consensus/consensus.js';
export type {
  ConsensusItem,
  ConsensusRespondent,
  ConsensusResult,
} from './analysis/consensus/result.js';

export type { SimulateOptions, SimulateResult } from './analysis/simulate/simulate.js';
export type { GivenParameters } from './analysis/simulate/parameters-file.js';

export type { BenchOptions } from './analysis/bench/options.js';
export type { BenchResult } from './analysis/bench/result.js';

export type { DevicesOptions, DevicesResult, EngineStatus } from './analysis/devices.js';

export type { InspectedColumn, InspectedFile, InspectResult } from './analysis/inspect.js';
export type { ReadOptions, ResponseRecords } from './data/read.js';
export type { ResponseMatrix } from './data/matrix.js';
export type { Responses } from './data/responses.js';

export { InputError, type Warning } from './platform/errors.js';
