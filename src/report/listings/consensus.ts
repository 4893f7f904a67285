/** Classical consensus analysis, as tables. */
import { fixed } from '../../data/figures.js';
import { grouped } from '../../data/phrases.js';
import type {
  AnyConsensus,
  ConsensusItem,
  ConsensusRespondent,
  InformalItem,
} from '../../findings/consensus/result.js';
import { PROBABILITY_MEANING } from '../../findings/wording/terms.js';
import { numberColumn, textColumn, type Listing } from '../columns.js';
import { ITEM, RESPONDENT, RESPONSES } from './units.js';

export const EIGENVALUES_MEANING =
  'The eigenvalues are those of minimum-residual factors of the agreement between respondents. ' +
  'The verdict follows rules of thumb, and is not a statistical test.';

export function consensusFacts(result: AnyConsensus): [title: string, value: string][] {
  const { method, baseRate, eigenvalues, ratio, meanCompetence, negativeCompetences } = result;
  const figures = eigenvalues.map((eigenvalue) => fixed(eigenvalue, 3)).filter(Boolean);
  return [
    ['Agreement', `by ${method}${baseRate === null ? '' : `, with a base rate of ${baseRate}`}`],
    ['Eigenvalues', figures.join(' and ')],
    ['Eigenvalue ratio', fixed(ratio, 2)],
    ['Mean competence', fixed(meanCompetence, 3)],
    ['Negative competences', grouped(negativeCompetences)],
  ];
}

export function competencesListing({
  respondents,
  method,
}: AnyConsensus): Listing<ConsensusRespondent> {
  const meaning =
    method === 'correlation'
      ? 'a respondent’s correlation with the consensus'
      : 'the share of the answers that a respondent knows';
  return {
    title: 'The competences',
    guide: `Competence is ${meaning}. Those whose second-factor loadings are large and of one sign agree with each other beyond that.`,
    rows: respondents
      .filter(({ competence }) => competence !== null)
      .sort((a, b) => (b.competence ?? 0) - (a.competence ?? 0)),
    columns: [
      RESPONDENT.id,
      numberColumn('Competence', ({ competence }) => competence, 3),
      numberColumn('Second factor', ({ secondFactor }) => secondFactor, 3),
      RESPONSES,
    ],
  };
}

export function weightedKeyListing(rows: readonly ConsensusItem[]): Listing<ConsensusItem> {
  const columns = [ITEM.id, ITEM.question, ITEM.answer, ITEM.probability, ITEM.majority];
  return { title: 'The weighted key', guide: PROBABILITY_MEANING, rows, columns };
}

export function weightedValuesListing(
  rows: readonly InformalItem[],
  { kind }: AnyConsensus['data'],
): Listing<InformalItem> {
  return {
    title: 'The weighted consensus',
    guide: `Each value is the mean of the item’s ${kind}, weighted by competence.`,
    rows,
    columns: [
      ITEM.id,
      textColumn('Answer', ({ answer }) => (kind === 'levels' ? (answer as string | null) : null)),
      numberColumn(
        'Rank',
        ({ answer }) => (kind === 'ranks' ? (answer as number | null) : null),
        0,
      ),
      numberColumn('Value', ({ value }) => value, 2),
      numberColumn('Plain mean', ({ meanResponse }) => meanResponse, 2),
      RESPONSES,
    ],
  };
}
