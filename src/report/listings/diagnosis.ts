/** A diagnosis as tables: skills, items, respondents, and the Q-matrix's doubtful entries. */
import { fixed } from '../../data/figures.js';
import type * as diagnosis from '../../findings/diagnosis/result.js';
import { CAUSES, standingAt, type Standing } from '../../findings/diagnosis/wording.js';
import { isolated, withoutIsolates } from '../../findings/wording/direction.js';
import { percentage, sentences } from '../../findings/wording/phrases.js';
import { estimateColumn, numberColumn, textColumn, type Column, type Listing } from '../columns.js';
import { ITEM, RESPONDENT } from './units.js';

type Result = diagnosis.DiagnosisResult;
type Respondent = diagnosis.DiagnosisRespondent;

const MOST_PROFILES = 64;

function listColumn<Row>(title: string, idsOf: (row: Row) => readonly string[]): Column<Row> {
  const textOf = (row: Row): string => idsOf(row).map(isolated).join(', ');
  return textColumn(title, textOf, (row) => withoutIsolates(textOf(row)));
}

const CHANCES = (['slip', 'guess'] as const).map((name) =>
  estimateColumn<diagnosis.Skill | diagnosis.DiagnosisItem>(
    name === 'slip' ? 'Slip' : 'Guess',
    (row) => row[name],
  ),
);

export function skillsListing({ skills, method }: Result): Listing<diagnosis.Skill> {
  return {
    title: 'Skills',
    guide: sentences(
      `Prevalence is the share of ${method === 'cluster' ? 'these respondents' : 'the population'} with the skill.`,
      skills.some(({ prevalenceRange }) => prevalenceRange) &&
        'Where a range stands in its place, every value in that fits equally well.',
    ),
    rows: skills,
    columns: [
      textColumn('Skill', ({ id }) => id),
      numberColumn('Items', ({ items }) => items, 0),
      estimateColumn('Prevalence', ({ prevalence }) => prevalence),
      ...CHANCES,
      textColumn('Not identified', ({ unidentified, prevalenceRange: range }) =>
        range
          ? `from ${fixed(range.lowest, 2)} to ${fixed(range.highest, 2)}`
          : unidentified && CAUSES[unidentified],
      ),
    ],
  };
}

/** It is empty where the shares are not identified. */
export function profilesListing({ skills, profiles }: Result): Listing<diagnosis.SkillProfile> {
  const those = (title: string, bits: string): Column<diagnosis.SkillProfile> =>
    listColumn(title, ({ patterns }) =>
      skills.flatMap(({ id }, at) =>
        [...new Set(patterns.map((own) => own[at]))].sort().join('') === bits ? id : [],
      ),
    );
  return {
    title: 'The commonest patterns of skills',
    guide:
      'Patterns that the Q-matrix cannot tell apart stand in one row, and differ in its open skills.',
    rows: (profiles ?? [])
      .filter(({ share }) => share)
      .toSorted((first, second) => (second.share?.mean ?? 0) - (first.share?.mean ?? 0))
      .slice(0, MOST_PROFILES),
    columns: [
      those('Has', '1'),
      those('Open', '01'),
      those('Lacks', '0'),
      numberColumn('Patterns', ({ patterns }) => patterns.length, 0),
      estimateColumn('Share', ({ share }) => share),
    ],
  };
}

export function itemsListing({ items, model }: Result): Listing<diagnosis.DiagnosisItem> {
  return {
    title: 'Items',
    guide: sentences(
      'Slip is the chance of a wrong response with all of the item’s skills, and guess that of a right one with none.',
      model === 'rrum' && 'Lacking a skill multiplies the chance by its penalty.',
      'An item says most when both are low.',
    ),
    rows: items,
    columns: [
      ITEM.id,
      ...CHANCES,
      listColumn(
        model === 'rrum' ? 'Skills, and their penalties' : 'Skills',
        ({ skills, penalties }) =>
          skills.map((id, at) => sentences(id, fixed(penalties?.[at]?.mean, 2))),
      ),
    ],
  };
}

export function contradictionsListing({
  contradictions,
}: Result): Listing<diagnosis.Contradiction> {
  return {
    title: 'Entries of the Q-matrix that the responses contradict',
    guide:
      'The shares right are of those with and without the skill, where the item’s other skills leave it to decide. A skill may only go with what the item really needs, so read the item before you change its row.',
    rows: contradictions,
    columns: [
      textColumn('Item', ({ item }) => item),
      textColumn('Skill', ({ skill }) => skill),
      textColumn('Seems', ({ isMarked }) => (isMarked ? 'not needed' : 'needed too')),
      numberColumn('Right with it', ({ rightWith }) => rightWith, percentage),
      numberColumn('Without', ({ rightWithout }) => rightWithout, percentage),
      numberColumn('z', ({ z }) => z, 1),
    ],
  };
}

/** Those who are expected to have the most skills come first. */
export function respondentsListing({ respondents, skills }: Result): Listing<Respondent> {
  const those =
    (standing: Standing) =>
    ({ mastery }: Respondent): string[] =>
      skills.map(({ id }) => id).filter((id) => standingAt(mastery[id]) === standing);
  const count = (title: string, standing: Standing): Column<Respondent> =>
    numberColumn(title, (row) => those(standing)(row).length, 0);
  const totals = respondents.map(({ mastery }) =>
    Object.values(mastery).reduce((sum, own) => sum + own),
  );
  return {
    title: 'Each respondent’s skills',
    guide: 'How many skills each has, may have and lacks, and which are lacking.',
    rows: [...respondents.keys()]
      .sort((first, second) => totals[second] - totals[first])
      .map((at) => respondents[at]),
    columns: [
      RESPONDENT.id,
      count('Has', 'has'),
      count('Unsure', 'unsure'),
      count('Lacks', 'lacks'),
      listColumn('To work on', those('lacks')),
    ],
  };
}
