/** What a method other than MCMC found on its way, and what its figures mean. */
import type { FitResult } from '../../findings/result.js';
import { counted, grouped } from '../../data/phrases.js';
import type { Search } from '../../estimators/estimator.js';
import type { EstimatorName } from '../../estimators/registry.js';
import { facts, heading, note, paragraph, table, type Block } from './page.js';
import { fixed, hiddenRows } from './wording.js';

const MOST_OPTIMA = 5;

const METHODS: Record<EstimatorName, { title: string; meaning: string }> = {
  em: {
    title: 'the posterior mode, with the key summed out',
    meaning:
      "Intervals come from the curvature at the mode. The key's probabilities take the estimates as exact, so they tend to be too sure.",
  },
  jml: {
    title: 'joint maximum likelihood',
    meaning:
      'It uses no priors. It picks one key, so a probability of 1 says nothing of how sure an answer is.',
  },
  mcem: {
    title: 'marginal maximum likelihood, by Monte Carlo EM',
    meaning:
      "The priors on difficulty and base rate keep the estimates off 0 and 1. The respondents' estimates and the key's probabilities take the items' estimates as exact, so they tend to be too sure.",
  },
  variational: {
    title: 'variational EM, with a factorised posterior',
    meaning: 'Its intervals tend to be too narrow, and its bound lies under the log evidence.',
  },
  anneal: {
    title: 'the joint mode of key and parameters, by simulated annealing',
    meaning: 'It picks one key, so a probability of 1 says nothing of how sure an answer is.',
  },
  smc: {
    title: 'the posterior, by a particle filter',
    meaning:
      'The log evidence is the log probability of the responses under the model and its priors. "condorcet compare --method smc" compares models by it.',
  },
};

export function methodSection({ method, search, filter }: FitResult): Block[] {
  if (method === 'mcmc') return [];
  const { title, meaning } = METHODS[method];
  // The starts of mcem are chains that share one estimate, so they cannot end at several optima.
  const hasChains = method === 'mcem';
  const error = fixed(filter?.logEvidenceError, 2);
  return [
    heading('Method'),
    facts(
      ['Method', `${method}: ${title}`],
      ['Search', search ? describeSearch(search) : ''],
      ['Chains', hasChains ? fixed(search?.starts, 0) : ''],
      ['Maximised', search?.objectiveName ?? ''],
      ['Reached', fixed(search?.objective, 2)],
      ['Particles', fixed(filter?.particles, 0)],
      [
        'Log evidence',
        fixed(filter?.logEvidence, 2) + (error && ` (Monte Carlo standard error ${error})`),
      ],
    ),
    ...(search && !hasChains ? optimaBlocks(search) : []),
    note(meaning),
  ];
}

function describeSearch({ converged, iterations }: Search): string {
  return `${converged ? 'converged' : 'had not converged'} after ${counted(iterations, 'iteration')}`;
}

function optimaBlocks({ optima, starts }: Search): Block[] {
  if (starts === 1) return [paragraph('There was one start, so a better optimum may be unseen.')];
  if (optima.length <= 1) return [paragraph(`All ${grouped(starts)} starts ended at one optimum.`)];
  const rows = optima.slice(0, MOST_OPTIMA).map((optimum, index) => ({ ...optimum, index }));
  const advice = optima[0].starts === 1 ? ' Only one start found it, so try more --starts.' : '';
  return [
    paragraph(
      `The ${grouped(starts)} starts ended at ${grouped(optima.length)} different optima. The estimates are those of the first.${advice}`,
    ),
    table(rows, [
      { title: 'Optimum', cell: ({ index }) => String(index + 1) },
      { title: 'Starts', isFigure: true, cell: (row) => grouped(row.starts) },
      { title: 'Reached', isFigure: true, cell: ({ objective }) => fixed(objective, 2) },
      {
        title: 'Answers unlike the first',
        isFigure: true,
        cell: ({ index, keyDifferences }) => (index === 0 ? '' : grouped(keyDifferences)),
      },
    ]),
    ...(optima.length > MOST_OPTIMA ? [paragraph(hiddenRows(optima.length - MOST_OPTIMA))] : []),
  ];
}
