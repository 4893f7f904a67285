/** What `factor` adds to a result. These names are a promise. */
import type { ParallelAnalysis } from '../../estimators/factor/parallel.js';
import type { Rotation } from '../../models/factor/specification.js';
import type { Estimate, Figure, ModelItem, ModelRespondent, ModelResult } from '../result.js';

export interface FactorResult extends ModelResult {
  items: FactorItem[];
  respondents: (ModelRespondent & { scores: Estimate[] })[];
  parameters: ModelResult['parameters'] & {
    /** Of factors 1 and 2, then 1 and 3, 2 and 3, and so on; `null` where they are independent. */
    correlations: Estimate[] | null;
    /** By group, and then by factor. */
    factorMean?: Estimate[][];
    factorSd?: Estimate[][];
  };
  /** In the order of each list by factor. */
  factors: Factor[];
  /** `null` for one factor, and for those of a Q-matrix. */
  rotation: Rotation | null;
  /** The groups' names. */
  groups: string[] | null;
  /** By item: a response is centre + scale × (intercept + slopes · scores + residual). */
  standardisation: { centres: number[]; scales: number[] };
  /** `null` where the responses are too few, too sparse or too wide for the saturated model. */
  fitIndices: FitIndices | null;
  /** `null` where there are too many items. */
  parallelAnalysis: ParallelAnalysis | null;
}

export function isFactorResult(result: ModelResult): result is FactorResult {
  return 'fitIndices' in result;
}

export interface FactorItem extends ModelItem {
  /** On the correlation scale, as is the uniqueness. After an oblique rotation, they are the pattern. */
  loadings: Estimate[];
  uniqueness: Estimate;
  /** On the item's standard scale, as are the next two. */
  slopes: Estimate[];
  intercept: Estimate;
  residualSd: Estimate;
}

export interface Factor {
  id: string;
  /** Its share of the standardised items' variance. */
  explained: number;
  /** With each factor. */
  correlations: Estimate[];
}

/** At the maximum of the likelihood, whatever the method. */
export interface FitIndices {
  /** The likelihood ratio against the saturated model. */
  chiSquare: number;
  df: number;
  /** With Bartlett's correction for the sample's size. */
  chiSquareBartlett: number;
  /** Of `chiSquare`. It is `null` with no degrees of freedom, as are RMSEA and TLI. */
  pValue: Figure;
  /** With its 90% interval. */
  rmsea: Figure;
  rmseaLower: Figure;
  rmseaUpper: Figure;
  cfi: number;
  tli: Figure;
  /** Of the model whose items are independent. */
  baseline: { chiSquare: number; df: number };
  saturatedLogLikelihood: number;
}
