/** The result of `ltrm`, `crm` and `ranking`. These names are a promise. */
import type { Figure } from '../../data/figures.js';
import type { Culture, Estimate, ModelItem, ModelRespondent, ModelResult } from '../result.js';

export interface RatedItem extends Omit<ModelItem, 'answer'> {
  /** The consensus value. Of ratings and numbers, it is in the responses' own units. */
  truth: Estimate;
  /** Its likeliest level, its number, or its rank from 1. */
  answer: string | number;
  /** Of `ranking`: the mean of its rank, and the 95% interval. */
  rank?: Pick<Estimate, 'mean' | 'lower' | 'upper'>;
  /** The plain mean of its levels, numbers or ranks. */
  meanResponse: Figure;
}

export interface Rater extends ModelRespondent {
  /** Minus the logarithm of the noise's standard deviation. */
  ability: Estimate;
  /** Over 1 for someone who spreads the items more widely than others do. `ranking` has none, and no `bias`. */
  scale?: Estimate;
  /** Of the responses with the truth. */
  correlation: Figure;
}

/** The truth against the values of `truth`, over the items that have one. */
export interface TruthScore {
  items: number;
  /** For ranks, it is positive if they agree. */
  correlation: Figure;
  /** The mean absolute error of `answer`, in levels, the responses' units or ranks. */
  error: number;
  /** The same two for the items' plain means. */
  means: { correlation: Figure; error: Figure };
}

export interface RatedResult extends Omit<
  ModelResult,
  'items' | 'respondents' | 'cultures' | 'score'
> {
  items: RatedItem[];
  respondents: Rater[];
  cultures: (Omit<Culture, 'items'> & { items: RatedItem[] })[] | null;
  score: TruthScore | null;
  /** The 0 and the 1 of the scale that abilities and priors are on. With a slider's `bounds`, they are logits. */
  standardScale: { centre: number; unit: number; bounds: readonly [number, number] | null };
}

/** @returns `null` unless the model is one of the three. */
export function rated(result: { readonly items: readonly object[] }): RatedResult | null {
  return 'meanResponse' in result.items[0] ? (result as RatedResult) : null;
}
