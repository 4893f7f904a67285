/** The summary of a classical consensus analysis. */
import { fixed } from '../../data/figures.js';
import { grouped } from '../../data/phrases.js';
import type { ConsensusRespondent, ConsensusResult } from '../../findings/consensus/result.js';
import { PROBABILITY_MEANING } from '../../findings/wording/terms.js';
import { numberColumn, type Column } from '../columns.js';
import { RESPONDENT, RESPONSES } from '../listings/units.js';
import { dataSection } from './data.js';
import { keySection, scoreSection } from './key.js';
import { facts, heading, note, paragraph, table, type Block } from './page.js';
import { rankedTable } from './respondents.js';

/** The matrix of more would not fit on a page. */
const MOST_IN_MATRIX = 8;

const COLUMNS: readonly Column<ConsensusRespondent>[] = [
  RESPONDENT.id,
  numberColumn('Competence', ({ competence }) => competence, 3),
  numberColumn('Second factor', ({ secondFactor }) => secondFactor, 3),
  RESPONSES,
];

export function summarizeConsensus(result: ConsensusResult): Block[] {
  return [
    ...dataSection(result),
    ...verdictSection(result),
    ...competenceSection(result),
    ...agreementSection(result),
    ...keySection(result, 'Answer key', PROBABILITY_MEANING),
    ...scoreSection(result),
  ];
}

function verdictSection(result: ConsensusResult): Block[] {
  const { method, baseRate, eigenvalues, ratio, meanCompetence, negativeCompetences } = result;
  const figures = eigenvalues.map((eigenvalue) => fixed(eigenvalue, 3)).filter(Boolean);
  return [
    heading('Is there a consensus?'),
    paragraph(result.verdict),
    facts(
      ['Agreement', `by ${method}${baseRate === null ? '' : `, with a base rate of ${baseRate}`}`],
      ['Eigenvalues', figures.join(' and ')],
      ['Ratio', fixed(ratio, 2)],
      ['Mean competence', fixed(meanCompetence, 3)],
      ['Negative competences', grouped(negativeCompetences)],
    ),
    note(
      'The eigenvalues are those of minimum-residual factors of the agreement between respondents. ' +
        'The verdict follows rules of thumb, and is not a statistical test.',
    ),
  ];
}

function competenceSection({ respondents }: ConsensusResult): Block[] {
  const ranked = respondents
    .filter(({ competence }) => competence !== null)
    .sort((a, b) => (b.competence ?? 0) - (a.competence ?? 0));
  return [
    ...rankedTable(ranked, COLUMNS),
    note(
      'Competence is the share of the answers that a respondent knows. Those whose second-factor ' +
        'loadings are large and of one sign agree with each other beyond that.',
    ),
  ];
}

function agreementSection({ agreement, respondents }: ConsensusResult): Block[] {
  if (agreement === null || agreement.length > MOST_IN_MATRIX) {
    const place =
      agreement === null
        ? 'The agreement matrix of so many respondents is left out, even with --json.'
        : '--json has the agreement matrix.';
    return [note(place)];
  }
  const rows = respondents.map(({ id }, row) => ({ name: `${row + 1} ${id}`, row }));
  return [
    heading('Agreement'),
    table(rows, [
      { title: 'Respondent', cell: ({ name }) => name },
      ...rows.map(({ row: column }) => ({
        title: String(column + 1),
        isFigure: true,
        cell: ({ row }: { row: number }) => fixed(agreement[row][column], 2),
      })),
    ]),
  ];
}
