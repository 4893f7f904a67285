import type {
  Estimate,
  FitResult,
  ModelRespondent,
  ModelResult,
  RespondentResult,
} from '../../findings/result.js';
import { hasKey, isChecked } from '../../findings/result.js';
import { misfitFinding, RESPONDENT_FLAGS } from '../../findings/wording/checks.js';
import { sentences } from '../../findings/wording/phrases.js';
import { PERSON_FIT_MEANING, rateTerms, respondentTerms } from '../../findings/wording/terms.js';
import { numberColumn, textColumn, type Column } from '../columns.js';
import { PAIR_COLUMNS } from '../listings/checks.js';
import {
  ablestFirst,
  membershipColumn,
  PERSON_FIT,
  RATES,
  RESPONDENT,
  RESPONSES,
} from '../listings/units.js';
import { cutTable, findingSection, listingBlocks, meanOnly } from './layout.js';
import { heading, note, paragraph, table, type Block } from './page.js';
import { hiddenRows } from './wording.js';

/** A longer table is cut to `END_ROWS` at each end. */
const MOST_ROWS = 25;
const END_ROWS = 5;
const MOST_FLAGGED = 12;
const MOST_PAIRS = 5;

export function respondentsSection(result: FitResult): Block[] {
  const [{ biasByLabel, guessRate, culture }] = result.respondents;
  const columns: Column<RespondentResult>[] = [
    RESPONDENT.id,
    membershipColumn(result),
    RESPONDENT.ability,
    meanOnly(RESPONDENT.bias),
    textColumn('Usual guess', (row) => usualGuess(row)?.[0] ?? null),
    numberColumn('Share', (row) => usualGuess(row)?.[1].mean, 2),
    meanOnly(RESPONDENT.guessRate),
    // Where every other column applies, there is no room for this.
    ...(biasByLabel && guessRate && culture ? [] : [RESPONSES]),
  ];
  const terms = sentences(
    respondentTerms(result),
    biasByLabel && 'Beside the usual guess is its share of the guesses.',
  );
  return [...rankedTable(ablestFirst(result), columns), note(terms)];
}

function usualGuess({ biasByLabel }: RespondentResult): [string, Estimate] | undefined {
  return Object.entries(biasByLabel ?? {})
    .sort(([, a], [, b]) => b.mean - a.mean)
    .at(0);
}

export function flagsSection(result: ModelResult): Block[] {
  const { checks, respondents } = result;
  if (!isChecked(result)) return [];
  const gravity = ({ flags }: ModelRespondent): number =>
    RESPONDENT_FLAGS.findIndex((flag) => flags.includes(flag));
  const rows = respondents
    .filter(({ flags }) => flags.length > 0)
    .sort((a, b) => gravity(a) - gravity(b) || b.responses - a.responses);
  const columns = [RESPONDENT.id, RESPONDENT.flags, ...RATES, ...PERSON_FIT, RESPONSES];
  const copying = checks?.pairs?.notable.filter((pair) => pair.copying) ?? [];
  const evidence = [
    ...listingBlocks(
      {
        guide: 'test' in result ? PERSON_FIT_MEANING : hasKey(result) ? rateTerms(result) : '',
        rows,
        columns,
      },
      MOST_FLAGGED,
    ),
    ...cutTable({ rows: copying, columns: PAIR_COLUMNS }, MOST_PAIRS),
  ];
  return findingSection(misfitFinding(result), evidence, 'Whom to distrust');
}

/** @param ranked Ablest first. */
export function rankedTable<Row>(ranked: readonly Row[], all: readonly Column<Row>[]): Block[] {
  if (ranked.length <= MOST_ROWS) return [heading('Respondents, ablest first'), table(ranked, all)];

  // `null` stands for the rows between the two ends.
  const ends = [...ranked.slice(0, END_ROWS), null, ...ranked.slice(-END_ROWS)];
  const columns = all
    .flatMap((column) => column.apart ?? column)
    .map((column, index) => ({
      title: column.title,
      isFigure: column.isFigure,
      cell: (row: Row | null) => (row ? column.cell(row) : index === 0 ? '…' : ''),
    }));
  return [
    heading(`Respondents: the ${END_ROWS} ablest and the ${END_ROWS} least able`),
    table(ends, columns),
    paragraph(hiddenRows(ranked.length - 2 * END_ROWS)),
  ];
}
