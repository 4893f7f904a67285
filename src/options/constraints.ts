/** The options that speak of single respondents and items, by their ids. */
import type { AnswerSource } from '../data/answers.js';
import { FILE_OR_OBJECT, isListOf, TEXT, type Rules } from '../platform/option-rules.js';
import type { BetaShapes } from './model.js';

export type Id = string | number;

/** By id: the two shapes of a Beta prior, or one number at which the parameter is fixed. */
type PriorsById = Readonly<Record<string, BetaShapes | number>>;

/** What a `--priors` file holds. Whoever is not named keeps the common prior. */
export interface Priors {
  readonly ability?: PriorsById;
  readonly bias?: PriorsById;
  readonly difficulty?: PriorsById;
  /** By item: the prior probability that its answer is Yes, in place of the base rate. */
  readonly key?: Readonly<Record<string, number>>;
}

export interface ConstraintOptions {
  /** An item whose difficulty is fixed at ½. */
  readonly anchor?: Id;
  /** Respondents whose abilities are in this order, ablest first. */
  readonly order?: readonly Id[];
  /** Respondents whose bias is fixed at ½. */
  readonly fixBias?: readonly Id[];
  /** Answers that are known: a file of items and answers, or item ids to labels. */
  readonly known?: AnswerSource;
  /** Priors and fixed values by id: a JSON file, or what it would hold. */
  readonly priors?: string | Priors;
}

export function isId(value: unknown): boolean {
  return TEXT[0](value) || Number.isFinite(value);
}

export const CONSTRAINT_RULES: Rules<ConstraintOptions> = {
  anchor: [isId, "an item's id"],
  order: [isListOf(isId, 2), 'the ids of two or more respondents, ablest first'],
  fixBias: [isListOf(isId), "a list of respondents' ids"],
  known: FILE_OR_OBJECT,
  priors: FILE_OR_OBJECT,
};
