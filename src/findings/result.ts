/** What `fit` returns, and `condorcet fit --json` prints. These names are a promise. */
import type { Figure } from '../data/figures.js';
import type { ResponseKind } from '../data/responses.js';
import type { Source } from '../data/source.js';
import type { Filter, Search } from '../estimators/estimator.js';
import type { Warning } from '../platform/errors.js';
import type { Method } from '../options/method.js';
import type { Checks, ItemFlag, RespondentFlag } from './predictive/result.js';
import type { Trust } from './trust/result.js';

export type { Figure };

export const FORMAT_VERSION = 1;

/** Of the General Condorcet Model. */
export interface FitResult extends KeyedResult {
  respondents: RespondentResult[];
  fit: ModelResult['fit'] & { devianceAtEstimate: number };
}

/** Of a model with an answer key. */
export interface KeyedResult extends ModelResult {
  items: ItemResult[];
}

export function hasKey(result: ModelResult): result is KeyedResult {
  return result.items[0].answer !== null && !('meanResponse' in result.items[0]);
}

/** By predictive checks or, in a test, by its residuals. */
export function isChecked(result: ModelResult): boolean {
  return result.checks !== null || ('test' in result && result.test !== null);
}

/** A variable's values: a record along the labels, and a list along any other axis. */
export type Nested<Value> = Value | Nested<Value>[] | { [label: string]: Nested<Value> };

/** It also has each variable that the model keeps by item, under that variable's name. */
export interface ModelItem extends Omit<
  ItemResult,
  'answer' | 'probabilities' | 'modelProbabilities'
> {
  answer: string | null;
  probabilities: Record<string, number> | null;
  modelProbabilities: Record<string, number> | null;
}

/** It also has each variable that the model keeps by respondent. */
export interface ModelRespondent extends Omit<RespondentResult, 'ability'> {
  ability: Estimate | null;
}

/** Of any model. */
export interface ModelResult {
  formatVersion: number;
  model: string;
  method: Method;
  /** `adaptive`, `uniform` or `published`. */
  sampler: string | null;
  /** Give it again, with the same engine and options, to repeat the run. */
  seed: string;
  /** What really ran. */
  engine: { name: string; device: string };
  /** Which part of a run this is, from 1; `null` for a whole run. */
  shard: { index: number; count: number } | null;
  /** Whether the estimates can be used, and if not, what to do. */
  trust: Trust;
  data: DataSummary & {
    /** What was read and how; `null` if the responses did not come from files. */
    source: Source | null;
  };
  /** In the order of the file. */
  items: ModelItem[];
  respondents: ModelRespondent[];
  /** Respondents who share their errors. Each family counts as one, and its members all have its estimates. */
  families: { members: string[]; declared: boolean }[];
  /** The model's global variables, by name; `null` for one that was fixed. */
  parameters: Record<string, Nested<Estimate> | null>;
  /** The share of items whose answer is Yes; `null` if it was fixed. */
  baseRate: Estimate | null;
  /** It takes the place of `baseRate` with `multipleChoice`. */
  baseRateByLabel: Record<string, Estimate> | null;
  /** Largest first; `items` above is the first's. `null` with one culture. */
  cultures: Culture[] | null;
  differences: Differences | null;
  /** `null` without `hierarchical`. */
  population: Population | null;
  /** `null` without `covariates`. */
  effects: Effect[] | null;
  /**
   * Each mode's own estimates, where the chains settled in several or a search found rival keys.
   * All the estimates above are then those of the one that `isShown`.
   */
  modes: ModeEstimates[] | null;
  /** For MCMC. The methods that climb have `search`, and the particle filter has `filter`. */
  convergence: Convergence | null;
  search: Search | null;
  filter: Filter | null;
  fit: {
    /** At the posterior means and the most probable key. Deviances are conditional on the key. */
    devianceAtEstimate: Figure;
    meanDeviance: Figure;
    /** The effective number of parameters: the mean deviance less that at the estimate. */
    penalty: Figure;
    dic: Figure;
    pValue: Figure;
    logEvidence: Figure;
    /** By `em`, where it sums the respondents out: the marginal likelihood's logarithm, without any prior. */
    logLikelihood: Figure;
    /** How many it was maximised over. BIC counts the respondents who have any response. */
    parameters: Figure;
    aic: Figure;
    bic: Figure;
  };
  /** What was done to the key's probabilities; `null` unless the answers are labels. */
  calibration: Calibration | null;
  /** The key against the answers of `truth`; `null` without them. */
  score: Score | null;
  /** `null` with `checks: false`, and then so is every p-value and rate, and nothing is flagged. */
  checks: Checks | null;
  warnings: Warning[];
  /**
   * `sampling` includes warm-up; for the other methods, it is the estimator's time. Of a saved run,
   * both include all its earlier sampling, in every shard.
   */
  seconds: { total: number; sampling: number };
}

