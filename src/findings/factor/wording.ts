/** A factor analysis in words. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { FactorSpecification } from '../../models/factor/specification.js';
import type { Description } from '../description.js';
import type { Finding } from '../wording/finding.js';
import { percentage, sentences } from '../wording/phrases.js';
import { misfitOf } from './doubts.js';
import type { FactorResult, FitIndices } from './result.js';

const ROTATED = {
  varimax: 'by varimax, with Kaiser’s normalisation',
  oblimin: 'by direct oblimin (quartimin), which lets them correlate',
};

const ANSWERS = { none: 'Nothing speaks against it.', some: 'In part.', much: 'No.' };

export const LOADINGS_MEANING =
  'A loading is how far an item moves with a factor, both in standard deviations. Uniqueness is the share of its variance that no factor explains.';

export function describeFactors(
  result: FactorResult,
  { isConfirmatory }: FactorSpecification,
): Partial<Description> {
  const { factors, rotation, groups, method, parameters } = result;
  const estimands = [
    'each item’s loadings and uniqueness',
    ...(parameters.correlations ? ['the factors’ correlations'] : []),
    ...(groups ? ['each group’s means and spreads'] : []),
    'each respondent’s scores',
  ];
  const priors = {
    'the intercepts and slopes of the standardised items': 'Normal(0, 1)',
    'their residual standard deviations': 'Gamma(3, 4)',
    ...(isConfirmatory && factors.length > 1 && { 'the correlations': 'LKJ(2)' }),
    ...(groups && { 'a group’s mean': 'Normal(0, 2²)', 'a group’s spread': 'LogNormal(0, 0.5²)' }),
  };
  const structure = [
    `Scores were normal, with means of 0 and standard deviations of 1${groups ? ' in the first group; all groups had the same items’ parameters' : ''}.`,
    rotation &&
      (method === 'mcmc'
        ? `The factors of each draw were rotated ${ROTATED[rotation]}, and matched in order and sign to one solution.`
        : `The factors were rotated ${ROTATED[rotation]}.`),
  ];
  const kind = isConfirmatory ? 'a confirmatory' : 'an exploratory';
  return {
    title: 'Factor analysis',
    model: `${kind} model of ${counted(factors.length, 'factor')}`,
    estimands: listed(estimands, 'and'),
    assumptions: {
      structure: [sentences(...structure)],
      priors: method === 'mcmc' ? priors : {},
      constraints: [],
    },
  };
}

export function factorCountFinding({ factors, parallelAnalysis }: FactorResult): Finding {
  const explained = factors.reduce((sum, factor) => sum + factor.explained, 0);
  return {
    question: 'How many factors are there?',
    answer: parallelAnalysis
      ? `Parallel analysis finds ${grouped(parallelAnalysis.factors)}.`
      : 'The responses are too many for parallel analysis.',
    detail: `This fit has ${grouped(factors.length)}, for ${percentage(explained)} of the items’ variance.`,
    explanation: sentences(
      parallelAnalysis &&
        'It counts the eigenvalues of the items’ correlations that stand above the 95% point of noise. It can miss a factor that correlates highly with another.',
    ),
  };
}

export function fitIndicesFinding({ fitIndices, groups }: FactorResult): Finding {
  const question = 'Do the factors explain the correlations?';
  if (fitIndices === null) {
    const detail =
      'The responses are too few, too sparse or too wide to estimate every covariance, which those need.';
    return { question, answer: 'There is no χ², RMSEA or CFI.', detail };
  }
  if (fitIndices.df === 0)
    return {
      question,
      answer: 'That cannot be tested.',
      detail: 'The model has as many parameters as there are covariances.',
    };
  return {
    question,
    answer: ANSWERS[misfitOf(fitIndices)],
    detail: inFigures(fitIndices),
    explanation: sentences(
      'These are at the maximum of the likelihood.',
      groups && 'They also test that the items work alike in every group.',
      'By convention, a fit is close with RMSEA under 0.06 and CFI over 0.95. With many respondents, χ² rejects any model.',
    ),
  };
}

function inFigures({
  chiSquare,
  df,
  pValue,
  rmsea,
  rmseaLower,
  rmseaUpper,
  cfi,
  tli,
}: FitIndices): string {
  const [p, ...figures] = [pValue, rmsea, rmseaLower, rmseaUpper, cfi, tli].map((each) =>
    fixed(each, 3),
  );
  const [error, lower, upper, comparative, tucker] = figures;
  const test = `χ²(${grouped(df)}) = ${fixed(chiSquare, 2)}, p ${p === '0.000' ? '< 0.001' : `= ${p}`}`;
  return `${test}; RMSEA ${error} (90% interval ${lower} to ${upper}); CFI ${comparative}; TLI ${tucker}.`;
}
