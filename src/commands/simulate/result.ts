/** What `simulate` returns, and `condorcet simulate --json` prints. These names are a promise. */
import type { Responses } from '../../data/responses.js';
import type { Warning } from '../../platform/errors.js';
import type { DataSummary, Nested, Population } from '../../findings/result.js';

/** Its parameters are the true ones, named as in a fit's result. Those that the model lacks are `null`. */
export interface SimulateResult {
  formatVersion: number;
  model: string;
  seed: string;
  data: DataSummary;
  /** What was written. `group` names the column of cultures. */
  files: {
    out: string | null;
    layout: 'wide' | 'long' | null;
    group: string | null;
    truth: string | null;
  };
  /** The model's global variables, by name. */
  parameters: Record<string, Nested<number> | null>;
  /** The chance with which each item's answer was Yes. */
  baseRate: number | null;
  baseRateByLabel: Record<string, number> | null;
  /** With cultures, those of the one with the most respondents. */
  items: SimulatedItem[];
  respondents: SimulatedRespondent[];
  /** `share` is the chance with which each respondent was of that culture. */
  cultures: { share: number; respondents: number; items: SimulatedItem[] }[] | null;
  population: Population<number> | null;
  warnings: Warning[];
  /** For `fit`. They take memory only once asked for, and are not enumerable, so not in the JSON. */
  readonly responses: Responses;
}

interface SimulatedItem {
  id: string;
  /** From all respondents. */
  responses: number;
  answer: string;
  difficulty: number | null;
  /** `null` unless `parameters` gave choices. */
  choices: string[] | null;
}

interface SimulatedRespondent {
  id: string;
  responses: number;
  ability: number;
  bias: number | null;
  biasByLabel: Record<string, number> | null;
  guessRate: number | null;
  /** From 1. */
  culture: number | null;
}

/** Of any model. Each item and respondent also has the model's variables, by their names. */
export interface ModelSimulateResult extends Omit<SimulateResult, 'items' | 'respondents'> {
  items: (Omit<SimulatedItem, 'answer'> & { answer: string | null })[];
  respondents: (Omit<SimulatedRespondent, 'ability'> & { ability: number | null })[];
}