export interface ItemResult {
  id: string;
  /** The question's wording, where the file has it. */
  text: string | null;
  /** The labels that it offers; `null` unless `choices` was given. */
  choices: string[] | null;
  /** With cultures, this and `majority` count only those whose `culture` this is. */
  responses: number;
  /** The most probable label. Of several, it is the majority's if that is one, or else the first. */
  answer: string;
  /** The labels that are the most probable alike; `null` where one is alone. */
  tie: string[] | null;
  /** Whether `known` gave the answer. */
  known: boolean;
  /** By label: what to act on. */
  probabilities: Record<string, number>;
  /** The model's own posterior. It is the same unless `calibration` says otherwise. */
  modelProbabilities: Record<string, number>;
  /** The commonest label; `null` on a tie. */
  majority: string | null;
  difficulty: Estimate | null;
  /** The share of replicates whose deviance is at least that of these responses. */
  pValue: Figure;
  flags: ItemFlag[];
}

export interface RespondentResult {
  id: string;
  responses: number;
  ability: Estimate;
  /** The chance of saying Yes when guessing. */
  bias: Estimate | null;
  /** It takes the place of `bias` with `multipleChoice`. */
  biasByLabel: Record<string, Estimate> | null;
  /** With `dontKnow`: the chance of guessing at an answer that is not known. */
  guessRate: Estimate | null;
  /** The share of replicates whose deviance is at least that of these responses. */
  pValue: Figure;
  /** The share of Yes responses where the key is Yes, and where it is No. */
  hitRate: Figure;
  falseAlarmRate: Figure;
  /**
   * It takes the place of those two with `multipleChoice`: the share of answers that are the key,
   * and that of a guesser who gives each label as often.
   */
  agreement: { rate: number; chance: number } | null;
  /** The share of replicates that agree with the key no further beyond chance than these responses. */
  discriminationPValue: Figure;
  flags: RespondentFlag[];
  /** The most probable, from 1. */
  culture: Figure;
  /** In the order of `cultures`. */
  cultureProbabilities: number[] | null;
  /** Those that `keep` names, as they were written. */
  columns: Record<string, string> | null;
}

export interface Culture {
  /** Its value in the `group` column; `null` where cultures were inferred. */
  group: string | null;
  /** Of these respondents: the mean of their `cultureProbabilities`. */
  share: number;
  /** Of the population that they come from; `null` for a group. */
  shareEstimate: Estimate | null;
  /** The respondents for whom it is the most probable. */
  respondents: number;
  /** The members' mean chance of knowing an item of average difficulty for this culture. */
  meanAbility: Estimate;
  items: ItemResult[];
}

/** Of a number, or of one category of a column. */
export interface Effect {
  /** Such as `age`, or `sex: male`. */
  covariate: string;
  /** `ability`, on its unbounded scale; or a factor. */
  on: string;
  /** For one unit of a number, or for the category against the reference. */
  estimate: Estimate;
  column: string;
  category: string | null;
  reference: string | null;
  /** Of a number, over the respondents. */
  covariateSd: Figure;
  /** How many respondents lack the covariate. They are kept. */
  missing: number;
}

/** Between cultures or groups, which count from 1. */
export interface Differences {
  /** For each item, the probability that the keys are not all the same. */
  items: { id: string; probability: number }[];
  /** For each pair, the first's `meanAbility` less the second's, with its 95% interval. */
  meanAbility: { first: number; second: number; mean: number; lower: number; upper: number }[];
}

/** The normal distributions of the logits. That of difficulty is centred on 0. */
export interface Population<Value = Estimate> {
  /** One for each culture. */
  abilityLocation: Value[];
  abilityScale: Value;
  biasLocation: Value | null;
  biasLocationByLabel: Record<string, Value> | null;
  /** Among respondents of the same ability, if there is a `biasSlope`. */
  biasScale: Value | null;
  /** Of logit bias on logit ability, and the correlation that follows. Only yes/no biases have them. */
  biasSlope: Value | null;
  abilityBiasCorrelation: Value | null;
  guessRateLocation: Value | null;
  guessRateScale: Value | null;
  difficultyScale: Value | null;
}

/** A parameter that was fixed has its value throughout, an `sd` of 0, and no diagnostics. */
export interface Estimate {
  mean: number;
  sd: Figure;
  /** The 2.5% quantile. */
  lower: Figure;
  median: Figure;
  /** The 97.5% quantile. */
  upper: Figure;
  /** The Monte Carlo standard error of the mean. */
  mcse: Figure;
  /** Rank-normalised split R-hat. Short chains raise it even when all is well: see `nestedRhat`. */
  rhat: Figure;
  nestedRhat: Figure;
  essBulk: Figure;
  essTail: Figure;
  /** Between one kept draw and the next. */
  autocorrelation: Figure;
  /** The first lag, in kept draws, at which the autocorrelation is under 0.05. */
  decayLag: Figure;
  /** Relative to the item of median difficulty, in the item's or the respondent's own culture. */
  centered: { mean: number; lower: Figure; upper: Figure } | null;
}

export interface Convergence {
  converged: boolean;
  /** One plain sentence: whether the chains agree. `trust` says whether the estimates can be used. */
  verdict: string;
  /** Why the run ended: `draws` when their number was given. */
  stoppedBy: 'converged' | 'modes' | 'budget' | 'time-limit' | 'draws';
  chains: number;
  /** Also the number of starting points: a superchain's chains share one. */
  superchains: number;
  /** Sweeps of each chain before its first kept draw. */
  warmup: number;
  /** Kept for each chain. */
  draws: number;
  /** Sweeps to a kept draw. */
  thin: number;
  maxRhat: Figure;
  maxNestedRhat: Figure;
  minEssBulk: Figure;
  minEssTail: Figure;
  /** In sweeps, the lag by which every autocorrelation has died out. Warm-up should be longer. */
  decaySweeps: Figure;
  /** The share of proposals accepted, by move: `respondents`, `items`, `shift`. */
  acceptance: Record<string, Figure>;
  /** Largest first; one entry when the chains agree. A share of chains is not a probability. */
  modes: Mode[];
  /** Chains count from 1. None is dropped from its mode's estimates. */
  stuckChains: number[];
  chainTable: { chain: number; superchain: number; mode: number; meanLogPosterior: Figure }[];
}

export interface Mode extends ModeContrast {
  chains: number;
  meanLogPosterior: Figure;
}

export interface ModeEstimates extends ModeContrast {
  /** By how many chains, or starts. */
  found: number;
  /** The chains' mean log posterior, or what the search maximised. */
  objective: Figure;
  isShown: boolean;
  estimates: Pick<ModelResult, 'items' | 'respondents' | 'parameters' | 'cultures'>;
}

/** What sets one mode apart from the others. */
export interface ModeContrast {
  /** The respondents who are clearly abler in this mode than in another. */
  camp: string[];
  /** The items on which the modes differ, as this mode has them; with cultures, in whose key. */
  items: { id: string; culture: Figure; answer: string; probability: number }[];
  /** The respondents on whom the modes differ, with their mean ability in this mode. */
  respondents: { id: string; ability: number }[];
}

export interface Calibration {
  /** How far respondents err together beyond what the model allows. Where it fits, this is seldom over 2.5. */
  z: number;
  /** From 0 to 1: how far the probabilities gave way. */
  strength: number;
  /** How many of the `known` answers recalibrated them. */
  knownAnswers: number;
}

export interface Score {
  /** Items with a true answer. Every figure is over these. */
  items: number;
  correct: number;
  accuracy: number;
  /**
   * Of all respondents, whatever their culture. A tie, or an item without responses, earns what a
   * draw among the tied labels would.
   */
  majority: { accuracy: number; ties: number };
  /**
   * The mean squared error of the probability of Yes: 0 is perfect, and a coin gets 0.25. With more
   * labels, half the sum of their squared errors, which is the same for two.
   */
  brier: number;
  /** The answers by their probability: from `from`, and under `to` unless that is 1. */
  calibration: {
    from: number;
    to: number;
    items: number;
    correct: number;
    meanProbability: Figure;
    accuracy: Figure;
  }[];
  /** The answers that were wrong, the surest first. */
  wrong: { id: string; answer: string; probability: number; truth: string }[];
}

export interface DataSummary {
  respondents: number;
  items: number;
  responses: number;
  kind: ResponseKind;
  /** For yes/no data: No, then Yes. Levels rise. */
  labels: string[];
  multipleChoice: boolean;
  /** The response that stands for "don't know". It is not among the labels. */
  dontKnow: string | null;
}
